#include "io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/codec.h"

#define STORED_BLOCK (64 * KIB)
/* The most that one system call is asked for. */
#define LARGEST_STEP (64 * MIB)

struct input {
	int fd;
	bool owns_fd, at_end;
	bool is_part;
	uint64_t offset, part_end;
	off_t size; /* of a regular file when it was opened; -1 for anything else */

	char head[INPUT_HEAD];
	size_t head_size, head_used;

	const struct codec
		*codec; /* NULL if the input is not compressed; the rest is for one that is */
	void *codec_state;
	struct buffer stored;
	struct span ahead; /* the part of `stored` that is not yet decompressed */
	bool keeps_stored; /* `stored` holds all that has been read */
	bool is_held, in_member;
	uint64_t decompressed;
	ARRAY(uint64_t) member_ends;
	size_t members_passed;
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
			/* For many small files, the read that only confirms the end is worth
			 * saving. */
			input->at_end = *got < size && (off_t)input->offset == input->size;
		} else if (count == 0) {
			input->at_end = true;
			return check_end(input, error);
		} else if (errno == EAGAIN) {
			(void)poll(&(struct pollfd){ .fd = input->fd, .events = POLLIN }, 1, -1);
		} else if (errno != EINTR) {
			return fail_system(error, errno);
		}
	}
	return true;
}

static bool read_ahead(struct input *input, struct error *error)
{
	char *room;

	if (!input->keeps_stored)
		input->stored.size = 0;
	input->ahead.data = room = buffer_reserve(&input->stored, STORED_BLOCK);
	if (!read_from_system(input, room, STORED_BLOCK, &input->ahead.size, error))
		return false;
	input->stored.size += input->ahead.size;
	return true;
}

static bool decompress_some(struct input *input, char *into, size_t size, size_t *got,
                            struct error *error)
{
	size_t waiting = input->ahead.size, made = 0;
	const char *cause;
	enum codec_step step =
		input->codec->step(input->codec_state, &input->ahead, into, size, &made, &cause);

	*got += made;
	input->decompressed += made;
	input->in_member = step != CODEC_MEMBER_ENDS;
	if (step == CODEC_CORRUPT)
		return FAIL(error, "the %s data is corrupt (%s); copy or record the file again",
		            input->codec->name, cause);
	if (step == CODEC_MEMBER_ENDS)
		ARRAY_PUSH(input->member_ends, input->decompressed);
	else if (!made && waiting == input->ahead.size)
		return FAIL(error, "the %s data is truncated; copy or record the file again",
		            input->codec->name);
	return true;
}

static bool read_compressed(struct input *input, char *into, size_t size, size_t *got,
                            struct error *error)
{
	for (*got = 0; *got < size;) {
		if (!input->ahead.size && !input->at_end && !read_ahead(input, error))
			return false;
		if (!input->in_member) {
			/* Tapes and block devices pad a file with zeros. */
			input->ahead = span_after(input->ahead, span_leading(input->ahead, is_nul));
			if (!input->ahead.size && input->at_end)
				break;
			if (!input->ahead.size)
				continue;
			input->codec_state = input->codec->start(input->codec_state);
		}
		if (!decompress_some(input, into + *got, size - *got, got, error))
			return false;
	}
	return true;
}

bool input_read(struct input *input, char *into, size_t size, size_t *got, struct error *error)
{
	size_t ready = MIN(size, input->head_size - input->head_used);
	bool ok;

	memcpy(into, input->head + input->head_used, ready);
	input->head_used += ready;
	input->keeps_stored &= input->is_held;
	ok = (input->codec ? read_compressed : read_from_system)(input, into + ready, size - ready,
	                                                         got, error);
	*got += ready;
	return ok;
}

static struct input *input_new(int fd)
{
	struct input *input = memory_zeroed(1, sizeof *input);

	input->fd = fd;
	input->size = -1;
	return input;
}

/* Starts on the compressed bytes, the first of which are in `stored`. */
static bool start_decompressing(struct input *input, struct error *error)
{
	input->ahead = buffer_span(&input->stored);
	input->in_member = false;
	input->decompressed = 0;
	input->head_used = input->member_ends.count = input->members_passed = 0;
	return read_compressed(input, input->head, INPUT_HEAD, &input->head_size, error);
}

static bool start_reading(struct input *input, struct error *error)
{
	struct stat status;

	if (input->fd < 0 || fstat(input->fd, &status) != 0)
		return fail_system(error, errno);
	if (S_ISREG(status.st_mode))
		input->size = status.st_size;
	if (!read_from_system(input, input->head, INPUT_HEAD, &input->head_size, error))
		return false;
	if (S_ISFIFO(status.st_mode) && !input->at_end)
		pipe_enlarge(input->fd);
	if (!(input->codec = codec_of(input_head(input))))
		return true;
	buffer_add(&input->stored, input_head(input));
	input->keeps_stored = true;
	return start_decompressing(input, error);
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

struct span input_head(const struct input *input)
{
	return (struct span){ input->head, input->head_size };
}

bool input_is_pipe(const struct input *input)
{
	return input->size < 0;
}

uint64_t input_known_size(const struct input *input)
{
	return !input->codec && input->size > 0 ? (uint64_t)input->size : 0;
}

int input_descriptor(const struct input *input)
{
	return input->fd;
}

uint64_t input_member_end(struct input *input, uint64_t offset)
{
	for (; input->members_passed < input->member_ends.count; input->members_passed++)
		if (input->member_ends.items[input->members_passed] >= offset)
			return input->member_ends.items[input->members_passed];
	return UINT64_MAX;
}

bool input_fail_limit(size_t limit, struct error *error)
{
	bool in_gib = limit >= KIB * MIB;

	return FAIL(error, "it is larger than the limit of %zu %s, uncompressed",
	            limit / MIB / (in_gib ? KIB : 1), in_gib ? "GiB" : "MiB");
}

bool input_read_all(struct input *input, struct buffer *into, size_t limit, struct error *error)
{
	size_t step = input_known_size(input) ? input_known_size(input) + 1 : STORED_BLOCK;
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

void input_hold(struct input *input)
{
	input->is_held = input->size < 0;
}

void input_let_go(struct input *input)
{
	input->is_held = false;
}

bool input_can_rewind(const struct input *input)
{
	return input->codec && (input->is_held || input->size >= 0);
}

bool input_rewind(struct input *input, struct error *error)
{
	if (!input->is_held) {
		if (lseek(input->fd, -(off_t)input->offset, SEEK_CUR) < 0)
			return fail_system(error, errno);
		input->offset = input->stored.size = 0;
		input->at_end = false;
	}
	return start_decompressing(input, error);
}

bool input_verify(struct input *input, struct error *error)
{
	char *room;
	size_t got;
	bool ok;

	if (!input->codec)
		return true;
	input_hold(input);
	room = memory_alloc(STORED_BLOCK, 1);
	do
		ok = input_read(input, room, STORED_BLOCK, &got, error);
	while (ok && got == STORED_BLOCK);
	free(room);
	return ok && input_rewind(input, error);
}

void input_close(struct input *input)
{
	if (!input)
		return;
	if (input->codec_state)
		input->codec->free(input->codec_state);
	if (input->owns_fd)
		(void)close(input->fd);
	buffer_release(&input->stored);
	ARRAY_RELEASE(input->member_ends);
	free(input);
}

bool input_read_file(const char *path, size_t limit, struct buffer *into, struct error *error)
{
	struct input *input = input_open(path, error);
	bool ok = input && input_read_all(input, into, limit, error);

	input_close(input);
	return ok || FAIL_IN(error, "%s", input_name(path));
}
