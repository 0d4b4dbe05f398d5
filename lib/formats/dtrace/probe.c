#include "formats/table.h"

/*
 * The heading, a notice, or an indented frame:
 *
 *     CPU     ID                    FUNCTION:NAME
 *     dtrace: description 'profile-97' matched 1 probe
 *                   libc.so.1`write+0xa
 */
static struct guess test_dtrace(struct span head)
{
	struct span lines = probe_whole_lines(head), line;

	while (probe_take_sign(&lines, &line) && line.data[0] != '@') {
		struct span rest = line, word = span_take_word(&rest);

		if (span_ends(line, SPAN("FUNCTION:NAME")) || span_starts(line, SPAN("dtrace: ")) ||
		    (span_starts(line, SPAN("  ")) && span_has(word, '`')))
			return GUESS(MATCH_SURE);
	}
	return GUESS(MATCH_NO);
}

const struct probe dtrace_probe = { test_dtrace,
	                            "this looks like DTrace output; read it with dtrace2folded" };
