#include "formats/bpftrace/keys.h"

/* Takes the `.name =` of a field. */
static bool skip_field_name(struct span *key)
{
	struct span rest = *key;

	if (!span_skip(&rest, SPAN(".")))
		return false;
	rest = span_after(rest, span_leading(rest, is_in_map_name));
	if (!span_skip(&rest, SPAN(" =")))
		return false;
	*key = span_trim_start(rest);
	return true;
}

/*
 * Each field of a struct or a record is a key of its own:
 *
 *     @[{ .who = nginx, .peer = { .port = 80 } }]: 3
 */
static struct span field_value(struct span key, size_t *braces)
{
	if (*braces)
		skip_field_name(&key);
	for (struct span rest = key; span_skip(&rest, SPAN("{ ")) && skip_field_name(&rest);
	     key = rest)
		++*braces;
	for (; *braces && span_chop(&key, SPAN("}")); --*braces)
		key = span_trim_end(key);
	return key;
}

/* The length of the first key. It ends at ", ", but not inside a tuple's parentheses. */
static size_t key_size(struct span text, const char *last_close)
{
	size_t size = span_leading(text, is_blank), open = 0;
	bool is_tuple = last_close && text.data + size < last_close && text.data[size] == '(';

	for (; size < text.size; size++) {
		char c = text.data[size];

		if (c == ',' && !open && (size + 1 == text.size || text.data[size + 1] == ' '))
			break;
		open += is_tuple && c == '(';
		if (c == ')' && open)
			is_tuple = --open > 0;
	}
	return size;
}

void bpftrace_add_keys(struct spans *keys, struct span text, size_t *braces)
{
	const char *last_close = span_find_last(text, ')');

	while (text.size) {
		size_t size = key_size(text, last_close);
		struct span key = field_value(span_trim(span_head(text, size)), braces);

		/* An empty key is an empty stack, or the place of one that has its own lines. */
		if (key.size)
			ARRAY_PUSH(*keys, key);
		text = span_after(text, size + 1);
	}
}
