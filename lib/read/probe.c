#include "read/probe.h"

#include "base/weight.h"

struct span probe_whole_lines(struct span head)
{
	const char *newline = span_find_last(head, '\n');

	if (head.size == INPUT_HEAD)
		head = span_between(head.data, newline ? newline + 1 : head.data);
	span_skip(&head, UTF8_BOM);
	return head;
}

bool probe_ends_in_weight(struct span line)
{
	weight value;

	return weight_parse(span_last_word(line), &value);
}

bool probe_is_stack(struct span line)
{
	return span_has(line, ';') && !is_blank(line.data[0]) && probe_ends_in_weight(line);
}

/* A line that starts with `@` could be bpftrace's. */
static bool is_plainly_folded(struct span line)
{
	return probe_is_stack(line) && line.data[0] != '@';
}

bool probe_could_be_folded(struct span head)
{
	int balance = 0;

	for (struct span lines = probe_whole_lines(head); lines.size;) {
		struct span line = span_trim_end(span_take_line(&lines));

		if (!line.size || line.data[0] == '#')
			continue;
		if (!probe_ends_in_weight(line))
			balance--;
		else if (is_plainly_folded(line))
			return true;
		else
			balance++;
	}
	return balance >= 0;
}

bool probe_take_sign(struct span *lines, struct span *line)
{
	while (lines->size) {
		*line = span_trim_end(span_take_line(lines));
		if (!line->size || line->data[0] == '#')
			continue;
		if (!probe_ends_in_weight(*line))
			return true;
		if (is_plainly_folded(*line))
			break;
	}
	return false;
}

static struct span after_spaces(struct span text)
{
	return span_after(text, span_leading(text, is_space));
}

bool probe_is_json_object(struct span head)
{
	span_skip(&head, UTF8_BOM);
	head = after_spaces(head);
	if (!span_skip(&head, SPAN("{")))
		return false;
	head = after_spaces(head);
	if (!span_skip(&head, SPAN("\"")))
		return false;
	span_take_until(&head, '"');
	return span_starts(after_spaces(head), SPAN(":"));
}

bool probe_has_json_key(struct span head, const char *name)
{
	struct span key = span_of(name), rest = head;

	for (const char *at; (at = span_find(rest, key));) {
		rest = span_between(at + key.size, span_end(head));
		if (at > head.data && at[-1] == '"' && span_skip(&rest, SPAN("\"")) &&
		    span_starts(after_spaces(rest), SPAN(":")))
			return true;
	}
	return false;
}
