#include "formats/folded/line.h"
#include "formats/table.h"

/* After this many lines that are plainly folded, a bad one is only a bad line. */
#define ENOUGH_SIGNS 3

/*
 * Each line must be blank, a comment, or end in a weight. A tracer's rows of keys and values end in
 * numbers too, so only `;` or a unit line makes it sure:
 *
 *     main;parse 42
 *       bash                42
 */
static struct guess test_folded(struct span head)
{
	bool has_stack = false, is_indented = true;
	int signs = 0;

	for (struct span lines = probe_whole_lines(head); lines.size && signs < ENOUGH_SIGNS;) {
		struct span text = span_take_line(&lines);
		struct folded_line line;
		struct error ignored;
		enum folded_line_kind kind = folded_parse_line(text, &line, &ignored);

		if (kind == FOLDED_BAD || span_has(span_trim_end(text), '\r'))
			return GUESS(MATCH_NO);
		if (kind == FOLDED_NOTHING)
			continue;
		has_stack = true;
		is_indented &= is_blank(text.data[0]);
		signs += !is_blank(text.data[0]) && (kind == FOLDED_UNIT || span_has(text, ';'));
	}
	if (!has_stack || (is_indented && !span_has(head, ';')))
		return GUESS(MATCH_NO);
	return GUESS(signs ? MATCH_SURE : MATCH_MAYBE);
}

const struct probe folded_probe = {
	test_folded, "this is folded text already; folded-merge and folded2pprof read it"
};
