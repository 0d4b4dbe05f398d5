#include "formats/table.h"

/* The schema may come last, behind many samples. */
static struct guess test_speedscope(struct span head)
{
	if (!probe_is_json_object(head))
		return GUESS(MATCH_NO);
	return GUESS(span_find(head, SPAN("speedscope.app")) ||
	                             probe_has_json_keys(head, "shared", "frames") ||
	                             probe_has_json_keys(head, "profiles", "startValue") ||
	                             probe_has_json_keys(head, "profiles", "unit")
	                     ? MATCH_SURE
	                     : MATCH_NO);
}

const struct probe speedscope_probe = {
	test_speedscope, "this is a speedscope file; read it with speedscope2folded"
};
