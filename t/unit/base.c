#include <inttypes.h>

#include "base/scan.h"
#include "base/word.h"
#include "check.h"
#include "io/gzip.h"

static weight random_weight(void)
{
	weight value = (weight)(random_bits() >> random_below(64)) << random_below(29);

	return random_below(2) ? value : -value;
}

static void weights_read_back(void)
{
	struct buffer *text = new_text();
	weight value = random_weight(), parsed;

	buffer_add_weight(text, value);
	CHECK(weight_parse(buffer_span(text), &parsed) && parsed == value);
	buffer_add(text, SPAN("e3"));
	CHECK(weight_parse(buffer_span(text), &parsed) && parsed == value * 1000);
}

/* Most of these products need more than 128 bits. */
static void scaling_is_exact(void)
{
	weight value = random_weight(), unit = weight_abs(random_weight()) + 1, odd = 2 * value + 1;

	CHECK(weight_scale(value, 7 * unit, unit, ROUND_AWAY) == 7 * value);
	CHECK(weight_scale(odd, unit, 2 * unit, ROUND_TOWARD_ZERO) == odd / 2);
	CHECK(weight_scale(odd, unit, 2 * unit, ROUND_NEAREST) == odd / 2 + (odd < 0 ? -1 : 1));
}

static void scanners_agree(void)
{
	struct buffer *a = new_text(), *b = new_text();
	size_t size = random_below(random_below(8) ? 300 : 20000), rarity = 1 + random_below(90);
	size_t same = random_below(size + 1), count = 0;
	uint32_t *wanted = ids_new(size + SCAN_SLACK), *got = ids_new(size + SCAN_SLACK);
	const struct scanner *scanners;

	for (size_t i = 0; i < size + SCAN_SLACK; i++) {
		buffer_add_char(a, random_below(rarity) ? 'x' : ';');
		buffer_add_char(b, (char)(a->data[i] + (i == same)));
		if (a->data[i] == ';' && i < size)
			wanted[count++] = (uint32_t)i;
	}
	a->size = size;
	for (size_t i = scanners_available(&scanners); i--;) {
		CHECK(scanners[i].count(buffer_span(a), ';') == count);
		CHECK(scanners[i].find_all(buffer_span(a), ';', got) == count);
		CHECK(memcmp(got, wanted, count * sizeof *got) == 0);
		CHECK(scanners[i].common_prefix(a->data, b->data, size) == same);
	}
	free(wanted);
	free(got);
}

static void words_agree_with_bytes(void)
{
	struct buffer *text = new_text();
	uint64_t value = random_bits() >> random_below(64), parsed;
	char odd = (char)random_bits();

	buffer_printf(text, "%" PRIu64, value);
	CHECK(span_to_u64(buffer_span(text), &parsed) && parsed == value);
	text->data[random_below(text->size)] = odd;
	CHECK(is_digit(odd) || !span_to_u64(buffer_span(text), &parsed));
	CHECK(is_hex(odd) == (odd && strchr("0123456789abcdefABCDEF", odd)));
	CHECK(span_trailing_digits(buffer_span(text), true) ==
	      span_trailing(buffer_span(text), is_hex));
}

/* Many small parts end their last block at every bit of a byte. */
static void gzip_reads_back(void)
{
	struct buffer *whole = new_text(), *unpacked = new_text();
	struct output output = memory_output();
	struct gzip_part parts[6];
	struct scratch scratch;
	struct span packed;

	for (size_t i = 0; i < LENGTH(parts); i++) {
		parts[i] = (struct gzip_part){ buffer_span(random_folded(random_below(200),
			                                                 ANY_WEIGHTS)),
			                       1 + (int)random_below(10) };
		buffer_add(whole, parts[i].bytes);
	}
	gzip_write(parts, LENGTH(parts), 3, &output);
	packed = buffer_span(&output.pending);
	scratch_init(&scratch, &packed, 1);
	CHECK(input_read_file(scratch.paths[0].name, MIB, unpacked, &scratch.error));
	CHECK_SAME(*unpacked, *whole);
	scratch_release(&scratch);
	buffer_release(&output.pending);
}

PROPERTY("weights-read-back", weights_read_back, 5000)
PROPERTY("scaling-is-exact", scaling_is_exact, 5000)
PROPERTY("scanners-agree", scanners_agree, 500)
PROPERTY("words-agree-with-bytes", words_agree_with_bytes, 20000)
PROPERTY("gzip-reads-back", gzip_reads_back, 30)
