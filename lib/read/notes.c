#include "read/notes.h"

#include "base/error.h"
#include "base/sort.h"

#define MOST_LISTED 30

struct note *notes_get(struct notes *notes, struct span what)
{
	uint32_t id = interner_add(&notes->keys, what);

	if (id == notes->list.count)
		ARRAY_PUSH(notes->list, (struct note){ .what = interner_get(&notes->keys, id),
		                                       .first.file = SIZE_MAX });
	return &notes->list.items[id];
}

void note_add(struct note *note, uint64_t count, struct position position, struct span detail)
{
	if (__builtin_add_overflow(note->count, count, &note->count))
		note->count = UINT64_MAX;
	if (position_precedes(position, note->first)) {
		note->first = position;
		buffer_set(&note->detail, detail);
	}
}

void notes_absorb(struct notes *notes, struct notes *other)
{
	for (size_t i = 0; i < other->list.count; i++) {
		const struct note *part = &other->list.items[i];
		struct note *sum = notes_get(notes, part->what);

		note_add(sum, part->count, part->first, buffer_span(&part->detail));
	}
	notes_release(other);
}

static int compare_notes(const void *first, const void *second)
{
	const struct note *a = first, *b = second;
	int order = position_precedes(b->first, a->first) - position_precedes(a->first, b->first);

	return order ? order : span_compare(a->what, b->what);
}

void notes_sort(struct notes *notes)
{
	ARRAY_SORT(notes->list, compare_notes);
}

void notes_release(struct notes *notes)
{
	for (size_t i = 0; i < notes->list.count; i++)
		buffer_release(&notes->list.items[i].detail);
	ARRAY_RELEASE(notes->list);
	interner_release(&notes->keys);
}

void add_sorted_list(struct buffer *out, const char *intro, const struct interner *names)
{
	uint32_t count = interner_count(names);
	uint32_t *order = sort_spans(names->strings.items, count, 1);

	for (uint32_t i = 0; i < MIN(count, MOST_LISTED); i++)
		buffer_printf(out, "%s%s", i ? ", " : intro,
		              EXCERPT(interner_get(names, order[i])));
	if (count > MOST_LISTED)
		buffer_printf(out, " and %u more", count - MOST_LISTED);
	free(order);
}
