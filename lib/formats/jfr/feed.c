#include "formats/jfr/feed.h"

#include <inttypes.h>

#include "formats/jfr/cursor.h"
#include "formats/jfr/jfr.h"

/* Offsets within a chunk are kept in 32 bits. */
#define CHUNK_LIMIT ((uint64_t)2 << 30)
#define STEP (64 * KIB)
#define TRUNCATED "; copy the whole file, or dump the recording again"

/* Where things are in the header. Its numbers are big-endian. */
enum {
	AT_VERSION = 4,
	AT_SIZE = 8,
	AT_CHECKPOINT = 16,
	AT_METADATA = 24,
	AT_START_TIME = 32,
	AT_DURATION = 40,
	AT_START_TICKS = 48,
	AT_FREQUENCY = 56,
	AT_STATE = 64,
	AT_FLAGS = 67,
};

#define FLAG_VARINTS 1
#define HEADER_MARK SPAN("FLR\0\0\2\0")
#define COPY_MARK SPAN("\1\1\x44")

static uint64_t number_at(const char *header, size_t offset)
{
	return __builtin_bswap64(word_load(header + offset));
}

/* Reads until `buffer` holds `size` bytes, or the input ends. Memory follows what really comes. */
static bool fill(struct input *input, struct buffer *buffer, size_t size, struct error *error)
{
	size_t step = 0, got = 0;

	while (got == step && buffer->size < size) {
		size_t likely = MAX(MAX(buffer->capacity, 16 * STEP), input_known_size(input));

		step = MIN(size - buffer->size, likely);
		if (!input_read(input, buffer_reserve(buffer, step + CURSOR_SLACK), step, &got,
		                error))
			return false;
		buffer->size += got;
	}
	return true;
}

static void pass(struct jfr_feed *feed, size_t size)
{
	feed->ahead.size -= size;
	feed->offset += size;
	memmove(feed->ahead.data, feed->ahead.data + size, feed->ahead.size);
}

/* The JDK's checkpoints hold copies of the header, as a pool of one array of 68 bytes. */
static const char *find_true_header(struct span bytes, size_t from)
{
	const char *found;

	for (; (found = span_find(span_after(bytes, from), HEADER_MARK)); from++) {
		from = (size_t)(found - bytes.data);
		if (!span_ends(span_head(bytes, from), COPY_MARK))
			break;
	}
	return found;
}

/* Passes all that comes before the next header, which is there if recordings were joined. */
static bool find_header(struct jfr_feed *feed, struct error *error)
{
	const size_t overlap = COPY_MARK.size + HEADER_MARK.size - 1;

	for (size_t from = 0;; from = COPY_MARK.size) {
		const char *found;

		if (!fill(feed->input, &feed->ahead, STEP, error))
			return false;
		found = find_true_header(buffer_span(&feed->ahead), from);
		if (found || feed->ahead.size < STEP) {
			pass(feed, found ? (size_t)(found - feed->ahead.data) : feed->ahead.size);
			return true;
		}
		pass(feed, feed->ahead.size - overlap);
	}
}

static bool check_header(struct span header, struct error *error)
{
	unsigned major;

	if (!span_starts(header, span_head(JFR_MAGIC, header.size)))
		return FAIL(
			error,
			"not a JFR chunk, which starts with FLR; give a .jfr file as it was recorded");
	if (header.size < JFR_HEADER_SIZE)
		return FAIL(error, "the chunk's header is truncated" TRUNCATED);
	major = (unsigned)(number_at(header.data, AT_VERSION) >> 48);
	if (major != 1 && major != 2)
		return FAIL(error, "the chunk is of JFR version %u, and only 1 and 2 are read",
		            major);
	return true;
}

static bool take_body(struct jfr_feed *feed, struct jfr_bytes *chunk, struct error *error)
{
	const char *header = feed->ahead.data;
	uint64_t size = number_at(header, AT_SIZE);
	size_t ready;

	chunk->metadata_offset = number_at(header, AT_METADATA);
	chunk->ticks_per_second = number_at(header, AT_FREQUENCY);
	chunk->start_time = (int64_t)number_at(header, AT_START_TIME);
	chunk->duration = (int64_t)number_at(header, AT_DURATION);
	chunk->start_ticks = (int64_t)number_at(header, AT_START_TICKS);
	if (size > CHUNK_LIMIT)
		return FAIL(
			error,
			"the chunk is larger than the limit of 2 GiB; record with a smaller maxchunksize");
	if (chunk->metadata_offset < JFR_HEADER_SIZE || chunk->metadata_offset >= size ||
	    number_at(header, AT_CHECKPOINT) >= size)
		return FAIL(error, "the chunk's metadata or constants lie outside it" JFR_DAMAGED);
	if (!(header[AT_FLAGS] & FLAG_VARINTS))
		return FAIL(
			error,
			"the chunk's integers are not compressed; record without turning that off");
	feed->is_adrift = header[AT_STATE] != 0;
	feed->unfinished += feed->is_adrift;
	ready = MIN(feed->ahead.size, (size_t)size);
	buffer_set(&chunk->bytes, (struct span){ header, ready });
	pass(feed, ready);
	if (!fill(feed->input, &chunk->bytes, (size_t)size, error))
		return false;
	if (chunk->bytes.size < size)
		return FAIL(error,
		            "the chunk is truncated, to %zu of its %" PRIu64 " bytes" TRUNCATED,
		            chunk->bytes.size, size);
	memset(buffer_reserve(&chunk->bytes, CURSOR_SLACK), 0, CURSOR_SLACK);
	feed->offset = chunk->start + size;
	return true;
}

bool jfr_feed_take(struct jfr_feed *feed, struct jfr_bytes *chunk, struct error *error)
{
	for (chunk->bytes.size = 0;; feed->is_adrift = true, feed->unreadable++) {
		bool ok = (!feed->is_adrift || find_header(feed, error)) &&
		          fill(feed->input, &feed->ahead, JFR_HEADER_SIZE, error);

		chunk->start = feed->offset;
		if (!ok || !feed->ahead.size)
			return ok;
		if (!check_header(buffer_span(&feed->ahead), error))
			return false;
		/* Until a chunk is first flushed, it has no constants to give its events meaning.
		 */
		if (number_at(feed->ahead.data, AT_CHECKPOINT) &&
		    number_at(feed->ahead.data, AT_METADATA))
			return take_body(feed, chunk, error);
		pass(feed, JFR_HEADER_SIZE);
	}
}

void jfr_feed_release(struct jfr_feed *feed)
{
	buffer_release(&feed->ahead);
}
