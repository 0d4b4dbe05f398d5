/*
 * Stacks that are made of other stacks, so that what a file stores once is held once: the callers
 * of a node in a tree, a backtrace that many rows refer to, or the inlined calls of a location.
 *
 * An item is either a frame or a stack of the table. Equal lists of items get the same id.
 */
#ifndef PROFILE_STACK_TABLE_H
#define PROFILE_STACK_TABLE_H

#include "profile/profile.h"

/* The bit that tells the id of a stack from that of a frame. */
#define STACK_BIT (UINT32_C(1) << 31)

/* All zeros is an empty table. */
struct stack_table {
	struct interner lists; /* of items, root first */
	struct frames depths;  /* of each stack; at most UINT32_MAX */
	struct frames scratch; /* the last list */
	uint64_t deep_repeats; /* see stack_table_charge() */
	struct frames pending; /* while expanding: pairs of a stack and where its frames go */
};

static inline uint32_t stack_index(uint32_t stack)
{
	return stack & ~STACK_BIT;
}

static inline uint32_t stack_table_depth(const struct stack_table *table, uint32_t item)
{
	return item & STACK_BIT ? table->depths.items[stack_index(item)] : 1;
}

/* The stack of these items, root first. */
uint32_t stack_table_add(struct stack_table *table, const uint32_t *items, size_t count);

/*
 * Counts a stack that is going to be expanded. A small file can repeat a deep stack so often that
 * it would fill any memory, so this fails past a limit.
 */
MUST_CHECK bool stack_table_charge(struct stack_table *table, uint32_t stack, struct error *error);

/* Appends the frames of a stack. */
void stack_table_expand(struct stack_table *table, uint32_t stack, struct frames *frames);

void stack_table_release(struct stack_table *table);

#endif
