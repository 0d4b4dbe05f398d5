#include "formats/folded/line.h"

#include "read/probe.h"

bool folded_take_number(struct span *text, weight *value)
{
	/* No number is this long, and the limit saves a walk back over a whole stack. */
	struct span field = span_last_word(span_after(*text, text->size - MIN(text->size, KIB)));

	if (field.size == KIB || !weight_parse(field, value))
		return false;
	*text = span_trim_end(span_between(text->data, field.data));
	return true;
}

static bool is_in_grouped_number(char c)
{
	return is_digit(c) || c == ',' || c == '.' || c == '\'' || c == '_' || c == '-';
}

/* Time, whether the thread was idle, and memory, as in `120,0,4096`. */
static bool is_austin_metrics(struct span field)
{
	struct span time = span_take_until(&field, ','), idle = span_take_until(&field, ',');

	span_skip(&field, SPAN("-"));
	return span_all(time, is_digit) && idle.size == 1 && is_digit(idle.data[0]) &&
	       span_all(field, is_digit);
}

static void explain_line(struct span text, struct error *error)
{
	struct span field = span_last_word(text), rest = text;

	if (span_has(text, '\0'))
		error_format(error, "this is binary data or UTF-16, not folded text");
	else if (span_has(text, '\r'))
		error_format(error, LONE_CR_ADVICE);
	else if (span_all(span_take_word(&rest), is_digit) && span_has(rest, ';'))
		error_format(
			error,
			"the weight comes first, as perf report -g folded prints it; use perf script | perf2folded");
	else if (is_austin_metrics(field))
		error_format(
			error,
			"'%s' is several metrics, as austin --full prints them; record without --full, or keep the first with sed 's/,[-0-9]*,[-0-9]*$//'",
			EXCERPT(field));
	else if (span_all(field, is_in_grouped_number) && is_digit(span_last(field)))
		error_format(
			error,
			"the weight '%s' is not a plain number; use . for decimals, and no comma or other separator",
			EXCERPT(field));
	else
		error_format(
			error,
			"no weight at the end of '%s'; write 'frame;frame WEIGHT', or '# ' before a comment",
			EXCERPT(text));
}

/*
 * What follows the `#` of a unit line is the unit, and a zero for each column:
 *
 *     # cpu/nanoseconds 0
 *     # samples/count 0 0
 */
static enum folded_line_kind parse_comment(struct span text, struct folded_line *line)
{
	struct unit unit;

	line->stack = span_take_word(&text);
	for (line->value = 0; text.size; line->value++)
		if (!span_equal(span_take_word(&text), SPAN("0")))
			return FOLDED_NOTHING;
	return (line->value == 1 || line->value == 2) && unit_parse(line->stack, &unit)
	               ? FOLDED_UNIT
	               : FOLDED_NOTHING;
}

enum folded_line_kind folded_parse_line(struct span text, struct folded_line *line,
                                        struct error *error)
{
	text = span_trim(text);
	/* Files joined by cat have their marks in the middle. */
	while (UNLIKELY(span_skip(&text, UTF8_BOM)))
		text = span_trim_start(text);
	if (!text.size)
		return FOLDED_NOTHING;
	line->stack = text;
	if (text.data[0] == '#' && (text.size == 1 || is_blank(text.data[1]))) {
		if (!span_has(text, '\r'))
			return parse_comment(span_after(text, 1), line);
	} else if (folded_take_number(&line->stack, &line->value)) {
		/* heaptrack ends every stack so. */
		while (UNLIKELY(span_chop(&line->stack, SPAN(";"))))
			line->stack = span_trim_end(line->stack);
		return FOLDED_STACK;
	}
	explain_line(text, error);
	return FOLDED_BAD;
}

bool folded_has_two_columns(struct span stack)
{
	weight before;

	return folded_take_number(&stack, &before) && stack.size && weight_fits(before);
}

void folded_add_unit_line(struct buffer *out, const struct unit *unit, bool is_diff,
                          struct span first_stack)
{
	const weight zero = 0;

	/* Plain counts need it only where they would look like a diff, or like a failed command. */
	if (!unit_is_known(unit) && !is_diff && first_stack.size &&
	    !folded_has_two_columns(first_stack))
		return;
	buffer_printf(out, "# %s", UNIT_TEXT(unit));
	folded_end_line(out, is_diff ? &zero : NULL, 0);
}
