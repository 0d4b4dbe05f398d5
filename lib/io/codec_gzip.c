/* Gzip, with ISA-L where the system has it, since that is about three times as fast as zlib. */
#include "base/memory.h"
#include "io/codec.h"

/* Both libraries count bytes in 32 bits. */
#define LARGEST_STEP (64 * MIB)

#ifdef HAVE_ISAL

#include <isa-l/igzip_lib.h>

struct gzip {
	struct inflate_state inflate;
	struct isal_gzip_header header;
	bool has_header;
};

static void *start_gzip(void *state)
{
	struct gzip *gzip = state ? state : memory_alloc(1, sizeof *gzip);

	isal_inflate_init(&gzip->inflate);
	isal_gzip_header_init(&gzip->header);
	gzip->inflate.crc_flag = ISAL_GZIP_NO_HDR_VER;
	gzip->has_header = false;
	return gzip;
}

static enum codec_step step_gzip(void *state, struct span *stored, char *room, size_t size,
                                 size_t *got, const char **cause)
{
	struct gzip *gzip = state;
	struct inflate_state *inflate = &gzip->inflate;
	int status;

	inflate->next_in = (uint8_t *)stored->data;
	inflate->avail_in = (uint32_t)MIN(stored->size, LARGEST_STEP);
	inflate->next_out = (uint8_t *)room;
	inflate->avail_out = (uint32_t)MIN(size, LARGEST_STEP);
	/* isal_inflate() can read the header too, but forgets its flags if it spans two calls. */
	status = gzip->has_header ? isal_inflate(inflate)
	                          : isal_read_gzip_header(inflate, &gzip->header);
	gzip->has_header |= status == ISAL_DECOMP_OK;
	*stored = span_between((const char *)inflate->next_in, span_end(*stored));
	*got += (size_t)((char *)inflate->next_out - room);
	*cause = !gzip->has_header                   ? "incorrect header"
	         : status == ISAL_INCORRECT_CHECKSUM ? "incorrect checksum"
	                                             : "invalid block";
	if (status < 0)
		return CODEC_CORRUPT;
	return inflate->block_state == ISAL_BLOCK_FINISH ? CODEC_MEMBER_ENDS : CODEC_GOES_ON;
}

static void free_gzip(void *state)
{
	free(state);
}

#else

#define ZLIB_CONST
#include <zlib.h>

#define GZIP_WINDOW (16 + MAX_WBITS)

static void *start_gzip(void *state)
{
	z_stream *stream = state ? state : memory_zeroed(1, sizeof *stream);

	if ((state ? inflateReset(stream) : inflateInit2(stream, GZIP_WINDOW)) != Z_OK)
		memory_exhausted();
	return stream;
}

static enum codec_step step_gzip(void *state, struct span *stored, char *room, size_t size,
                                 size_t *got, const char **cause)
{
	z_stream *stream = state;
	int status;

	stream->next_in = (const Bytef *)stored->data;
	stream->avail_in = (uInt)MIN(stored->size, LARGEST_STEP);
	stream->next_out = (Bytef *)room;
	stream->avail_out = (uInt)MIN(size, LARGEST_STEP);
	if ((status = inflate(stream, Z_NO_FLUSH)) == Z_MEM_ERROR)
		memory_exhausted();
	*stored = span_between((const char *)stream->next_in, span_end(*stored));
	*got += (size_t)((char *)stream->next_out - room);
	*cause = stream->msg ? stream->msg : "unknown method";
	if (status == Z_STREAM_END)
		return CODEC_MEMBER_ENDS;
	return status == Z_OK || status == Z_BUF_ERROR ? CODEC_GOES_ON : CODEC_CORRUPT;
}

static void free_gzip(void *state)
{
	inflateEnd(state);
	free(state);
}

#endif

static bool is_gzip(struct span head)
{
	return span_starts(head, SPAN("\x1f\x8b\x08"));
}

const struct codec gzip_codec = { "gzip", is_gzip, start_gzip, step_gzip, free_gzip };
