#include <zstd.h>
#include <zstd_errors.h>

#include "base/memory.h"
#include "io/codec.h"

/* The largest window that `zstd --long` writes. */
#define WINDOW_BITS 31

/* A frame, or the skippable one that pzstd writes first. */
static bool is_zstd(struct span head)
{
	return span_starts(head, SPAN("\x28\xb5\x2f\xfd")) ||
	       (span_starts(span_after(head, 1), SPAN("\x2a\x4d\x18")) &&
	        (head.data[0] & 0xf0) == 0x50);
}

static void *start_zstd(void *state)
{
	if (state)
		return state;
	if (!(state = ZSTD_createDCtx()))
		memory_exhausted();
	(void)ZSTD_DCtx_setParameter(state, ZSTD_d_windowLogMax, WINDOW_BITS);
	return state;
}

static enum codec_step step_zstd(void *state, struct span *stored, char *room, size_t size,
                                 size_t *got, const char **cause)
{
	ZSTD_inBuffer in = { stored->data, stored->size, 0 };
	ZSTD_outBuffer out = { room, size, 0 };
	size_t status = ZSTD_decompressStream(state, &out, &in);

	if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
		memory_exhausted();
	*stored = span_after(*stored, in.pos);
	*got += out.pos;
	*cause = ZSTD_getErrorName(status);
	if (ZSTD_isError(status))
		return CODEC_CORRUPT;
	return status ? CODEC_GOES_ON : CODEC_MEMBER_ENDS;
}

static void free_zstd(void *state)
{
	ZSTD_freeDCtx(state);
}

const struct codec zstd_codec = { "zstd", is_zstd, start_zstd, step_zstd, free_zstd };
