/*
 * The call tree of a sorted profile. It is never built: the stacks below a node are a range of the
 * profile, so a node is made only when its parent is opened, and trimming or drawing a huge
 * profile touches few.
 *
 * In a timeline the ranges are of runs. Its children are found with tree_part() alone.
 */
#ifndef PROFILE_TREE_H
#define PROFILE_TREE_H

#include "profile/profile.h"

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
	weight *totals;          /* running sums over the stacks */
	weight *befores, *sizes; /* likewise; NULL if every size equals its total */
	uint32_t *positions;     /* scratch: where each name last stood in a list */
};

/* The profile must not change while the tree is in use. */
void tree_init(struct tree *tree, const struct profile *profile);
void tree_release(struct tree *tree);

struct node tree_root(const struct tree *tree);

/* Totals and sizes descend, and ties go by name. */
enum sibling_order { BY_NAME, BY_SIZE, BY_TOTAL, AS_STORED };

/* Appends the children of `parent`. */
void tree_children(struct tree *tree, struct node parent, enum sibling_order order,
                   struct nodes *children);

/*
 * The same in stored order, but it may pass over children smaller than `least`. That saves reading
 * their stacks, which is most of the work.
 */
void tree_wide_children(struct tree *tree, const struct node *parent, weight least,
                        struct nodes *children);

/* The weights of the stack that ends at a node, or zeros. */
struct node tree_self(const struct tree *tree, const struct node *node);

/* Sorts nodes that have one parent. */
void tree_sort_siblings(const struct tree *tree, struct node *siblings, size_t count,
                        enum sibling_order order);

/*
 * The part of `parent` that starts at the stack `first`: a child, or one stack that ends at the
 * parent, whose frame is NO_ID. In a timeline, these are the children in time.
 */
struct node tree_part(const struct tree *tree, const struct node *parent, uint32_t first);

/* The depth at which the stacks of a node first branch, or one of them ends. */
uint32_t tree_fork_depth(const struct tree *tree, const struct node *node);

/* Fetches what tree_children() will need for `node`. */
static ALWAYS_INLINE void tree_prefetch(const struct tree *tree, const struct node *node)
{
	if (node->first < node->end)
		stack_prefetch(tree->profile->stacks.items[node->first]);
}

/* The frames from the root to the node: `node->depth` of them. */
static inline const uint32_t *tree_path(const struct tree *tree, const struct node *node)
{
	return profile_line(tree->profile, node->first)->frames;
}

/* The size of the stacks from `first` up to `end`. */
static inline weight tree_size(const struct tree *tree, uint32_t first, uint32_t end)
{
	const weight *sums = tree->sizes ? tree->sizes : tree->totals;

	return sums[end] - sums[first];
}

/* A walk in preorder from the root, which goes below a node only when told to. */
struct tree_walk {
	struct tree tree;
	enum sibling_order order;
	struct nodes waiting; /* the last is next */
};

void tree_walk_start(struct tree_walk *walk, const struct profile *profile,
                     enum sibling_order order);
bool tree_walk_next(struct tree_walk *walk, struct node *node);

/* Makes the children of the node just given come next, and counts them. */
size_t tree_walk_descend(struct tree_walk *walk, struct node node);

void tree_walk_release(struct tree_walk *walk);

#endif
