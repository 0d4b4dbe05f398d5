#include "formats/table.h"
#include "formats/threads/header.h"

/* A preamble can push the first thread out of the head, so the start of a dump is enough too. */
static struct guess test_threads(struct span head)
{
	if (probe_is_json_object(head) && probe_has_json_key(head, "threadDump"))
		return GUESS(MATCH_SURE);
	for (struct span lines = probe_whole_lines(head); lines.size;) {
		struct span line = span_trim_end(span_take_line(&lines));
		enum dump_kind kind = thread_header_of(line).kind;

		/* Text with lone CRs is one line here, and gets advice of its own. */
		if (span_has(line, '\r'))
			break;
		if ((kind && kind != GO_RECORD) || span_starts(line, JSTACK_START) ||
		    span_starts(line, GO_PROFILE_START) || span_starts(line, SPAN("[New LWP ")))
			return GUESS(MATCH_SURE);
	}
	return GUESS(MATCH_NO);
}

const struct probe threads_probe = { test_threads,
	                             "this is a thread dump; read it with threads2folded" };
