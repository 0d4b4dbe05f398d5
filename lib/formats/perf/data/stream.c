#include "formats/perf/data/stream.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "io/codec.h"
#include "native/regular_file.h"

#define BLOCK_SIZE (256 * KIB)
#define LARGEST_RECORD (BLOCK_SIZE / 2)

struct block *block_of(struct span bytes)
{
	struct block *block = memory_alloc(1, sizeof *block + bytes.size);

	*block = (struct block){ .users = 1 };
	memcpy(block->bytes, bytes.data, bytes.size);
	return block;
}

struct block *block_share(struct block *block)
{
	block->users++;
	return block;
}

void block_release(struct block *block)
{
	if (!block || --block->users)
		return;
	if (!block->pool) {
		free(block);
		return;
	}
	block->next = *block->pool;
	*block->pool = block;
}

void block_pool_release(struct block **pool)
{
	while (*pool) {
		struct block *block = *pool;

		*pool = block->next;
		free(block);
	}
}

/* Returns where more bytes can go after the window's, and how many. */
static char *make_room(struct stream *stream, struct window *window, size_t *room)
{
	struct block *block = window->block;

	if (!block || span_end(window->rest) == block->bytes + BLOCK_SIZE) {
		if ((block = *stream->pool))
			*stream->pool = block->next;
		else
			block = memory_alloc(1, sizeof *block + BLOCK_SIZE);
		*block = (struct block){ .users = 1, .pool = stream->pool };
		window->rest.data = memcpy(block->bytes, window->rest.data, window->rest.size);
		block_release(window->block);
		window->block = block;
	}
	*room = (size_t)(block->bytes + BLOCK_SIZE - span_end(window->rest));
	return block->bytes + BLOCK_SIZE - *room;
}

/* A directory may have more files than can be open at once, so each is opened for one read. */
static bool read_origin(struct origin *origin, char *into, size_t size, size_t *got,
                        struct error *error)
{
	struct stat status;
	struct input *part;
	int fd;
	bool ok;

	if (origin->input)
		return input_read(origin->input, into, size, got, error);
	errno = EINVAL;
	if ((fd = origin->path ? regular_file_open(origin->path, &status) : origin->fd) < 0)
		return fail_system(error, errno);
	part = input_open_part(fd, origin->start, origin->end - origin->start);
	ok = input_read(part, into, size, got, error);
	input_close(part);
	if (origin->path)
		(void)close(fd);
	return ok;
}

static bool read_more(struct stream *stream, struct error *error)
{
	size_t room, got = 0;
	char *into = make_room(stream, &stream->stored, &room);

	if (!read_origin(&stream->origin, into, room, &got, error))
		return false;
	stream->stored.rest.size += got;
	stream->origin.start += got;
	if (got < room)
		stream->origin.end = stream->origin.start;
	return true;
}

/* All compressed records together are one zstd stream, which may part a record anywhere. */
static bool unpack_more(struct stream *stream, struct error *error)
{
	size_t room, got = 0;
	char *into = make_room(stream, &stream->unpacked, &room);
	const char *cause;

	stream->zstd = zstd_codec.start(stream->zstd);
	if (zstd_codec.step(stream->zstd, &stream->packed, into, room, &got, &cause) ==
	    CODEC_CORRUPT)
		return FAIL(error, "the compressed records are corrupt (%s)", cause);
	stream->unpacked.rest.size += got;
	stream->is_unpacking = stream->packed.size || got == room;
	return true;
}

/* How many bytes the first record needs, as far as that can be told yet. */
static ALWAYS_INLINE size_t size_needed(struct span bytes)
{
	uint64_t packed, whole;

	if (bytes.size < RECORD_HEADER_SIZE)
		return RECORD_HEADER_SIZE;
	if (!UNLIKELY(record_type(bytes) == RECORD_COMPRESSED2))
		return record_size(bytes);
	/* Some versions of perf let this record's size overflow, but it states another. */
	if (bytes.size < RECORD_HEADER_SIZE + WORD_SIZE)
		return RECORD_HEADER_SIZE + WORD_SIZE;
	packed = word_load(bytes.data + RECORD_HEADER_SIZE);
	whole = (RECORD_HEADER_SIZE + WORD_SIZE + packed + 7) & ~(uint64_t)7;
	return packed < LARGEST_RECORD && (uint16_t)whole == record_size(bytes)
	               ? whole
	               : record_size(bytes);
}

static bool fail_at(const struct stream *stream, struct error *error)
{
	error_prepend(error, "at byte %" PRIu64, stream->origin.start - stream->stored.rest.size);
	return stream->origin.path && FAIL_IN(error, "%s", stream->origin.path);
}

static bool fail_at_header(struct span bytes, struct error *error)
{
	if (span_starts(bytes, PERF_MAGIC))
		return FAIL(error, PERF_JOINED);
	return FAIL(error, "a record is damaged: its type is %" PRIu32 " and its size %d",
	            record_type(bytes), record_size(bytes));
}

static bool start_unpacking(struct stream *stream, struct span record, struct error *error)
{
	struct fields fields = record_fields(record);

	stream->packed = record_type(record) == RECORD_COMPRESSED
	                         ? fields.rest
	                         : take_items(&fields, take_u64(&fields), 1);
	stream->is_unpacking = true;
	return !fields.is_short || FAIL(error, "a compressed record is cut short");
}

/* In a pipe, the formats of tracepoints follow a record that only says how long they are. */
static bool skip_tracing_data(struct stream *stream, struct span record, struct error *error)
{
	struct fields fields = record_fields(record);

	for (size_t left = take_u32(&fields);;) {
		size_t skipped = MIN(left, stream->stored.rest.size);

		stream->stored.rest = span_after(stream->stored.rest, skipped);
		if (!(left -= skipped))
			return true;
		if (stream->origin.start == stream->origin.end)
			return FAIL(error, "it ends inside the formats of its tracepoints");
		if (!read_more(stream, error))
			return false;
	}
}

/* With 2>&1, what perf says at the end comes between the records of a pipe. */
static bool skip_message(struct stream *stream, struct error *error)
{
	struct span *rest = &stream->stored.rest;

	if (!span_has(*rest, '\n') && stream->origin.start != stream->origin.end &&
	    !read_more(stream, error))
		return false;
	span_take_line(rest);
	return true;
}

static bool finish(struct stream *stream, struct window *record, struct error *error)
{
	*record = (struct window){ NULL, SPAN("") };
	stream->was_cut = stream->stored.rest.size || stream->unpacked.rest.size;
	return !stream->was_cut || stream->origin.may_be_cut ||
	       FAIL(error, "the last record is cut short; copy or record the file again");
}

static ALWAYS_INLINE bool next_record(struct stream *stream, struct window *record,
                                      struct error *error)
{
	for (bool ok = true; ok;) {
		bool is_unpacked = stream->is_unpacking ||
		                   size_needed(stream->unpacked.rest) <= stream->unpacked.rest.size;
		struct window *window = is_unpacked ? &stream->unpacked : &stream->stored;
		size_t size = size_needed(window->rest);
		uint32_t type = window->rest.size < RECORD_HEADER_SIZE ? RECORD_SAMPLE
		                                                       : record_type(window->rest);

		if (UNLIKELY(size < RECORD_HEADER_SIZE || !type || type >= RECORD_TYPE_LIMIT)) {
			if (is_unpacked || !span_starts(window->rest, SPAN("[ perf r")))
				return fail_at_header(window->rest, error);
			ok = skip_message(stream, error);
			continue;
		}
		if (UNLIKELY(size > window->rest.size)) {
			if (!is_unpacked && stream->origin.start == stream->origin.end)
				return finish(stream, record, error);
			ok = is_unpacked ? unpack_more(stream, error) : read_more(stream, error);
			continue;
		}
		*record = (struct window){ window->block, span_head(window->rest, size) };
		window->rest = span_after(window->rest, size);
		if (!is_unpacked && (type == RECORD_COMPRESSED || type == RECORD_COMPRESSED2))
			ok = start_unpacking(stream, record->rest, error);
		else if (!is_unpacked && type == RECORD_TRACING_DATA)
			ok = skip_tracing_data(stream, record->rest, error);
		else
			return true;
	}
	return false;
}

bool stream_next(struct stream *stream, struct window *record, struct error *error)
{
	return next_record(stream, record, error) || fail_at(stream, error);
}

void stream_init(struct stream *stream, struct origin origin, struct block **pool)
{
	*stream = (struct stream){
		.origin = origin, .pool = pool, .stored.rest = SPAN(""), .unpacked.rest = SPAN("")
	};
}

void stream_release(struct stream *stream)
{
	block_release(stream->stored.block);
	block_release(stream->unpacked.block);
	if (stream->zstd)
		zstd_codec.free(stream->zstd);
	stream_init(stream, stream->origin, stream->pool);
}
