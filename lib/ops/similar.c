#include "ops/similar.h"

#include "base/text.h"

#define ROUNDING_SLACK 1e-12

/* A key that is compared, and its part in each profile. */
struct pair {
	const struct shares *owner;
	uint32_t key;
	double base, other;
	bool is_new;
};

struct pairs {
	struct pair *items;
	size_t count, capacity;
};

static struct pairs pair_up(const struct shares *base, const struct shares *other)
{
	bool *paired = memory_zeroed(other->list.count, sizeof *paired);
	uint32_t *twins = shares_match(base, other);
	struct pairs pairs = { 0 };

	for (uint32_t key = 0; key < base->list.count; key++) {
		uint32_t twin = twins[key];

		if (base->list.items[key].is_ignored)
			continue;
		ARRAY_PUSH(pairs, (struct pair){ base, key, base->list.items[key].part,
		                                 twin == NO_ID ? 0 : other->list.items[twin].part,
		                                 false });
		if (twin != NO_ID)
			paired[twin] = true;
	}
	for (uint32_t key = 0; key < other->list.count; key++)
		if (!paired[key] && !other->list.items[key].is_ignored)
			ARRAY_PUSH(pairs, (struct pair){ other, key, 0, other->list.items[key].part,
			                                 true });
	free(paired);
	free(twins);
	return pairs;
}

bool similarity(const struct shares *base, const struct shares *other, double *score,
                struct error *error)
{
	struct conversion ignored;
	double common = 0, either = 0;
	struct pairs pairs;

	if (base->by != other->by)
		return FAIL(error, "%s was trimmed for PGO and %s was not; use --by=call",
		            (base->by == BY_CALL ? base : other)->name,
		            (base->by == BY_CALL ? other : base)->name);
	if (base->has_lines != other->has_lines)
		return FAIL(
			error,
			"%s has line numbers and %s has none, so no call site can match; use --by=total",
			(base->has_lines ? base : other)->name,
			(base->has_lines ? other : base)->name);
	if (unit_is_known(&base->unit) && unit_is_known(&other->unit) &&
	    (strcmp(base->unit.type, other->unit.type) != 0 ||
	     !units_convert(span_of(base->unit.name), span_of(other->unit.name), &ignored)))
		return FAIL(error, "%s is in %s and %s in %s; choose what both measure with --type",
		            base->name, UNIT_TEXT(&base->unit), other->name,
		            UNIT_TEXT(&other->unit));
	pairs = pair_up(base, other);
	for (size_t i = 0; i < pairs.count; i++) {
		common += MIN(pairs.items[i].base, pairs.items[i].other);
		either += MAX(pairs.items[i].base, pairs.items[i].other);
	}
	ARRAY_RELEASE(pairs);
	*score = common / either;
	return true;
}

bool similarity_reaches(double score, double threshold)
{
	return score + ROUNDING_SLACK >= threshold;
}

static double distance(const struct pair *pair)
{
	return MAX(pair->base, pair->other) - MIN(pair->base, pair->other);
}

/* Ties keep the order of the keys, with those that are new last. */
static int most_moved_first(const void *first, const void *second)
{
	const struct pair *a = first, *b = second;
	int order = COMPARE(distance(b), distance(a));

	if (!order)
		order = COMPARE(a->is_new, b->is_new);
	return order ? order : COMPARE(a->key, b->key);
}

void similarity_explain(const struct shares *base, const struct shares *other, size_t count,
                        struct buffer *out)
{
	struct pairs pairs = pair_up(base, other);
	struct buffer name = { 0 };

	ARRAY_SORT(pairs, most_moved_first);
	for (size_t i = 0;
	     i < MIN(count, pairs.count) && distance(&pairs.items[i]) > ROUNDING_SLACK; i++) {
		const struct pair *pair = &pairs.items[i];

		if (!i)
			buffer_add(out, SPAN("   points     base      other\n"));
		buffer_printf(out, "  %+7.2f  %6.2f%% -> %6.2f%%  ",
		              100 * (pair->other - pair->base), 100 * pair->base,
		              100 * pair->other);
		name.size = 0;
		shares_describe(pair->owner, pair->key, &name);
		text_add_printable(out, buffer_span(&name));
		buffer_add(out, span_of(pair->base <= 0    ? "  (new)\n"
		                        : pair->other <= 0 ? "  (gone)\n"
		                                           : "\n"));
	}
	buffer_release(&name);
	ARRAY_RELEASE(pairs);
}
