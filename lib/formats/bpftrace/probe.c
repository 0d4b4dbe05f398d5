#include "formats/bpftrace/keys.h"
#include "formats/table.h"

/*
 * Each line of `bpftrace -f json` is such an object:
 *
 *     {"type": "attached_probes", "data": {"probes": 1}}
 */
static bool is_json(struct span line)
{
	static const char *const types[] = { "attached_probes", "map",     "hist",
		                             "stats",           "tseries", "printf",
		                             "value",           "time",    "lost_events" };
	struct span type;

	if (!span_skip(&line, SPAN("{\"type\":")))
		return false;
	span_take_until(&line, '"');
	type = span_take_until(&line, '"');
	for (size_t i = 0; i < LENGTH(types); i++)
		if (span_equal(type, span_of(types[i])))
			return true;
	return false;
}

/*
 * The greeting, or the start of a record:
 *
 *     Attaching 1 probe...
 *     @[
 *     @reads[bash]: 42
 */
static bool is_sign(struct span line)
{
	struct span map, rest;

	span_skip(&line, SPAN("^C"));
	map = bpftrace_map_name(line);
	rest = span_after(line, map.size);
	if (!probe_ends_in_weight(line))
		return map.size ||
		       (span_starts(line, SPAN("Attach")) && span_find(line, SPAN(" probe")));
	return map.size && (span_starts(rest, SPAN(": ")) || span_find(rest, SPAN("]: ")));
}

static struct guess test_bpftrace(struct span head)
{
	span_skip(&head, UTF8_BOM);
	while (head.size) {
		struct span line = span_trim_end(span_take_line(&head));

		if (is_json(line))
			return REFUSE(
				"this is bpftrace's JSON output; run it without -f json, and read that with bpftrace2folded");
		/* Text with lone CRs is one line here, and gets advice of its own. */
		if (is_sign(line) && !span_has(line, '\r'))
			return GUESS(MATCH_SURE);
		if (probe_is_stack(line))
			break;
	}
	return GUESS(MATCH_NO);
}

const struct probe bpftrace_probe = {
	test_bpftrace, "this looks like bpftrace output; read it with bpftrace2folded"
};
