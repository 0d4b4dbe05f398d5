#include "formats/table.h"

/* A trace is an object, whose metadata may fill the head, or a bare array of events. */
static struct guess test_trace(struct span head)
{
	bool is_array;

	span_skip(&head, UTF8_BOM);
	head = span_after(head, span_leading(head, is_space));
	is_array = span_skip(&head, SPAN("["));
	if (!probe_is_json_object(head))
		return GUESS(MATCH_NO);
	if (is_array)
		return GUESS(probe_has_json_keys(head, "ph", "pid") ||
		                             probe_has_json_keys(head, "ph", "ts")
		                     ? MATCH_SURE
		                     : MATCH_NO);
	return GUESS(probe_has_json_key(head, "traceEvents") ||
	                             probe_has_json_keys(head, "source", "dataOrigin") ||
	                             probe_has_json_keys(head, "schemaVersion", "deviceProperties")
	                     ? MATCH_SURE
	                     : MATCH_NO);
}

const struct probe trace_probe = {
	test_trace, "this is a trace in Trace Event JSON; read it with trace2folded"
};
