#include "io/inflate.h"

#include "base/memory.h"

/* zlib counts in 32 bits. */
#define LARGEST_STEP (64 * MIB)

int inflate_some(z_stream *stream, struct span *packed, char *room, size_t size, size_t *got)
{
	int status;

	stream->next_in = (const Bytef *)packed->data;
	stream->avail_in = (uInt)MIN(packed->size, LARGEST_STEP);
	stream->next_out = (Bytef *)room;
	stream->avail_out = (uInt)MIN(size, LARGEST_STEP);
	status = inflate(stream, Z_NO_FLUSH);
	if (status == Z_MEM_ERROR)
		memory_exhausted();
	*packed = span_between((const char *)stream->next_in, span_end(*packed));
	*got += (size_t)((char *)stream->next_out - room);
	return status;
}

bool inflate_explain(const z_stream *stream, int status, struct error *error)
{
	if (status == Z_BUF_ERROR)
		return FAIL(error, "the gzip data is truncated; copy or record the file again");
	return FAIL(error, "the gzip data is corrupt (%s); copy or record the file again",
	            stream->msg ? stream->msg : "unknown method");
}
