#include "base/scan.h"

#include <stdlib.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* The portable scanner leaves vectors to the C library's memchr(). */
static size_t find_all_portable(struct span text, char byte, uint32_t *offsets)
{
	const char *at = text.data, *end = span_end(text);
	size_t count = 0;

	for (; (at = memchr(at, byte, (size_t)(end - at))); at++)
		offsets[count++] = (uint32_t)(at - text.data);
	return count;
}

static size_t count_portable(struct span text, char byte)
{
	const char *at = text.data, *end = span_end(text);
	size_t count = 0;

	for (; (at = memchr(at, byte, (size_t)(end - at))); at++)
		count++;
	return count;
}

static size_t common_prefix_portable(const char *a, const char *b, size_t size)
{
	size_t same = 0;

	while (same + 8 <= size && memcmp(a + same, b + same, 8) == 0)
		same += 8;
	while (same < size && a[same] == b[same])
		same++;
	return same;
}

static size_t find_unequal_portable(const struct span *a, const struct span *b, size_t count,
                                    size_t longest, uint32_t *indexes)
{
	size_t found = 0;

	(void)longest;
	for (size_t i = 0; i < count; i++)
		if (!span_equal(a[i], b[i]))
			indexes[found++] = (uint32_t)i;
	return found;
}

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))

static AVX2 ALWAYS_INLINE __m256i load(const char *bytes)
{
	return _mm256_loadu_si256((const void *)bytes);
}

static AVX2 ALWAYS_INLINE uint64_t equal_bits(__m256i a, __m256i b)
{
	return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(a, b));
}

/* A bit for each of the 64 bytes from `at` that is in `text` and is `wanted`. */
static AVX2 ALWAYS_INLINE uint64_t matches(struct span text, size_t at, __m256i wanted)
{
	uint64_t bits = equal_bits(load(text.data + at), wanted) |
	                equal_bits(load(text.data + at + 32), wanted) << 32;

	return _bzhi_u64(bits, (unsigned)MIN(text.size - at, 64));
}

static AVX2 size_t find_all_avx2(struct span text, char byte, uint32_t *offsets)
{
	__m256i wanted = _mm256_set1_epi8(byte);
	size_t count = 0;

	for (size_t at = 0; at < text.size; at += 64) {
		uint64_t bits = matches(text, at, wanted);
		uint32_t *next = offsets + count;

		count += (size_t)_mm_popcnt_u64(bits);
		/* Writing a few spare offsets is cheaper than a branch on how many there are. */
		do {
#pragma GCC unroll 5
			for (int i = 0; i < 5; i++) {
				*next++ = (uint32_t)(at + _tzcnt_u64(bits));
				bits = _blsr_u64(bits);
			}
		} while (bits);
	}
	return count;
}

static AVX2 size_t count_avx2(struct span text, char byte)
{
	__m256i wanted = _mm256_set1_epi8(byte), zero = _mm256_setzero_si256(), sums = zero;
	uint64_t lanes[4];
	size_t at = 0, count = 0;

	/* Each byte of a note counts one column of up to 255 vectors. */
	for (const size_t stretch = (size_t)255 * 32; at + stretch <= text.size; at += stretch) {
		__m256i note = zero;

#pragma GCC unroll 5
		for (size_t i = at; i < at + stretch; i += 32)
			note = _mm256_sub_epi8(note,
			                       _mm256_cmpeq_epi8(load(text.data + i), wanted));
		sums = _mm256_add_epi64(sums, _mm256_sad_epu8(note, zero));
	}
	for (; at < text.size; at += 64)
		count += (size_t)_mm_popcnt_u64(matches(text, at, wanted));
	_mm256_storeu_si256((void *)lanes, sums);
	return count + lanes[0] + lanes[1] + lanes[2] + lanes[3];
}

static AVX2 size_t common_prefix_avx2(const char *a, const char *b, size_t size)
{
	for (size_t at = 0;; at += 64) {
		uint64_t different = ~(equal_bits(load(a + at), load(b + at)) |
		                       equal_bits(load(a + at + 32), load(b + at + 32)) << 32);

		/* One test, so that a short name takes the same branch whatever its size. */
		if ((different != 0) | (at + 64 >= size))
			return MIN(size, at + _tzcnt_u64(different));
	}
}

/* True if the first `size` bytes differ; only 64 are looked at. */
static AVX2 ALWAYS_INLINE bool block_differs(const char *a, const char *b, size_t size)
{
	uint64_t same = equal_bits(load(a), load(b)) | equal_bits(load(a + 32), load(b + 32)) << 32;

	return _tzcnt_u64(~same) < size;
}

/* Every span takes the steps that the longest needs, so that no branch depends on its size. */
static AVX2 size_t find_unequal_avx2(const struct span *a, const struct span *b, size_t count,
                                     size_t longest, uint32_t *indexes)
{
	size_t found = 0;

	for (size_t i = 0; i < count; i++) {
		size_t size = a[i].size, head = MIN(size, 64), tail = size - head;

		if (UNLIKELY(size != b[i].size || block_differs(a[i].data, b[i].data, head) ||
		             (longest > 64 &&
		              block_differs(a[i].data + tail, b[i].data + tail, head)) ||
		             (size > 128 && common_prefix_avx2(a[i].data, b[i].data, size) < size)))
			indexes[found++] = (uint32_t)i;
	}
	return found;
}
#endif

static const struct scanner all_scanners[] = {
	{ "portable", find_all_portable, count_portable, common_prefix_portable,
	  find_unequal_portable },
#ifdef __x86_64__
	{ "avx2", find_all_avx2, count_avx2, common_prefix_avx2, find_unequal_avx2 },
#endif
};

struct scanner scan;

size_t scanners_available(const struct scanner **scanners)
{
	*scanners = all_scanners;
#ifdef __x86_64__
	__builtin_cpu_init();
	if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
		return 2;
#endif
	return 1;
}

__attribute__((constructor)) static void choose_scanner(void)
{
	const char *portable = getenv("FOLDUTILS_PORTABLE");
	const struct scanner *scanners;
	size_t count = scanners_available(&scanners);

	scan = scanners[portable && strcmp(portable, "1") == 0 ? 0 : count - 1];
}

void lines_start(struct lines *lines, struct span text)
{
	lines->next = lines->block = text.data;
	lines->unscanned = text;
	lines->taken = lines->found = 0;
}

bool lines_refill(struct lines *lines)
{
	lines->taken = lines->found = 0;
	while (!lines->found && lines->unscanned.size) {
		struct span block = span_head(lines->unscanned, LINES_BLOCK);

		lines->block = block.data;
		lines->found = scan.find_all(block, '\n', lines->offsets);
		lines->unscanned = span_after(lines->unscanned, block.size);
	}
	return lines->found > 0;
}
