/*
 * Pieces are compressed side by side and spliced into one deflate stream, since some readers of
 * pprof files stop after the first gzip member.
 */
#include <assert.h>
#include <libdeflate.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/parallel.h"
#include "io/gzip.h"

/* Each piece starts with no history, which costs more the smaller they are. */
#define PIECE (768 * KIB)

/* Higher levels take half a millisecond to set up, and save a tiny piece only some tens of bytes.
 */
#define TINY (4 * KIB)
#define QUICK_TO_START 9

/* What inflate() reports in `data_type`. */
#define UNUSED_BITS 7
#define IN_LAST_BLOCK 64
#define AFTER_BLOCK 128

struct worker {
	struct libdeflate_compressor *compressors[GZIP_BEST_LEVEL + 1];
	struct buffer compressed, scratch;
};

struct compression {
	ARRAY(struct gzip_part) pieces;
	struct output *output;
	struct worker workers[MAX_THREADS];
};

/* Finds, in bits, where the last block of a deflate stream starts and ends. */
static void find_last_block(struct worker *worker, size_t *start, size_t *end)
{
	z_stream stream = { .next_in = (const Bytef *)worker->compressed.data,
		            .avail_in = (uInt)worker->compressed.size };

	if (inflateInit2(&stream, -MAX_WBITS) != Z_OK)
		memory_exhausted();
	*start = *end = 0;
	do {
		int status;

		stream.next_out = (Bytef *)buffer_reserve(&worker->scratch, OUTPUT_BLOCK);
		stream.avail_out = OUTPUT_BLOCK;
		if ((status = inflate(&stream, Z_BLOCK)) == Z_MEM_ERROR)
			memory_exhausted();
		assert(status == Z_OK);
		if (stream.data_type & AFTER_BLOCK) {
			*start = *end;
			*end = 8 * stream.total_in - (size_t)(stream.data_type & UNUSED_BITS);
		}
	} while (!(stream.data_type & AFTER_BLOCK && stream.data_type & IN_LAST_BLOCK));
	inflateEnd(&stream);
}

/* Unmarks the last block, and pads to a whole byte with an empty stored one. */
static void leave_open(struct worker *worker)
{
	uint8_t *bytes = (uint8_t *)worker->compressed.data;
	size_t start, end;

	find_last_block(worker, &start, &end);
	bytes[start / 8] &= (uint8_t) ~(1U << start % 8);
	if (end % 8)
		bytes[end / 8] &= (uint8_t)((1U << end % 8) - 1);
	if ((end + 3 + 7) / 8 > worker->compressed.size)
		buffer_add_char(&worker->compressed, '\0');
	buffer_add(&worker->compressed, SPAN("\0\0\xff\xff"));
}

static void compress_piece(void *context, unsigned number, size_t index)
{
	struct compression *compression = context;
	struct worker *worker = &compression->workers[number];
	struct gzip_part piece = compression->pieces.items[index];
	int level = piece.bytes.size <= TINY ? MIN(piece.level, QUICK_TO_START) : piece.level;
	struct libdeflate_compressor **compressor = &worker->compressors[level];
	size_t room;

	if (!*compressor && !(*compressor = libdeflate_alloc_compressor(level)))
		memory_exhausted();
	room = libdeflate_deflate_compress_bound(*compressor, piece.bytes.size);
	worker->compressed.size = 0;
	worker->compressed.size =
		libdeflate_deflate_compress(*compressor, piece.bytes.data, piece.bytes.size,
	                                    buffer_reserve(&worker->compressed, room), room);
	if (index + 1 < compression->pieces.count)
		leave_open(worker);
}

static bool write_piece(void *context, unsigned worker, size_t index)
{
	struct compression *compression = context;

	(void)index;
	buffer_add(&compression->output->pending,
	           buffer_span(&compression->workers[worker].compressed));
	return output_drain(compression->output);
}

static void add_little_endian(struct buffer *out, uint32_t value)
{
	for (int shift = 0; shift < 32; shift += 8)
		buffer_add_char(out, (char)(value >> shift));
}

static void cut_into_pieces(struct compression *compression, struct gzip_part part)
{
	size_t size = part.bytes.size / (part.bytes.size / PIECE + 1) + 1;

	do {
		ARRAY_PUSH(compression->pieces,
		           (struct gzip_part){ span_head(part.bytes, size), part.level });
		part.bytes = span_after(part.bytes, size);
	} while (part.bytes.size);
}

void gzip_write(const struct gzip_part *parts, size_t count, unsigned threads,
                struct output *output)
{
	struct compression compression = { .output = output };
	struct pipeline pipeline = { .prepare = compress_piece,
		                     .deliver = write_piece,
		                     .context = &compression };
	uint32_t checksum = 0, size = 0;

	for (size_t i = 0; i < count; i++) {
		cut_into_pieces(&compression, parts[i]);
		checksum = libdeflate_crc32(checksum, parts[i].bytes.data, parts[i].bytes.size);
		size += (uint32_t)parts[i].bytes.size;
	}
	pipeline.count = compression.pieces.count;
	/* Deflate, with no name and no time, from an unknown system. */
	buffer_add(&output->pending, SPAN("\x1f\x8b\x08\0\0\0\0\0\0\xff"));
	parallel_pipeline(threads, &pipeline);
	add_little_endian(&output->pending, checksum);
	add_little_endian(&output->pending, size);
	for (size_t i = 0; i < MAX_THREADS; i++) {
		for (int level = 0; level <= GZIP_BEST_LEVEL; level++)
			libdeflate_free_compressor(compression.workers[i].compressors[level]);
		buffer_release(&compression.workers[i].compressed);
		buffer_release(&compression.workers[i].scratch);
	}
	ARRAY_RELEASE(compression.pieces);
}
