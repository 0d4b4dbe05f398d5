#include "io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/inflate.h"

#define PACKED_BLOCK (64 * KIB)
/* The most that one system call is asked for. */
#define LARGEST_STEP (64 * MIB)

struct input {
	int fd;
	bool owns_fd, at_end;
	bool is_part;
	uint64_t offset, part_end;
	off_t size; /* of a regular file when it was opened; -1 for anything else */

	struct span ahead; /* stored bytes that were read but not yet used */
	struct buffer packed;
	char head[INPUT_HEAD];

	bool gzip, inflating, in_member;
	z_stream stream;
};

atomic_uint_least64_t input_bytes_read;

const char *input_name(const char *path)
{
	return strcmp(path, "-") == 0 ? "stdin" : path;
}

void pipe_enlarge(int fd)
{
#ifdef F_SETPIPE_SZ
	(void)fcntl(fd, F_SETPIPE_SZ, (int)MIB);
#else
	(void)fd;
#endif
}

static ssize_t read_once(struct input *input, char *into, size_t size)
{
	size = MIN(size, LARGEST_STEP);
	if (!input->is_part)
		return read(input->fd, into, size);
	return pread(input->fd, into, MIN(size, input->part_end - input->offset),
	             (off_t)input->offset);
}

/* Whatever was cut from a file while we read it would otherwise go missing in silence. */
static bool check_end(const struct input *input, struct error *error)
{
	struct stat now;

	if (input->is_part ? input->offset < input->part_end
	                   : (off_t)input->offset < input->size && fstat(input->fd, &now) == 0 &&
	                             now.st_size < input->size)
		return FAIL(error,
		            "the file shrank while it was read; try again once it is complete");
	return true;
}

static bool read_from_system(struct input *input, char *into, size_t size, size_t *got,
                             struct error *error)
{
	for (*got = 0; *got < size && !input->at_end;) {
		ssize_t count = read_once(input, into + *got, size - *got);

		if (count > 0) {
			*got += (size_t)count;
			input->offset += (uint64_t)count;
			input_bytes_read += (uint64_t)count;
		} else if (count == 0) {
			input->at_end = true;
			return check_end(input, error);
		} else if (errno == EAGAIN) {
			(void)poll(&(struct pollfd){ .fd = input->fd, .events = POLLIN }, 1, -1);
		} else if (errno != EINTR) {
			return FAIL(error, "%s", strerror(errno));
		}
	}
	return true;
}

static bool read_stored(struct input *input, char *into, size_t size, size_t *got,
                        struct error *error)
{
	size_t ready = MIN(size, input->ahead.size);
	bool ok;

	memcpy(into, input->ahead.data, ready);
	input->ahead = span_after(input->ahead, ready);
	ok = read_from_system(input, into + ready, size - ready, got, error);
	*got += ready;
	return ok;
}

static struct input *input_new(int fd)
{
	struct input *input = memory_zeroed(1, sizeof *input);

	input->fd = fd;
	input->size = -1;
	input->ahead.data = input->head;
	return input;
}

static bool start_reading(struct input *input, struct error *error)
{
	struct stat status;

	if (input->fd < 0 || fstat(input->fd, &status) != 0)
		return FAIL(error, "%s", strerror(errno));
	if (S_ISREG(status.st_mode))
		input->size = status.st_size;
	if (!read_from_system(input, input->head, INPUT_HEAD, &input->ahead.size, error))
		return false;
	if (S_ISFIFO(status.st_mode) && !input->at_end)
		pipe_enlarge(input->fd);
	input->gzip = is_gzip(input->ahead);
	return true;
}

struct input *input_open(const char *path, struct error *error)
{
	bool named = strcmp(path, "-") != 0;
	struct input *input = input_new(named ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO);

	input->owns_fd = named && input->fd >= 0;
	if (start_reading(input, error))
		return input;
	input_close(input);
	return NULL;
}

struct input *input_open_part(int fd, uint64_t offset, uint64_t size)
{
	struct input *input = input_new(fd);

	input->is_part = true;
	input->offset = offset;
	input->part_end = offset + size;
	return input;
}

static void start_member(struct input *input)
{
	if ((input->inflating ? inflateReset(&input->stream)
	                      : inflateInit2(&input->stream, GZIP_WINDOW)) != Z_OK)
		memory_exhausted();
	input->inflating = true;
}

struct span input_peek(struct input *input, char room[INPUT_HEAD])
{
	struct span packed = input->ahead, head = { room, 0 };

	if (!input->gzip)
		return span_head(input->ahead, INPUT_HEAD);
	do
		start_member(input);
	while (inflate_some(&input->stream, &packed, room + head.size, INPUT_HEAD - head.size,
	                    &head.size) == Z_STREAM_END);
	return head;
}

static bool read_ahead(struct input *input, struct error *error)
{
	char *room = buffer_reserve(&input->packed, PACKED_BLOCK);

	input->ahead.data = room;
	return read_from_system(input, room, PACKED_BLOCK, &input->ahead.size, error);
}

static bool read_gzip(struct input *input, char *into, size_t size, size_t *got,
                      struct error *error)
{
	for (*got = 0; *got < size;) {
		int status;

		if (!input->ahead.size && !input->at_end && !read_ahead(input, error))
			return false;
		if (!input->in_member) {
			/* Tapes and block devices pad a file with zeros, which gzip allows. */
			input->ahead = span_after(input->ahead, span_leading(input->ahead, is_nul));
			if (!input->ahead.size && input->at_end)
				break;
			if (!input->ahead.size)
				continue;
			start_member(input);
		}
		status = inflate_some(&input->stream, &input->ahead, into + *got, size - *got, got);
		input->in_member = status != Z_STREAM_END;
		if (status != Z_OK && status != Z_STREAM_END)
			return inflate_explain(&input->stream, status, error);
	}
	return true;
}

bool input_read(struct input *input, char *into, size_t size, size_t *got, struct error *error)
{
	return (input->gzip ? read_gzip : read_stored)(input, into, size, got, error);
}

bool input_fail_limit(size_t limit, struct error *error)
{
	bool in_gib = limit >= KIB * MIB;

	return FAIL(error, "it is larger than the limit of %zu %s unpacked",
	            limit / MIB / (in_gib ? KIB : 1), in_gib ? "GiB" : "MiB");
}

bool input_read_all(struct input *input, struct buffer *into, size_t limit, struct error *error)
{
	size_t step = !input->gzip && input->size > 0 ? (size_t)input->size + 1 : PACKED_BLOCK;
	size_t room, got;

	if (step - 1 > limit)
		return input_fail_limit(limit, error);
	do {
		char *end = buffer_reserve(into, MIN(step - 1, limit - into->size) + 1);

		room = MIN(into->capacity - into->size - 1, limit - into->size) + 1;
		if (!input_read(input, end, room, &got, error))
			return false;
		into->size += got;
	} while (got == room && into->size <= limit);
	return into->size <= limit || input_fail_limit(limit, error);
}

bool input_keep_packed(struct input *input)
{
	input->gzip = false;
	return is_gzip(input->ahead);
}

static bool read_to_end(struct input *input, struct error *error)
{
	char *room = memory_alloc(PACKED_BLOCK, 1);
	size_t got;
	bool ok;

	do
		ok = read_gzip(input, room, PACKED_BLOCK, &got, error);
	while (ok && got == PACKED_BLOCK);
	free(room);
	return ok;
}

bool input_verify(struct input *input, struct error *error)
{
	struct span start;
	uint64_t offset;

	if (!input->gzip)
		return true;
	if (input->size < 0) {
		input->gzip = false;
		if (!input_read_all(input, &input->packed, SIZE_MAX, error))
			return false;
		input->gzip = true;
		input->ahead = buffer_span(&input->packed);
	}
	start = input->ahead;
	offset = input->offset;
	if (!read_to_end(input, error))
		return false;
	input->ahead = start;
	if (input->offset == offset)
		return true;
	if (lseek(input->fd, -(off_t)(input->offset - offset), SEEK_CUR) < 0)
		return FAIL(error, "%s", strerror(errno));
	input->offset = offset;
	input->at_end = false;
	return true;
}

void input_close(struct input *input)
{
	if (!input)
		return;
	if (input->inflating)
		inflateEnd(&input->stream);
	if (input->owns_fd)
		(void)close(input->fd);
	buffer_release(&input->packed);
	free(input);
}

bool input_read_file(const char *path, size_t limit, struct buffer *into, struct error *error)
{
	struct input *input = input_open(path, error);
	bool ok = input && input_read_all(input, into, limit, error);

	input_close(input);
	return ok || FAIL_IN(error, "%s", input_name(path));
}
