#include "formats/perf/line.h"
#include "formats/perf/tail.h"
#include "formats/table.h"

#define COMM_WIDTH 16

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

/* DTrace has offsets too, but after module`function. */
static bool is_symbolic(const struct perf_frame *frame)
{
	return span_has(frame->library, '/') ||
	       (span_find(frame->symbol, SPAN("+0x")) && !span_has(frame->symbol, '`'));
}

/*
 * A sample's time, a frame after a tab, or a header that ends in a frame:
 *
 *     shop 311 [001] 960.834894: 250000 cycles:
 *             4011f6 main+0x16 (/opt/shop)
 *                 shop           4011f6 main
 *
 * A key of DTrace may look like the last, so that is only as sure as `header_match` says.
 */
static enum match match_line(struct span line, enum match header_match)
{
	struct perf_header header;
	struct perf_frame frame;

	if (has_time(line) || perf_is_padded_frame(line))
		return MATCH_SURE;
	if (line.data[0] == '\t')
		return perf_read_frame(line, &frame) && frame.symbol.size ? MATCH_SURE : MATCH_NO;
	/* A frame that has lost its tab. */
	if (perf_read_frame(line, &frame) && span_end(frame.address) - line.data == ADDRESS_WIDTH &&
	    is_symbolic(&frame))
		return MATCH_SURE;
	perf_read_header(line, &header);
	if (!perf_read_frame(header.frame, &frame) || !frame.symbol.size)
		return header.is_certain && header.has_padded_pid ? MATCH_MAYBE : MATCH_NO;
	if (header.is_certain || is_symbolic(&frame) ||
	    span_end(header.comm) - line.data == COMM_WIDTH)
		return header_match;
	return MATCH_MAYBE;
}

static struct guess test_perf(struct span head)
{
	enum match best = MATCH_NO, header_match = span_has(head, '`') ? MATCH_MAYBE : MATCH_SURE;

	span_skip(&head, UTF8_BOM);
	/* The comments of --header may fill the head. */
	if (span_starts(head, SPAN("# ==")) &&
	    (span_find(head, SPAN("\n# captured on")) || span_find(head, SPAN("\n# cmdline :"))))
		return GUESS(MATCH_SURE);
	while (head.size && best != MATCH_SURE) {
		struct span line = span_trim_end(span_take_line(&head));
		enum match match;

		/* Text with lone CRs is one line here, and gets advice of its own. */
		if (!line.size || line.data[0] == '#' || span_has(line, '\r'))
			continue;
		if (probe_is_stack(line))
			break;
		match = match_line(line, header_match);
		best = MAX(best, match);
	}
	return GUESS(best);
}

const struct probe perf_probe = { test_perf,
	                          "this looks like perf script output; read it with perf2folded" };
