#include "formats/pprof/signatures.h"

#include "read/probe.h"

/* Takes the next field. Columns may be lined up with several tabs. */
static struct span take_field(struct span *line)
{
	struct span field;

	do
		field = span_trim(span_take_until(line, '\t'));
	while (!field.size && line->size);
	return field;
}

static uint32_t add_value(struct signatures *signatures, struct span value)
{
	return interner_add(&signatures->values, value) + 1;
}

/* A rule can apply only if every earlier one needs a deeper stack. */
static void add_depth_rule(struct signatures *signatures, uint64_t depth, struct span value)
{
	if (!signatures->by_depth.count || depth < ARRAY_LAST(signatures->by_depth).depth)
		ARRAY_PUSH(signatures->by_depth,
		           (struct depth_rule){ depth, add_value(signatures, value) });
}

/*
 *     depth   100             Overflow
 *     prefix  base::Timer::   Timer
 *     default unknown
 */
static bool parse_rule(struct signatures *signatures, struct span line, struct error *error)
{
	struct span rest = line, kind = take_field(&rest);
	bool is_default = span_equal(kind, SPAN("default"));
	struct span subject = is_default ? kind : take_field(&rest), value = take_field(&rest);
	bool is_whole = value.size && !take_field(&rest).size;
	uint64_t depth;

	if (span_has(line, '\r'))
		return FAIL(error, LONE_CR_ADVICE);
	if (is_whole && is_default && signatures->fallback)
		return FAIL(error, "a second default rule; keep one");
	if (is_whole && is_default)
		signatures->fallback = add_value(signatures, value);
	else if (is_whole && span_equal(kind, SPAN("prefix")))
		ARRAY_PUSH(signatures->by_prefix,
		           (struct prefix_rule){ subject, add_value(signatures, value),
		                                 (uint32_t)signatures->by_prefix.count, NO_ID });
	else if (is_whole && span_equal(kind, SPAN("depth")) && span_to_u64(subject, &depth))
		add_depth_rule(signatures, depth, value);
	else
		return FAIL(
			error,
			"'%s' is no rule; write 'depth N VALUE', 'prefix TEXT VALUE' or 'default VALUE', with tabs between the fields",
			EXCERPT(line));
	return true;
}

static int compare_rules(const void *first, const void *second)
{
	const struct prefix_rule *a = first, *b = second;

	return span_compare(a->prefix, b->prefix);
}

/*
 * The rule with the longest prefix of `text`, or NO_ID. Any such prefix also starts the `last`
 * rule that does not sort after `text`, so it is enough to follow that rule's shorter ones.
 */
static uint32_t longest_prefix(const struct prefix_rule *rules, uint32_t last, struct span text)
{
	size_t common = 0;

	while (last != NO_ID && common < MIN(text.size, rules[last].prefix.size) &&
	       text.data[common] == rules[last].prefix.data[common])
		common++;
	while (last != NO_ID && rules[last].prefix.size > common)
		last = rules[last].shorter;
	return last;
}

/* Sorts the rules. One that comes after a shorter prefix in the file takes that one's value. */
static void index_prefixes(struct signatures *signatures)
{
	struct prefix_rule *rules = signatures->by_prefix.items;

	ARRAY_SORT(signatures->by_prefix, compare_rules);
	for (uint32_t i = 0; i < signatures->by_prefix.count; i++) {
		uint32_t shorter = rules[i].shorter = longest_prefix(rules, i - 1, rules[i].prefix);

		if (shorter != NO_ID && rules[shorter].order < rules[i].order) {
			rules[i].order = rules[shorter].order;
			rules[i].value = rules[shorter].value;
		}
		if (shorter != NO_ID && rules[shorter].prefix.size == rules[i].prefix.size)
			rules[i].shorter = rules[shorter].shorter;
	}
}

bool signatures_parse(struct signatures *signatures, struct span text, const char *file,
                      struct error *error)
{
	struct span rest = text;

	span_skip(&rest, UTF8_BOM);
	for (size_t number = 1; rest.size; number++) {
		struct span line = span_trim(span_take_line(&rest));

		if (line.size && (line.data[0] != '#' || span_has(line, '\r')) &&
		    !parse_rule(signatures, line, error)) {
			struct guess guess;

			if (probe_identify(span_head(text, INPUT_HEAD), &guess) && guess.refusal)
				error_format(error, "%s", guess.refusal);
			return FAIL_IN(error, "%s:%zu", file, number);
		}
	}
	index_prefixes(signatures);
	return true;
}

uint32_t signatures_for_depth(const struct signatures *signatures, size_t depth)
{
	size_t low = 0, high = signatures->by_depth.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (signatures->by_depth.items[middle].depth > depth)
			low = middle + 1;
		else
			high = middle;
	}
	return low < signatures->by_depth.count ? signatures->by_depth.items[low].value : 0;
}

uint32_t signatures_for_function(const struct signatures *signatures, struct span function)
{
	const struct prefix_rule *rules = signatures->by_prefix.items;
	uint32_t low = 0, high = (uint32_t)signatures->by_prefix.count, rule;

	while (low < high) {
		uint32_t middle = low + (high - low) / 2;

		if (span_compare(rules[middle].prefix, function) <= 0)
			low = middle + 1;
		else
			high = middle;
	}
	rule = longest_prefix(rules, low - 1, function);
	return rule == NO_ID ? 0 : rules[rule].value;
}

void signatures_release(struct signatures *signatures)
{
	interner_release(&signatures->values);
	ARRAY_RELEASE(signatures->by_depth);
	ARRAY_RELEASE(signatures->by_prefix);
}
