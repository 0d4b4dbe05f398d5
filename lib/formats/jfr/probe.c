#include "formats/jfr/jfr.h"

#define OLD                                                                                        \
	"this is the JFR format 0.9 of Oracle's JDK 7 and 8; record with OpenJDK 8u262 or later, or with async-profiler"

static struct guess test_jfr(struct span head)
{
	if (!span_skip(&head, JFR_MAGIC))
		return GUESS(MATCH_NO);
	return span_starts(head, SPAN("\0\0\0\x09")) ? REFUSE(OLD) : GUESS(MATCH_SURE);
}

const struct probe jfr_probe = { test_jfr,
	                         "this is a Java Flight Recorder file; read it with jfr2folded" };
