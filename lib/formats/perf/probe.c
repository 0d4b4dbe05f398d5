#include "formats/table.h"

/* Seconds and a colon, as in " 960.834894: ". */
static bool has_time(struct span line)
{
	while (line.size) {
		struct span word = span_take_word(&line), seconds = span_take_until(&word, '.');

		if (span_all(seconds, is_digit) && span_chop(&word, SPAN(":")) && word.size >= 6 &&
		    span_all(word, is_digit))
			return true;
	}
	return false;
}

/*
 * The comments of --header, a sample's time, or a frame after a tab:
 *
 *     # captured on    : Thu Mar  5 10:00:00 2026
 *     shop 311 [001] 960.834894: 250000 cycles:
 *             4011f6 main+0x16 (/opt/shop)
 */
static struct guess test_perf(struct span head)
{
	struct span lines = probe_whole_lines(head), line;

	if (span_starts(head, SPAN("PERFILE2")))
		return REFUSE("this is perf.data; read it with perf script | perf2folded");
	if (span_starts(lines, SPAN("# ==")) && span_find(lines, SPAN("\n# captured on")))
		return GUESS(MATCH_SURE);
	while (probe_take_sign(&lines, &line)) {
		struct span rest = line, word = span_take_word(&rest);

		if (has_time(line) || (line.data[0] == '\t' && span_all(word, is_hex) && rest.size))
			return GUESS(MATCH_SURE);
	}
	return GUESS(MATCH_NO);
}

const struct probe perf_probe = { test_perf,
	                          "this looks like perf script output; read it with perf2folded" };
