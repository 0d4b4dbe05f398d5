/*
 * Preloaded into a program, this makes the N-th call of one kind go wrong.
 *   FAULT_CALL    read, write, close or rename
 *   FAULT_NTH     which call, from 1
 *   FAULT_SIGNAL  a signal to send just before it, instead of failing it
 *   FAULT_SHRINK  a file to cut in half just before it, likewise
 *   FAULT_MARK    a file to create when that happens
 */
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

static long setting(const char *name)
{
	const char *value = getenv(name);

	return value ? strtol(value, NULL, 10) : 0;
}

static bool fails(const char *call, int fd)
{
	static atomic_long calls;
	const char *wanted = getenv("FAULT_CALL"), *shrink = getenv("FAULT_SHRINK"),
		   *mark = getenv("FAULT_MARK");
	struct stat status;

	if (fd == STDERR_FILENO || !wanted || strcmp(wanted, call) != 0 ||
	    ++calls != setting("FAULT_NTH"))
		return false;
	if (mark)
		syscall(SYS_close, open(mark, O_WRONLY | O_CREAT, 0600));
	if (setting("FAULT_SIGNAL"))
		return kill(getpid(), (int)setting("FAULT_SIGNAL")) != 0;
	if (shrink)
		return stat(shrink, &status) != 0 || truncate(shrink, status.st_size / 2) != 0;
	errno = EIO;
	return true;
}

ssize_t read(int fd, void *buf, size_t nbytes)
{
	return fails("read", fd) ? -1 : syscall(SYS_read, fd, buf, nbytes);
}

ssize_t pread64(int fd, void *buf, size_t nbytes, off64_t offset)
{
	return fails("read", fd) ? -1 : syscall(SYS_pread64, fd, buf, nbytes, offset);
}

ssize_t write(int fd, const void *buf, size_t n)
{
	return fails("write", fd) ? -1 : syscall(SYS_write, fd, buf, n);
}

ssize_t writev(int fd, const struct iovec *iovec, int count)
{
	return fails("write", fd) ? -1 : syscall(SYS_writev, fd, iovec, count);
}

int close(int fd)
{
	int result = (int)syscall(SYS_close, fd);

	return fails("close", fd) ? -1 : result;
}

int rename(const char *old, const char *new)
{
	return fails("rename", -1) ? -1 : renameat(AT_FDCWD, old, AT_FDCWD, new);
}
