#include "profile/stack_table.h"

#include "io/input.h"

/* Few programs have stacks this deep, and a frame above it counts towards the limit. */
#define DEEP 1024
#define MOST_DEEP_REPEATS 100000000

/* Empty stacks and mere wrappers are left out, so that expanding takes time only for frames. */
uint32_t stack_table_add(struct stack_table *table, const uint32_t *items, size_t count)
{
	struct frames *list = &table->scratch;
	uint64_t depth = 0;
	uint32_t index;

	list->count = 0;
	ARRAY_RESERVE(*list, count);
	for (size_t i = 0; i < count; i++) {
		uint32_t added = stack_table_depth(table, items[i]);

		list->items[list->count] = items[i];
		list->count += added != 0;
		depth += added;
	}
	if (list->count == 1 && list->items[0] & STACK_BIT)
		return list->items[0];
	index = interner_add_bytes(&table->lists, list->items, list->count * sizeof *items);
	if (index >= STACK_BIT - 1)
		memory_exhausted();
	if (index == table->depths.count)
		ARRAY_PUSH(table->depths, (uint32_t)MIN(depth, UINT32_MAX));
	return index | STACK_BIT;
}

bool stack_table_charge(struct stack_table *table, uint32_t stack, struct error *error)
{
	size_t depth = stack_table_depth(table, stack);
	size_t stored = interner_get(&table->lists, stack_index(stack)).size / sizeof stack;

	if (depth > RECORD_LIMIT)
		return fail_long_stack(error);
	table->deep_repeats += depth - MIN(depth, MAX(stored, DEEP));
	return table->deep_repeats <= MOST_DEEP_REPEATS ||
	       FAIL(error,
	            "its stacks share callers so deeply that, written out, they pass the limit of 100,000,000 frames above depth 1,024");
}

/* It fills from the leaf, so that a caller's stack, which is first in its list, need not wait. */
void stack_table_expand(struct stack_table *table, uint32_t stack, struct frames *frames)
{
	struct frames *pending = &table->pending;
	uint32_t depth = stack_table_depth(table, stack), *all, *end;

	ARRAY_RESERVE(*frames, depth);
	all = frames->items + frames->count;
	frames->count += depth;
	for (end = all + depth; depth;) {
		struct span list = interner_get(&table->lists, stack_index(stack));
		const uint32_t *items = (const void *)list.data;

		for (size_t i = list.size / sizeof *items; --i;) {
			if (items[i] & STACK_BIT) {
				ARRAY_PUSH(*pending, items[i]);
				ARRAY_PUSH(*pending, (uint32_t)(end - all));
				end -= stack_table_depth(table, items[i]);
			} else {
				*--end = items[i];
			}
		}
		if ((stack = items[0]) & STACK_BIT)
			continue;
		end[-1] = stack;
		if (!pending->count)
			return;
		end = all + pending->items[--pending->count];
		stack = pending->items[--pending->count];
	}
}

void stack_table_release(struct stack_table *table)
{
	interner_release(&table->lists);
	ARRAY_RELEASE(table->depths);
	ARRAY_RELEASE(table->scratch);
	ARRAY_RELEASE(table->pending);
	table->deep_repeats = 0;
}
