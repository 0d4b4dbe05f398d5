/*
 * The call tree of a sorted profile. It is never built: the stacks below a node are a range of the
 * profile, so a node is made only when its parent is opened, and trimming or drawing a huge
 * profile touches few.
 */
#ifndef TREE_TREE_H
#define TREE_TREE_H

#include "tree/profile.h"

struct node {
	weight self;
	weight total;  /* at and below the node */
	weight before; /* likewise, in a comparison */
	weight size;   /* likewise, of absolute weights; in a comparison, each stack's larger one */
	uint32_t frame, depth; /* the root has NO_ID and 0 */
	uint32_t first, end;   /* stacks that start with its path, with all that go deeper */
};

struct nodes {
	struct node *items;
	size_t count, capacity;
};

struct tree {
	const struct profile *profile;
	weight *totals, *befores,
		*sizes;      /* running sums over the stacks; the last two may be NULL */
	uint32_t *positions; /* scratch: where each name last stood in a list */
};

/* The profile must not change while the tree is in use. */
void tree_init(struct tree *tree, const struct profile *profile);
void tree_release(struct tree *tree);

struct node tree_root(const struct tree *tree);

/*
 * Appends the children of `parent`, in no useful order. If the profile keeps its order, so do
 * they, a name may recur, and `self` counts only a stack that comes first.
 */
void tree_children(struct tree *tree, struct node parent, struct nodes *children);

/* The frames from the root to the node: `node->depth` of them. */
static inline const uint32_t *tree_path(const struct tree *tree, const struct node *node)
{
	return tree->profile->stacks.items[node->first]->frames;
}

/* The size of the stacks before the node's own: where a flame chart puts it. */
weight tree_offset(const struct tree *tree, const struct node *node);

enum sibling_order { BY_NAME, BY_TOTAL, BY_SIZE };

/* Sorts siblings. Totals and sizes descend, and ties go by name. */
void tree_sort_siblings(const struct tree *tree, struct node *siblings, size_t count,
                        enum sibling_order order);

#endif
