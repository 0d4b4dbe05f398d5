/*
 * Pieces are compressed side by side and spliced into one deflate stream, since some readers of
 * pprof files stop after the first gzip member.
 */
#include <assert.h>
#include <libdeflate.h>

#include "base/parallel.h"
#include "io/gzip.h"
#include "io/inflate.h"

/* Each piece starts with no history, which costs more the smaller they are. */
#define PIECE (768 * KIB)

/* What inflate() reports in `data_type`. */
#define UNUSED_BITS 7
#define IN_LAST_BLOCK 64
#define AFTER_BLOCK 128

struct packer {
	struct libdeflate_compressor *compressor;
	struct buffer packed, scratch;
};

struct packing {
	struct span bytes;
	size_t pieces;
	int level;
	struct output *output;
	struct packer packers[MAX_THREADS];
};

/* Finds, in bits, where the last block of a deflate stream starts and ends. */
static void find_last_block(struct packer *packer, size_t *start, size_t *end)
{
	z_stream stream = { .next_in = (const Bytef *)packer->packed.data,
		            .avail_in = (uInt)packer->packed.size };

	if (inflateInit2(&stream, -MAX_WBITS) != Z_OK)
		memory_exhausted();
	*start = *end = 0;
	do {
		int status;

		stream.next_out = (Bytef *)buffer_reserve(&packer->scratch, OUTPUT_BLOCK);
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
static void leave_open(struct packer *packer)
{
	uint8_t *bytes = (uint8_t *)packer->packed.data;
	size_t start, end;

	find_last_block(packer, &start, &end);
	bytes[start / 8] &= (uint8_t) ~(1U << start % 8);
	if (end % 8)
		bytes[end / 8] &= (uint8_t)((1U << end % 8) - 1);
	if ((end + 3 + 7) / 8 > packer->packed.size)
		buffer_add_char(&packer->packed, '\0');
	buffer_add(&packer->packed, SPAN("\0\0\xff\xff"));
}

static void pack_piece(void *context, unsigned worker, size_t index)
{
	struct packing *packing = context;
	struct packer *packer = &packing->packers[worker];
	size_t size = packing->bytes.size / packing->pieces + 1, room;
	struct span piece = span_head(span_after(packing->bytes, index * size), size);

	if (!packer->compressor &&
	    !(packer->compressor = libdeflate_alloc_compressor(packing->level)))
		memory_exhausted();
	room = libdeflate_deflate_compress_bound(packer->compressor, piece.size);
	packer->packed.size = 0;
	packer->packed.size =
		libdeflate_deflate_compress(packer->compressor, piece.data, piece.size,
	                                    buffer_reserve(&packer->packed, room), room);
	if (index + 1 < packing->pieces)
		leave_open(packer);
}

static bool write_piece(void *context, unsigned worker, size_t index)
{
	struct packing *packing = context;

	(void)index;
	buffer_add(&packing->output->pending, buffer_span(&packing->packers[worker].packed));
	return output_drain(packing->output);
}

static void add_little_endian(struct buffer *out, uint32_t value)
{
	for (int shift = 0; shift < 32; shift += 8)
		buffer_add_char(out, (char)(value >> shift));
}

void gzip_write(struct span bytes, int level, unsigned threads, struct output *output)
{
	struct packing packing = {
		.bytes = bytes, .pieces = bytes.size / PIECE + 1, .level = level, .output = output
	};
	struct pipeline pipeline = { .count = packing.pieces,
		                     .prepare = pack_piece,
		                     .deliver = write_piece,
		                     .context = &packing };

	/* Deflate, with no name and no time, from an unknown system. */
	buffer_add(&output->pending, SPAN("\x1f\x8b\x08\0\0\0\0\0\0\xff"));
	parallel_pipeline(threads, &pipeline);
	add_little_endian(&output->pending, libdeflate_crc32(0, bytes.data, bytes.size));
	add_little_endian(&output->pending, (uint32_t)bytes.size);
	for (size_t i = 0; i < MAX_THREADS; i++) {
		libdeflate_free_compressor(packing.packers[i].compressor);
		buffer_release(&packing.packers[i].packed);
		buffer_release(&packing.packers[i].scratch);
	}
}
