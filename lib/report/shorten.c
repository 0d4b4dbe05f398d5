#include "report/shorten.h"

#include "base/text.h"
#include "profile/brackets.h"

/* Lists nested deeper than this are the first thing to go. */
#define DEEPEST_KEPT 3
/* In less room than this, the end of a word would only make its start harder to read. */
#define BOTH_ENDS_COLUMNS 16

/* What ends a module, package, namespace or class. */
static bool is_separator(char c)
{
	return c == ':' || c == '.' || c == '/' || c == '`' || c == '#';
}

/*
 * Appends `name` with an ellipsis for each argument list inside `kept` or more brackets. A bracket
 * that follows no name is part of the name itself, and stays:
 *
 *	net/http.(*conn).serve
 *	<Vec<T> as Drop>::drop
 */
static void add_without_lists(struct buffer *out, struct span name, long kept)
{
	char previous = '\0';

	for (long level = 0; name.size;) {
		struct span list = name, token = name_take_token(&name);
		int nesting = token_nesting(token);
		bool follows_name =
			is_in_identifier(previous) || (previous && strchr(">)]<=", previous));

		buffer_add(out, token);
		if (nesting > 0 && follows_name && level >= kept) {
			/* A list that never ends goes too. */
			struct span inside = span_between(
				name.data, name_take_list(&list) ? list.data - 1 : span_end(name));

			buffer_add(out, inside.size > 1 ? TEXT_ELLIPSIS : inside);
			name = span_after(name, inside.size);
		}
		level = MAX(level + nesting, 0);
		previous = name.data[-1];
	}
}

/* What follows the last module, package, namespace or class. A path after the name is none. */
static struct span own_name(struct span name)
{
	struct span own = name;

	for (long level = 0; name.size;) {
		char c = name.data[0];

		if (span_starts(name, SPAN(":/")) || span_starts(name, SPAN(" /")))
			break;
		level += token_nesting(name_take_token(&name));
		if (level <= 0 && is_separator(c) && name.size && is_in_identifier(name.data[0]) &&
		    !is_digit(name.data[0]))
			own = name;
	}
	return own;
}

static void add_without_middle(struct buffer *out, struct span text, size_t columns)
{
	size_t end_columns = columns < BOTH_ENDS_COLUMNS ? 0 : columns / 3;

	buffer_add(out, text_head(text, columns - 1 - end_columns));
	buffer_add(out, TEXT_ELLIPSIS);
	buffer_add(out, text_tail(text, end_columns));
}

/* For a name that is too long even without its lists. */
static void add_without_qualifiers(struct buffer *out, struct span name, size_t columns)
{
	struct span own = own_name(name), end = text_tail(name, columns - 1);
	bool is_cut_twice = own.size < name.size && columns > 2;

	if (end.size >= own.size) {
		buffer_add(out, TEXT_ELLIPSIS);
		buffer_add(out, span_after(end, span_leading(end, is_separator)));
		return;
	}
	if (is_cut_twice)
		buffer_add(out, TEXT_ELLIPSIS);
	add_without_middle(out, own, columns - is_cut_twice);
}

static bool fits(struct span text, size_t columns)
{
	return text.size <= columns || text_head(text, columns).size == text.size;
}

void shorten_name(struct buffer *out, struct span name, size_t columns)
{
	struct buffer bare = { 0 };
	struct span shown = name;

	for (long kept = DEEPEST_KEPT; kept >= 0 && !fits(shown, columns); kept--) {
		bare.size = 0;
		add_without_lists(&bare, name, kept);
		shown = buffer_span(&bare);
	}
	if (fits(shown, columns))
		buffer_add(out, shown);
	else if (columns)
		add_without_qualifiers(out, shown, columns);
	buffer_release(&bare);
}

/* Names that came out alike, in byte order, and where to put the next try. */
struct lookalikes {
	struct short_name **names;
	size_t count;
	struct arena *arena;
	struct buffer text;
};

static void set_shown(struct lookalikes *group, struct short_name *name)
{
	name->shown = arena_copy(group->arena, buffer_span(&group->text));
	group->text.size = 0;
}

static size_t common_prefix(struct span a, struct span b)
{
	size_t size = 0;

	while (size < MIN(a.size, b.size) && a.data[size] == b.data[size])
		size++;
	return size;
}

/* Appends the short form in half of the room, then the name from the word at `difference`. */
static void add_with_difference(struct buffer *out, const struct short_name *name,
                                size_t difference)
{
	size_t start = out->size, room;
	struct span same = span_head(name->name, difference), rest, shown;

	shorten_name(out, name->name, name->columns / 2);
	buffer_add_char(out, ' ');
	buffer_add(out, TEXT_ELLIPSIS);
	room = name->columns - text_width(span_after(buffer_span(out), start));
	same = text_tail(span_after(same, same.size - span_trailing(same, is_in_identifier)),
	                 room / 2);
	rest = span_between(same.data, span_end(name->name));
	shown = text_fit(rest, room);
	buffer_add(out, shown);
	if (shown.size < rest.size)
		buffer_add(out, TEXT_ELLIPSIS);
}

static bool is_cut(const struct short_name *name)
{
	return name->shown.data != name->name.data;
}

/* Shows where each name differs from the one that is most like it. */
static void show_differences(struct lookalikes *group)
{
	for (size_t first = 0, end, before = 0; first < group->count; first = end) {
		struct span name = group->names[first]->name;
		size_t after;

		for (end = first; end < group->count && span_equal(group->names[end]->name, name);)
			end++;
		after = end < group->count ? common_prefix(name, group->names[end]->name) : 0;
		for (size_t i = first; i < end && is_cut(group->names[i]); i++) {
			add_with_difference(&group->text, group->names[i], MAX(before, after));
			set_shown(group, group->names[i]);
		}
		before = after;
	}
}

/* The last resort, for names that differ in more places than there is room for. */
static void add_numbers(struct lookalikes *group, size_t *number)
{
	for (size_t i = 0; i < group->count; i++) {
		struct short_name *name = group->names[i];
		struct buffer suffix = { 0 };

		*number += !i || !span_equal(name->name, group->names[i - 1]->name);
		if (!is_cut(name))
			continue;
		buffer_printf(&suffix, " #%zu", *number);
		shorten_name(&group->text, name->name, name->columns - suffix.size);
		buffer_add(&group->text, buffer_span(&suffix));
		buffer_release(&suffix);
		set_shown(group, name);
	}
}

static int compare_shown(const void *first, const void *second)
{
	const struct short_name *a = *(struct short_name *const *)first;
	const struct short_name *b = *(struct short_name *const *)second;
	int order = span_compare(a->shown, b->shown);

	return order ? order : span_compare(a->name, b->name);
}

/* Moves `group` on to the next run of different names that look the same, if there is one. */
static bool next_lookalikes(struct lookalikes *group, struct short_name **end)
{
	for (;;) {
		struct short_name **names = group->names += group->count;

		for (group->count = 0; names + group->count < end &&
		                       span_equal(names[group->count]->shown, names[0]->shown);)
			group->count++;
		if (!group->count || !span_equal(names[0]->name, names[group->count - 1]->name))
			return group->count != 0;
	}
}

void shorten_names(struct short_name *names, size_t count, struct arena *arena)
{
	struct short_name **sorted = memory_alloc(count + 1, sizeof(struct short_name *));
	struct lookalikes group = { .arena = arena };
	size_t number = 0;

	for (size_t i = 0; i < count; i++) {
		sorted[i] = &names[i];
		names[i].shown = names[i].name;
		if (!fits(names[i].name, names[i].columns)) {
			shorten_name(&group.text, names[i].name, names[i].columns);
			set_shown(&group, &names[i]);
		}
	}
	for (int attempt = 0; attempt < 2; attempt++) {
		memory_sort(sorted, count, sizeof(struct short_name *), compare_shown);
		for (group.names = sorted; next_lookalikes(&group, sorted + count);) {
			if (attempt)
				add_numbers(&group, &number);
			else
				show_differences(&group);
		}
	}
	buffer_release(&group.text);
	free(sorted);
}
