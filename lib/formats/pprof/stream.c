#include "formats/pprof/stream.h"

#include "io/protobuf.h"
#include "read/sniff.h"

/* Each try decodes all that has been read, so their number is bounded to keep the time linear. */
#define MOST_TRIES 16

/* How far the fields of a message are known to be whole. */
struct walk {
	size_t end;
	bool has_empty_string, has_tables;
};

bool pprof_stream_open(struct pprof_stream *stream, struct path *path, struct error *error)
{
	struct input *input = path_open(path, error);
	size_t limit;
	bool ok;

	if (!input)
		return false;
	limit = input_keep_packed(input) ? SIZE_MAX : PPROF_LIMIT;
	stream->stored.size = stream->unpacked.size = stream->used = 0;
	ok = input_read_all(input, &stream->stored, limit, error);
	input_close(input);
	stream->unread = buffer_span(&stream->stored);
	stream->has_more = ok;
	return ok;
}

static bool unpack_member(struct pprof_stream *stream, struct error *error)
{
	if (!gunzip_member(&stream->gunzip, &stream->unread, &stream->unpacked, PPROF_LIMIT, error))
		return false;
	stream->unread = span_after(stream->unread, span_leading(stream->unread, is_nul));
	return true;
}

/* True if the fields from where the walk stands fill `message` exactly. */
static bool walk_on(struct walk *walk, struct span message)
{
	struct span rest = span_after(message, walk->end);
	struct protobuf_field field;

	while (protobuf_take_field(&rest, &field)) {
		walk->has_empty_string |= field.number == PPROF_STRING && !field.size;
		walk->has_tables |= field.number < PPROF_STRING;
	}
	walk->end = message.size - rest.size;
	return !rest.size;
}

/* True if `member` cannot start a profile: it has no string table, and none is to come. */
static bool continues_profile(struct span member, bool is_last)
{
	struct walk walk = { 0 };

	return walk_on(&walk, member) && !walk.has_empty_string && (is_last || !walk.has_tables);
}

static const Wire__Profile *decode(struct pprof_stream *stream, struct span message,
                                   struct error *error)
{
	const Wire__Profile *wire;

	arena_reset(&stream->arena);
	if (!(wire = pprof_decode(message, &stream->arena, error)))
		sniff_explain(message, FORMAT_PPROF, error);
	return wire;
}

const Wire__Profile *pprof_stream_next(struct pprof_stream *stream, struct error *error)
{
	struct buffer *unpacked = &stream->unpacked;
	struct walk walk = { 0 };

	stream->has_more = false;
	if (!is_gzip(buffer_span(&stream->stored)))
		return decode(stream, stream->unread, error);
	if (stream->used) {
		unpacked->size -= stream->used;
		memmove(unpacked->data, unpacked->data + stream->used, unpacked->size);
	}
	for (int tries = 0; stream->unread.size;) {
		const Wire__Profile *wire;
		struct span read;

		stream->used = unpacked->size;
		if (!unpack_member(stream, error))
			return NULL;
		read = span_head(buffer_span(unpacked), stream->used);
		if (walk_on(&walk, read) && walk.has_empty_string &&
		    !continues_profile(span_after(buffer_span(unpacked), read.size),
		                       !stream->unread.size) &&
		    tries++ < MOST_TRIES && (wire = decode(stream, read, error))) {
			stream->has_more = true;
			return wire;
		}
	}
	return decode(stream, buffer_span(unpacked), error);
}

void pprof_stream_release(struct pprof_stream *stream)
{
	buffer_release(&stream->stored);
	buffer_release(&stream->unpacked);
	gunzip_release(&stream->gunzip);
	arena_release(&stream->arena);
}
