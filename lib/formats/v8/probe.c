#include "formats/table.h"

#define RECORD                                                                                     \
	"record one with node --cpu-prof, or save the result of the inspector's Profiler.stop"
#define TRACE "this is a Chrome trace (trace-event JSON), not a .cpuprofile; " RECORD
#define SPEEDSCOPE                                                                                 \
	"this is a speedscope file; give the profile that it was made from, or record folded text (py-spy --format raw, rbspy --format collapsed)"
#define SNAPSHOT                                                                                   \
	"this is a V8 heap snapshot, which has no stacks; record a .heapprofile with node --heap-prof"
#define TICK_LOG "this is the log of node --prof, not a .cpuprofile; " RECORD

static bool has_keys(struct span head, const char *one, const char *other)
{
	return probe_has_json_key(head, one) && probe_has_json_key(head, other);
}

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

/* A trace may be a bare array of events. */
static bool is_event_array(struct span head)
{
	span_skip(&head, UTF8_BOM);
	head = span_after(head, span_leading(head, is_space));
	return span_skip(&head, SPAN("[")) && probe_is_json_object(head) &&
	       has_keys(head, "ph", "pid");
}

/*
 *     {"nodes":[{"id":1,"callFrame":{"functionName":"(root)",
 *     {"head":{"callFrame":{"functionName":"(root)",
 */
static struct guess test_v8(struct span head)
{
	if (span_starts(head, SPAN("v8-version,")))
		return REFUSE(TICK_LOG);
	if (!probe_is_json_object(head))
		return is_event_array(head) ? REFUSE(TRACE) : GUESS(MATCH_NO);
	if (probe_has_json_key(head, "traceEvents") || has_keys(head, "source", "dataOrigin"))
		return REFUSE(TRACE);
	if (span_find(head, SPAN("speedscope.app/file-format")) ||
	    has_keys(head, "shared", "frames") || has_keys(head, "profiles", "startValue"))
		return REFUSE(SPEEDSCOPE);
	if (has_keys(head, "snapshot", "node_fields"))
		return REFUSE(SNAPSHOT);
	return GUESS(starts_like_profile(head) || probe_has_json_key(head, "functionName")
	                     ? MATCH_SURE
	                     : MATCH_NO);
}

const struct probe v8_probe = { test_v8, "this is a V8 profile; read it with cpuprofile2folded" };
