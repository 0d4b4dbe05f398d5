#include "formats/table.h"

#define RECORD                                                                                     \
	"record one with node --cpu-prof, or save the result of the inspector's Profiler.stop"
#define SNAPSHOT                                                                                   \
	"this is a V8 heap snapshot, which has no stacks; record a .heapprofile with node --heap-prof"
#define TICK_LOG "this is the log of node --prof, not a .cpuprofile; " RECORD

/* `head` starts an object. Samples that come first can hide every other key. */
static bool starts_like_profile(struct span head)
{
	static const char *const keys[] = { "nodes", "head", "startTime", "endTime", "timeDeltas" };
	struct span key;

	span_take_until(&head, '"');
	key = span_take_until(&head, '"');
	for (size_t i = 0; i < LENGTH(keys); i++)
		if (span_equal(key, span_of(keys[i])))
			return true;
	span_take_until(&head, ':');
	return span_equal(key, SPAN("samples")) &&
	       span_starts(span_after(head, span_leading(head, is_space)), SPAN("["));
}

/*
 *     {"nodes":[{"id":1,"callFrame":{"functionName":"(root)",
 *     {"head":{"callFrame":{"functionName":"(root)",
 */
static struct guess test_v8(struct span head)
{
	if (span_starts(head, SPAN("v8-version,")))
		return REFUSE(TICK_LOG);
	/* A trace may hold V8's profiles. */
	if (!probe_is_json_object(head) || probe_has_json_key(head, "traceEvents"))
		return GUESS(MATCH_NO);
	if (probe_has_json_keys(head, "snapshot", "node_fields"))
		return REFUSE(SNAPSHOT);
	return GUESS(starts_like_profile(head) || probe_has_json_key(head, "functionName")
	                     ? MATCH_SURE
	                     : MATCH_NO);
}

const struct probe v8_probe = { test_v8, "this is a V8 profile; read it with cpuprofile2folded" };
