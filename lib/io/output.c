#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/text.h"
#include "io/input.h"
#include "io/temporary.h"

#define MOST_LINKS 40
#define LARGEST_WRITE (64 * MIB)

void output_attach(struct output *output, int fd, const char *name)
{
	*output = (struct output){ .fd = fd, .name = name };
}

/* Such a name stands for a descriptor that the caller has already opened and positioned. */
static bool names_descriptor(struct span path)
{
	return span_starts(path, SPAN("/dev/fd/")) || span_starts(path, SPAN("/proc/self/fd/")) ||
	       span_equal(path, SPAN("/dev/stderr"));
}

/* Replaces `path` by where its links lead, which need not exist. On failure, returns false and sets
 * errno. */
static bool follow_links(struct buffer *path)
{
	for (int links = 0; links < MOST_LINKS; links++) {
		char target[4096];
		ssize_t size = readlink(buffer_string(path), target, sizeof target);
		const char *slash = strrchr(path->data, '/');

		if (size <= 0 || names_descriptor(buffer_span(path)))
			return true;
		path->size = slash && target[0] != '/' ? (size_t)(slash + 1 - path->data) : 0;
		buffer_add_bytes(path, target, (size_t)size);
	}
	errno = ELOOP;
	return false;
}

/* `old` is NULL for a new file. On failure, returns -1 and sets errno. */
static int open_replacement(const char *path, const struct stat *old)
{
	mode_t mask = umask(0);
	int fd;

	umask(mask);
	if (old && access(path, W_OK) != 0)
		return -1;
	fd = temporary_open_beside(path);
	if (fd < 0)
		return -1;
	/* Not every user may keep the owner, and not every file system has modes. */
	if (old && fchown(fd, old->st_uid, old->st_gid) != 0 &&
	    fchown(fd, (uid_t)-1, old->st_gid) != 0)
		errno = 0;
	(void)fchmod(fd, old ? old->st_mode & 07777 : 0666 & ~mask);
	return fd;
}

/* On failure, returns -1 and sets errno. */
static int open_named(struct output *output, const char *path)
{
	struct stat old;
	bool exists = stat(path, &old) == 0;

	buffer_set(&output->replaces, span_of(path));
	if (!follow_links(&output->replaces))
		return -1;
	if (!names_descriptor(buffer_span(&output->replaces)) && (!exists || S_ISREG(old.st_mode)))
		return open_replacement(buffer_string(&output->replaces), exists ? &old : NULL);
	buffer_release(&output->replaces);
	return open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
}

bool output_is_stdout(const char *path)
{
	return !path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

bool output_open(struct output *output, const char *path, struct error *error)
{
	struct stat status;

	output_attach(output, STDOUT_FILENO, "stdout");
	if (!output_is_stdout(path)) {
		output->name = path;
		if ((output->fd = open_named(output, path)) < 0)
			return FAIL(error, "cannot write %s: %s", path, strerror(errno));
	}
	if (fstat(output->fd, &status) == 0) {
		output->is_pipe = S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode);
		output->is_terminal = S_ISCHR(status.st_mode) && isatty(output->fd);
	}
	return true;
}

bool output_write(struct output *output, struct span bytes)
{
	struct span pending = buffer_span(&output->pending);

	if (output->fd < 0) {
		buffer_add(&output->pending, bytes);
		return true;
	}
	if (!output->written && pending.size + bytes.size >= OUTPUT_BLOCK / 2)
		pipe_enlarge(output->fd);
	while (pending.size + bytes.size && !output->failure) {
		const struct iovec parts[] = {
			{ (void *)pending.data, MIN(pending.size, LARGEST_WRITE) },
			{ (void *)bytes.data,
			  pending.size > LARGEST_WRITE ? 0 : MIN(bytes.size, LARGEST_WRITE) },
		};
		ssize_t count = writev(output->fd, parts, LENGTH(parts));

		if (count >= 0) {
			bytes = span_after(bytes, (size_t)count - MIN((size_t)count, pending.size));
			pending = span_after(pending, (size_t)count);
			output->written += (uint64_t)count;
		} else if (errno == EAGAIN) {
			(void)poll(&(struct pollfd){ .fd = output->fd, .events = POLLOUT }, 1, -1);
		} else if (errno != EINTR) {
			output->failure = errno;
		}
	}
	output->pending.size = 0;
	return !output->failure;
}

bool output_flush(struct output *output)
{
	return output_write(output, SPAN(""));
}

static bool is_in_numbers(char c)
{
	return is_digit(c) || is_space(c) || c == '.' || c == '-';
}

bool output_write_lines(struct output *output, struct span lines, bool are_last)
{
	size_t held = output->is_pipe && !are_last ? span_trailing(lines, is_in_numbers) : 0;

	while (output->is_terminal && lines.size) {
		text_add_printable(&output->pending, span_take_until(&lines, '\n'));
		buffer_add_char(&output->pending, '\n');
	}
	if (!output_write(output, span_head(lines, lines.size - held)))
		return false;
	buffer_add(&output->pending, span_after(lines, lines.size - held));
	return true;
}

bool output_check(struct output *output, struct error *error)
{
	return output_flush(output) ||
	       FAIL(error, "cannot write %s: %s", output->name, strerror(output->failure));
}

bool output_close(struct output *output, struct error *error)
{
	bool ok = output_flush(output);

	if (close(output->fd) != 0 && ok)
		output->failure = errno;
	if (output->replaces.size && !output->failure &&
	    !temporary_commit(buffer_string(&output->replaces)))
		output->failure = errno;
	if (output->replaces.size)
		temporary_discard();
	ok = output_check(output, error);
	buffer_release(&output->pending);
	buffer_release(&output->replaces);
	return ok;
}
