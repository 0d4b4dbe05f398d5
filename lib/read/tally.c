#include "read/tally.h"

struct tally *tallies_get(struct tallies *tallies, struct span what)
{
	uint32_t id = interner_add(&tallies->keys, what);

	if (id == tallies->list.count)
		ARRAY_PUSH(tallies->list, (struct tally){ .what = interner_get(&tallies->keys, id),
		                                          .first.file = SIZE_MAX });
	return &tallies->list.items[id];
}

void tally_add(struct tally *tally, uint64_t count, struct position position, struct span detail)
{
	if (__builtin_add_overflow(tally->count, count, &tally->count))
		tally->count = UINT64_MAX;
	if (position_precedes(position, tally->first)) {
		tally->first = position;
		buffer_set(&tally->detail, detail);
	}
}

void tallies_absorb(struct tallies *tallies, struct tallies *other)
{
	for (size_t i = 0; i < other->list.count; i++) {
		const struct tally *part = &other->list.items[i];
		struct tally *sum = tallies_get(tallies, part->what);

		tally_add(sum, part->count, part->first, buffer_span(&part->detail));
	}
	tallies_release(other);
}

static int compare_tallies(const void *first, const void *second)
{
	const struct tally *a = first, *b = second;
	int order = position_precedes(b->first, a->first) - position_precedes(a->first, b->first);

	return order ? order : span_compare(a->what, b->what);
}

void tallies_sort(struct tallies *tallies)
{
	ARRAY_SORT(tallies->list, compare_tallies);
}

void tallies_release(struct tallies *tallies)
{
	for (size_t i = 0; i < tallies->list.count; i++)
		buffer_release(&tallies->list.items[i].detail);
	ARRAY_RELEASE(tallies->list);
	interner_release(&tallies->keys);
}
