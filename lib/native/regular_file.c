#include "native/regular_file.h"

#include <fcntl.h>
#include <unistd.h>

#ifdef __linux__
#include <linux/fs.h>
#include <sys/ioctl.h>
#endif

/* Files in /proc state no size, and a sparse one can state any. */
#define LARGEST_FILE (1024 * MIB)

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

bool is_regular_file(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

int regular_file_open(const char *path, struct stat *status)
{
	int fd;

	if (!is_regular_file(path))
		return -1;
	/* Something else may have taken its place since. */
	fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	if (fd < 0 || (fstat(fd, status) == 0 && S_ISREG(status->st_mode)))
		return fd;
	(void)close(fd);
	return -1;
}

bool regular_file_read(const char *path, uint64_t offset, struct buffer *into)
{
	struct stat status;
	int fd = regular_file_open(path, &status);
	ssize_t got = -1;

	if (fd < 0)
		return false;
	if ((uint64_t)status.st_size < LARGEST_FILE) {
		buffer_reserve(into, (size_t)status.st_size - MIN(offset, (size_t)status.st_size));
		do {
			char *room = buffer_reserve(into, 4 * KIB);

			got = pread(fd, room, into->capacity - into->size, (off_t)offset);
			into->size += (size_t)MAX(got, 0);
			offset += (size_t)MAX(got, 0);
		} while (got > 0 && offset < LARGEST_FILE);
	}
	(void)close(fd);
	return got == 0;
}

uint32_t inode_generation(int fd)
{
	long generation = 0;

#ifdef __linux__
	(void)ioctl(fd, FS_IOC_GETVERSION, &generation);
#else
	(void)fd;
#endif
	return (uint32_t)generation;
}

int64_t modification_time(const struct stat *status)
{
	const int64_t second = 1000000000, limit = INT64_MAX / second - 1;

	return MAX(MIN(status->st_mtim.tv_sec, limit), -limit) * second + status->st_mtim.tv_nsec;
}
