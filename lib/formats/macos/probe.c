#include "formats/table.h"
#include "io/bundle.h"

#define SPINDUMP "this is a report of spindump; record with sample PID -file FILE instead"
#define BUNDLE_PART                                                                                \
	"this is an Apple archive, such as part of a .trace bundle; " XCTRACE_TABLE_ADVICE
#define CONTENTS "this is a trace's table of contents; " XCTRACE_TABLE_ADVICE
#define OTHER_TABLE "this is another table of xctrace; " XCTRACE_TABLE_ADVICE

/*
 *     Analysis of sampling rg (pid 64751) every 1 millisecond
 *     ...
 *     Call graph:
 */
static struct guess test_sample(struct span head)
{
	span_skip(&head, UTF8_BOM);
	if (span_starts(head, SPAN("Date/Time:")) && span_find(head, SPAN("\nSteps:")))
		return REFUSE(SPINDUMP);
	while (head.size) {
		struct span line = span_trim(span_take_line(&head));

		if (span_starts(line, SPAN("Analysis of sampling ")) ||
		    span_equal(line, SPAN("Call graph:")))
			return span_has(line, '\r') ? REFUSE(LONE_CR_ADVICE) : GUESS(MATCH_SURE);
	}
	return GUESS(MATCH_NO);
}

const struct probe sample_probe = {
	test_sample, "this is a report of macOS's sample; read it with sample2folded"
};

/*
 *     <?xml version="1.0"?>
 *     <trace-query-result>
 *     <node xpath='//trace-toc[1]/run[1]/data[1]/table[11]'><schema name="time-profile">
 */
static struct guess test_xctrace(struct span head)
{
	const char *schema;

	if (span_starts(head, SPAN("bplist00")))
		return REFUSE(BUNDLE_PART);
	span_skip(&head, UTF8_BOM);
	head = span_after(head, span_leading(head, is_space));
	if (!span_starts(head, SPAN("<")))
		return GUESS(MATCH_NO);
	if (!span_find(head, SPAN("<trace-query-result")))
		return span_find(head, SPAN("<trace-toc")) ? REFUSE(CONTENTS) : GUESS(MATCH_NO);
	if ((schema = span_find(head, SPAN("<schema name="))) && span_end(head) - schema > 32 &&
	    !span_find((struct span){ schema, 32 }, SPAN("time-profile")) &&
	    !span_find((struct span){ schema, 32 }, SPAN("\"cpu-profile")))
		return REFUSE(OTHER_TABLE);
	return GUESS(MATCH_SURE);
}

const struct probe xctrace_probe = { test_xctrace,
	                             "this is an export of xctrace; read it with xctrace2folded" };
