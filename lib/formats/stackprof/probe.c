#include "formats/stackprof/marshal.h"
#include "formats/table.h"

/*
 * Ruby's Marshal, or JSON that starts like this, though metadata may come first:
 *
 *     {"version":1.2,"mode":"wall","interval":1000,
 */
static struct guess test_stackprof(struct span head)
{
	static const char *const other_keys[] = { "version",
		                                  "interval",
		                                  "metadata",
		                                  "frames",
		                                  "gc_samples",
		                                  "missed_samples",
		                                  "raw_lines",
		                                  "raw_sample_timestamps",
		                                  "raw_timestamp_deltas" };

	if (span_starts(head, MARSHAL_MAGIC))
		return GUESS(MATCH_SURE);
	if (!probe_is_json_object(head))
		return GUESS(MATCH_NO);
	if (probe_has_json_key(head, "mode") || probe_has_json_key(head, "raw"))
		return GUESS(MATCH_SURE);
	for (size_t i = 0; i < LENGTH(other_keys); i++)
		if (probe_has_json_key(head, other_keys[i]))
			return GUESS(MATCH_MAYBE);
	return GUESS(MATCH_NO);
}

const struct probe stackprof_probe = {
	test_stackprof, "this looks like a stackprof dump; read it with stackprof-clean"
};
