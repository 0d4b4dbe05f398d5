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

/* Up to this size zlib starts sooner, and libdeflate can lose to gzip -9 by a few bytes. */
#define TINY (4 * KIB)
#define TINY_MEMORY_LEVEL 7

/* What inflate() reports in `data_type`. */
#define UNUSED_BITS 7
#define IN_LAST_BLOCK 64
#define AFTER_BLOCK 128

struct packer {
	struct libdeflate_compressor *compressors[GZIP_BEST_LEVEL + 1];
	struct buffer packed, scratch;
};

struct packing {
	ARRAY(struct gzip_part) pieces;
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

static void pack_with_zlib(struct packer *packer, struct span bytes)
{
	z_stream stream = { .next_in = (const Bytef *)bytes.data, .avail_in = (uInt)bytes.size };

	if (deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, -MAX_WBITS, TINY_MEMORY_LEVEL,
	                 Z_DEFAULT_STRATEGY) != Z_OK)
		memory_exhausted();
	stream.avail_out = (uInt)deflateBound(&stream, bytes.size);
	stream.next_out = (Bytef *)buffer_reserve(&packer->packed, stream.avail_out);
	deflate(&stream, Z_FINISH);
	packer->packed.size = stream.total_out;
	deflateEnd(&stream);
}

static void pack_with_libdeflate(struct packer *packer, struct gzip_part piece)
{
	struct libdeflate_compressor **compressor = &packer->compressors[piece.level];
	size_t room;

	if (!*compressor && !(*compressor = libdeflate_alloc_compressor(piece.level)))
		memory_exhausted();
	room = libdeflate_deflate_compress_bound(*compressor, piece.bytes.size);
	packer->packed.size =
		libdeflate_deflate_compress(*compressor, piece.bytes.data, piece.bytes.size,
	                                    buffer_reserve(&packer->packed, room), room);
}

static void pack_piece(void *context, unsigned worker, size_t index)
{
	struct packing *packing = context;
	struct packer *packer = &packing->packers[worker];
	struct gzip_part piece = packing->pieces.items[index];

	packer->packed.size = 0;
	if (piece.bytes.size <= TINY && piece.level >= Z_BEST_COMPRESSION)
		pack_with_zlib(packer, piece.bytes);
	else
		pack_with_libdeflate(packer, piece);
	if (index + 1 < packing->pieces.count)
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

static void cut_into_pieces(struct packing *packing, struct gzip_part part)
{
	size_t size = part.bytes.size / (part.bytes.size / PIECE + 1) + 1;

	do {
		ARRAY_PUSH(packing->pieces,
		           (struct gzip_part){ span_head(part.bytes, size), part.level });
		part.bytes = span_after(part.bytes, size);
	} while (part.bytes.size);
}

void gzip_write(const struct gzip_part *parts, size_t count, unsigned threads,
                struct output *output)
{
	struct packing packing = { .output = output };
	struct pipeline pipeline = { .prepare = pack_piece,
		                     .deliver = write_piece,
		                     .context = &packing };
	uint32_t checksum = 0, size = 0;

	for (size_t i = 0; i < count; i++) {
		cut_into_pieces(&packing, parts[i]);
		checksum = libdeflate_crc32(checksum, parts[i].bytes.data, parts[i].bytes.size);
		size += (uint32_t)parts[i].bytes.size;
	}
	pipeline.count = packing.pieces.count;
	/* Deflate, with no name and no time, from an unknown system. */
	buffer_add(&output->pending, SPAN("\x1f\x8b\x08\0\0\0\0\0\0\xff"));
	parallel_pipeline(threads, &pipeline);
	add_little_endian(&output->pending, checksum);
	add_little_endian(&output->pending, size);
	for (size_t i = 0; i < MAX_THREADS; i++) {
		for (int level = 0; level <= GZIP_BEST_LEVEL; level++)
			libdeflate_free_compressor(packing.packers[i].compressors[level]);
		buffer_release(&packing.packers[i].packed);
		buffer_release(&packing.packers[i].scratch);
	}
	ARRAY_RELEASE(packing.pieces);
}
