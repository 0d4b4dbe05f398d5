#include "formats/stackprof/marshal.h"
#include "formats/table.h"

/*
 * Ruby's Marshal, or JSON that starts like this, though metadata may come first:
 *
 *     {"version":1.2,"mode":"wall","interval":1000,
 */
static struct guess test_stackprof(struct span head)
{
	if (span_starts(head, MARSHAL_MAGIC))
		return GUESS(MATCH_SURE);
	if (!probe_is_json_object(head))
		return GUESS(MATCH_NO);
	return GUESS(probe_has_json_key(head, "mode") || probe_has_json_key(head, "raw")
	                     ? MATCH_SURE
	                     : MATCH_MAYBE);
}

const struct probe stackprof_probe = {
	test_stackprof, "this looks like a stackprof dump; read it with stackprof-clean"
};
