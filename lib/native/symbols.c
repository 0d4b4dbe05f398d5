#include "native/symbols.h"

#include "base/hash.h"
#include "base/sort.h"

/* Real symbols nest once or twice. */
#define DEEPEST_NESTING 16

/* The same preferences as perf has, with the order of the table as the last. */
static bool is_better(const struct symbol *a, const struct symbol *b)
{
	int order = COMPARE(a->has_size, b->has_size);

	if (!order)
		order = COMPARE(a->binding, b->binding);
	if (!order)
		order = COMPARE(strspn(b->name, "_"), strspn(a->name, "_"));
	if (!order)
		order = COMPARE(strcspn(a->name, "@"), strcspn(b->name, "@"));
	return order ? order > 0 : a < b;
}

/* The top bit is left out, since no table has both the kernel's addresses and a program's. */
static void set_keys(const void *context, struct sort_item *items, size_t count, size_t level)
{
	(void)context;
	(void)level;
	for (size_t i = 0; i < count; i++)
		items[i].key = ((const struct symbol *)items[i].thing)->start << 1;
}

/* The symbol that holds `address`, among the one at `index` and those around it. */
static uint32_t holder(const struct symbols *symbols, uint32_t index, uint64_t address)
{
	for (int depth = 0; index != NO_ID && depth < DEEPEST_NESTING; depth++) {
		if (address >= symbols->items[index].start && address < symbols->items[index].end)
			return index;
		index = symbols->items[index].outer;
	}
	return NO_ID;
}

static void append(struct symbols *sorted, struct symbol symbol)
{
	if (sorted->count && !ARRAY_LAST(*sorted).has_size)
		ARRAY_LAST(*sorted).end = MIN(ARRAY_LAST(*sorted).end, symbol.start);
	symbol.outer = holder(sorted, (uint32_t)sorted->count - 1, symbol.start);
	/* A label inside a function is no function. */
	if (symbol.has_size || symbol.outer == NO_ID)
		sorted->items[sorted->count++] = symbol;
}

static bool is_ascending(const struct symbols *symbols)
{
	for (size_t i = 1; i < symbols->count; i++)
		if (symbols->items[i - 1].start >= symbols->items[i].start)
			return false;
	return true;
}

static void sort_and_choose(struct symbols *symbols)
{
	size_t count = symbols->count;
	struct sort_item *order = memory_alloc(count, sizeof *order);
	struct symbols sorted = { 0 };

	for (size_t i = 0; i < count; i++)
		order[i].thing = &symbols->items[i];
	sort_items(order, count, set_keys, NULL, 1);
	ARRAY_RESERVE(sorted, count);
	for (size_t i = 0; i < count;) {
		const struct symbol *best = order[i].thing, *alias;

		while (++i < count && (alias = order[i].thing)->start == best->start)
			if (is_better(alias, best))
				best = alias;
		ARRAY_PUSH(sorted, *best);
	}
	free(order);
	ARRAY_RELEASE(*symbols);
	*symbols = sorted;
}

void symbols_sort(struct symbols *symbols)
{
	size_t count;

	if (!is_ascending(symbols))
		sort_and_choose(symbols);
	count = symbols->count;
	symbols->count = 0;
	for (size_t i = 0; i < count; i++)
		append(symbols, symbols->items[i]);
}

const struct symbol *symbols_find(const struct symbols *symbols, uint64_t address)
{
	size_t count = count_up_to(symbols->items, symbols->count, sizeof *symbols->items, address);
	uint32_t index = holder(symbols, (uint32_t)count - 1, address);

	return index == NO_ID ? NULL : &symbols->items[index];
}
