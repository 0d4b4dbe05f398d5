/*
 * A message has no mark at its end. `cat a.pb.gz b.pb.gz` is told from one profile in several
 * members by this: a member that starts a table again, when the strings have been seen, starts a
 * profile.
 */
#include "formats/pprof/stream.h"

#include "io/protobuf.h"

#define READ_STEP (256 * KIB)
/* A compressed message that grows past this is measured first, since it may be past the limit. */
#define SURELY_HELD (64 * MIB)

/* How each table starts in a run of fields. */
struct tables {
	bool has[PPROF_STRING + 1];
	uint64_t first_id[PPROF_STRING + 1];
	uint64_t last_field;
};

struct walk {
	size_t dropped;                /* bytes at the start that are no longer held */
	size_t end;                    /* of the whole fields that have been looked at */
	size_t member_start;           /* the last place where both a member and a field start */
	struct tables earlier, member; /* before that place, and from it on */
};

void pprof_stream_start(struct pprof_stream *stream, struct input *input)
{
	stream->input = input;
	stream->bytes.size = stream->offset = 0;
	stream->at_end = false;
}

/* Writers put the id first in a mapping, location or function. */
static uint64_t id_of(struct span entry)
{
	uint64_t id = 0;

	return span_skip(&entry, SPAN("\x08")) && varint_take(&entry, &id) ? id : 0;
}

/* Notes a table's first entry in this member. Returns true if the table starts again with it. */
static bool starts_again(struct walk *walk, uint64_t table, struct span entry)
{
	walk->member.has[table] = true;
	walk->member.first_id[table] = id_of(entry);
	if (!walk->earlier.has[PPROF_STRING] || !walk->earlier.has[table] || table == PPROF_SAMPLE)
		return false;
	if (table == PPROF_STRING)
		return !entry.size;
	if (table == PPROF_TYPE)
		return walk->member.last_field != PPROF_TYPE;
	return walk->member.first_id[table] == walk->earlier.first_id[table] && id_of(entry);
}

static void start_member(struct walk *walk)
{
	for (size_t table = 0; table <= PPROF_STRING; table++) {
		if (!walk->earlier.has[table])
			walk->earlier.first_id[table] = walk->member.first_id[table];
		walk->earlier.has[table] |= walk->member.has[table];
		walk->member.has[table] = false;
	}
	walk->member_start = walk->end;
}

/* Walks the whole fields read so far. Returns true if the next profile starts among them. */
static bool walk_on(struct pprof_stream *stream, struct walk *walk)
{
	struct span rest = span_after(buffer_span(&stream->bytes), walk->end - walk->dropped);
	uint64_t boundary = input_member_end(stream->input, stream->offset + walk->end);
	struct protobuf_field field;

	for (; protobuf_take_field(&rest, &field);
	     walk->end = walk->dropped + stream->bytes.size - rest.size) {
		if (boundary < stream->offset + walk->end)
			boundary = input_member_end(stream->input, stream->offset + walk->end);
		if (boundary == stream->offset + walk->end)
			start_member(walk);
		if (field.number <= PPROF_STRING && !walk->member.has[field.number] &&
		    starts_again(walk, field.number, field.bytes))
			return true;
		walk->member.last_field = field.number;
	}
	return false;
}

static bool read_more(struct pprof_stream *stream, struct error *error)
{
	struct buffer *bytes = &stream->bytes;
	size_t got;

	if (input_known_size(stream->input) > PPROF_LIMIT)
		return input_fail_limit(PPROF_LIMIT, error);
	if (!input_read(stream->input, buffer_reserve(bytes, READ_STEP), READ_STEP, &got, error))
		return false;
	bytes->size += got;
	stream->at_end = got < READ_STEP;
	return true;
}

/* What follows bytes that are no field is not kept, but reading it may reveal a bad checksum. */
static bool discard_rest(struct pprof_stream *stream, struct error *error)
{
	size_t kept = stream->bytes.size;

	for (size_t seen = kept; !stream->at_end; seen += READ_STEP) {
		if (seen >= PPROF_LIMIT)
			return input_fail_limit(PPROF_LIMIT, error);
		if (!read_more(stream, error))
			return false;
		stream->bytes.size = kept;
	}
	return true;
}

/* Reads until `*size` bytes are known to be one message, or to be no message at all. */
static bool find_end(struct pprof_stream *stream, struct walk *walk, bool may_drop, size_t *size,
                     struct error *error)
{
	struct buffer *bytes = &stream->bytes;

	for (*walk = (struct walk){ 0 }; !walk_on(stream, walk);) {
		struct span rest = span_after(buffer_span(bytes), walk->end - walk->dropped);

		*size = walk->dropped + bytes->size;
		if (stream->at_end)
			return true;
		if (*size >= PPROF_LIMIT)
			return input_fail_limit(PPROF_LIMIT, error);
		if (protobuf_is_no_field(rest))
			return discard_rest(stream, error);
		if (may_drop && *size > SURELY_HELD && walk->end > walk->dropped) {
			memmove(bytes->data, rest.data, bytes->size = rest.size);
			walk->dropped = walk->end;
		}
		if (!read_more(stream, error))
			return false;
	}
	*size = walk->member_start;
	return true;
}

/* Goes back to the start of the message, after its bytes were dropped. */
static bool go_back(struct pprof_stream *stream, struct error *error)
{
	for (stream->bytes.size = 0; !stream->at_end; stream->bytes.size = 0)
		if (!read_more(stream, error))
			return false;
	stream->at_end = false;
	if (!input_rewind(stream->input, error))
		return false;
	for (uint64_t left = stream->offset; left;) {
		size_t got;

		if (!input_read(stream->input, stream->bytes.data, MIN(left, READ_STEP), &got,
		                error))
			return false;
		left -= got ? got : left;
	}
	return true;
}

Wire__Profile *pprof_stream_next(struct pprof_stream *stream, struct error *error)
{
	struct buffer *bytes = &stream->bytes;
	Wire__Profile *wire;
	struct walk walk;
	size_t size;

	if (!find_end(stream, &walk, input_can_rewind(stream->input), &size, error) ||
	    (walk.dropped &&
	     !(go_back(stream, error) && find_end(stream, &walk, false, &size, error))))
		return NULL;
	arena_reset(&stream->arena);
	wire = pprof_decode(span_head(buffer_span(bytes), size), &stream->arena, error);
	stream->offset += size;
	bytes->size -= size;
	memmove(bytes->data, bytes->data + size, bytes->size);
	return wire;
}

void pprof_stream_release(struct pprof_stream *stream)
{
	buffer_release(&stream->bytes);
	arena_release(&stream->arena);
}
