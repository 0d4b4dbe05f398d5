#include "formats/table.h"

/*
 * The greeting, or the start of a record:
 *
 *     Attaching 1 probe...
 *     @[
 */
static struct guess test_bpftrace(struct span head)
{
	struct span lines = probe_whole_lines(head), line;

	while (probe_take_sign(&lines, &line)) {
		struct span rest = line, word = span_take_word(&rest);

		if ((span_starts(line, SPAN("Attach")) && span_find(line, SPAN(" probe"))) ||
		    (line.data[0] == '@' && span_has(word, '[')))
			return GUESS(MATCH_SURE);
	}
	return GUESS(MATCH_NO);
}

const struct probe bpftrace_probe = {
	test_bpftrace, "this looks like bpftrace output; read it with bpftrace2folded"
};
