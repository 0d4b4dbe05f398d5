#include <libdeflate.h>

#include "io/gzip.h"
#include "io/inflate.h"
#include "io/input.h"

/* A member's size is guessed, and the guess doubled, up to this; a larger one is measured. */
#define LARGEST_GUESS (32 * MIB)
#define USUAL_RATIO 4

/* Unpacks a member without keeping it, up to just past `limit`. Also tells why one is bad. */
static bool measure_member(struct span packed, size_t limit, size_t *size, struct error *error)
{
	struct buffer room = { 0 };
	z_stream stream = { 0 };
	int status = Z_OK;

	if (inflateInit2(&stream, GZIP_WINDOW) != Z_OK)
		memory_exhausted();
	for (*size = 0; status == Z_OK && *size <= limit;)
		status = inflate_some(&stream, &packed, buffer_reserve(&room, OUTPUT_BLOCK),
		                      OUTPUT_BLOCK, size);
	if (status != Z_OK && status != Z_STREAM_END)
		inflate_explain(&stream, status, error);
	inflateEnd(&stream);
	buffer_release(&room);
	return status == Z_OK || status == Z_STREAM_END;
}

static enum libdeflate_result unpack(struct gunzip *gunzip, struct span *packed,
                                     struct buffer *into, size_t room)
{
	char *end = buffer_reserve(into, room);
	size_t taken = 0, size = 0;
	enum libdeflate_result result =
		libdeflate_gzip_decompress_ex(gunzip->decompressor, packed->data, packed->size, end,
	                                      into->capacity - into->size, &taken, &size);

	if (result == LIBDEFLATE_SUCCESS) {
		*packed = span_after(*packed, taken);
		into->size += size;
	}
	return result;
}

bool gunzip_member(struct gunzip *gunzip, struct span *packed, struct buffer *into, size_t limit,
                   struct error *error)
{
	enum libdeflate_result result = LIBDEFLATE_INSUFFICIENT_SPACE;
	size_t size = USUAL_RATIO * MIN(packed->size, MIB) + KIB;

	if (!gunzip->decompressor && !(gunzip->decompressor = libdeflate_alloc_decompressor()))
		memory_exhausted();
	for (; result == LIBDEFLATE_INSUFFICIENT_SPACE && size <= LARGEST_GUESS; size *= 2)
		result = unpack(gunzip, packed, into, size);
	if (result == LIBDEFLATE_SUCCESS)
		return into->size <= limit || input_fail_limit(limit, error);
	if (!measure_member(*packed, limit - into->size, &size, error))
		return false;
	if (size > limit - into->size)
		return input_fail_limit(limit, error);
	return unpack(gunzip, packed, into, size) == LIBDEFLATE_SUCCESS ||
	       FAIL(error, "the gzip data is corrupt");
}

void gunzip_release(struct gunzip *gunzip)
{
	libdeflate_free_decompressor(gunzip->decompressor);
	gunzip->decompressor = NULL;
}
