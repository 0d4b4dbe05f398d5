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

static bool parse_rule(struct signatures *signatures, struct span line, struct error *error)
{
	struct span rest = line, kind = take_field(&rest);
	bool is_default = span_equal(kind, SPAN("default"));
	struct span subject = is_default ? kind : take_field(&rest);
	struct signature_rule rule = { .prefix = subject, .value = take_field(&rest) };
	bool is_whole = rule.value.size && !take_field(&rest).size;

	if (span_has(line, '\r'))
		return FAIL(error, LONE_CR_ADVICE);
	if (is_whole && is_default && signatures->fallback.size)
		return FAIL(error, "a second default rule; keep one");
	if (is_whole && is_default)
		signatures->fallback = rule.value;
	else if (is_whole && span_equal(kind, SPAN("prefix")))
		ARRAY_PUSH(signatures->by_prefix, rule);
	else if (is_whole && span_equal(kind, SPAN("depth")) && span_to_u64(subject, &rule.depth))
		ARRAY_PUSH(signatures->by_depth, rule);
	else
		return FAIL(
			error,
			"'%s' is no rule; write 'depth N VALUE', 'prefix TEXT VALUE' or 'default VALUE', with tabs between the fields",
			EXCERPT(line));
	return true;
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
	return true;
}

const struct signature_rule *signatures_for_depth(const struct signatures *signatures, size_t depth)
{
	for (size_t i = 0; i < signatures->by_depth.count; i++)
		if (depth >= signatures->by_depth.items[i].depth)
			return &signatures->by_depth.items[i];
	return NULL;
}

const struct signature_rule *signatures_for_function(const struct signatures *signatures,
                                                     struct span function)
{
	for (size_t i = 0; i < signatures->by_prefix.count; i++)
		if (span_starts(function, signatures->by_prefix.items[i].prefix))
			return &signatures->by_prefix.items[i];
	return NULL;
}

void signatures_release(struct signatures *signatures)
{
	ARRAY_RELEASE(signatures->by_depth);
	ARRAY_RELEASE(signatures->by_prefix);
}
