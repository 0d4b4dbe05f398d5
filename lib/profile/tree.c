#include "profile/tree.h"

static weight *running_sums(size_t count)
{
	weight *sums = memory_alloc(count + 1, sizeof *sums);

	sums[0] = 0;
	return sums;
}

void tree_init(struct tree *tree, const struct profile *profile)
{
	size_t count = profile_line_count(profile);
	weight *totals = profile->timeline.sums;
	bool sizes_differ = profile->compares;

	if (!totals) {
		totals = running_sums(count);
		for (size_t i = 0; i < count; i++)
			totals[i + 1] = totals[i] + profile_stack(profile, i)->value;
	}
	*tree = (struct tree){ .profile = profile,
		               .totals = totals,
		               .positions = ids_new(interner_count(&profile->names)) };
	for (size_t i = 0; i < count; i++)
		sizes_differ |= totals[i + 1] < totals[i];
	if (!sizes_differ)
		return;
	tree->befores = running_sums(count);
	tree->sizes = running_sums(count);
	for (size_t i = 0; i < count; i++) {
		weight before = profile_line(profile, i)->before, value = totals[i + 1] - totals[i];

		tree->befores[i + 1] = tree->befores[i] + before;
		tree->sizes[i + 1] = tree->sizes[i] + MAX(weight_abs(value), weight_abs(before));
	}
}

void tree_release(struct tree *tree)
{
	if (!tree->profile->timeline.sums)
		free(tree->totals);
	free(tree->befores);
	free(tree->sizes);
	free(tree->positions);
}

static ALWAYS_INLINE struct node node_of_range(const struct tree *tree, uint32_t first,
                                               uint32_t end)
{
	struct node node = { .frame = NO_ID, .first = first, .end = end };

	node.size = node.total = tree->totals[end] - tree->totals[first];
	if (tree->sizes) {
		node.before = tree->befores[end] - tree->befores[first];
		node.size = tree->sizes[end] - tree->sizes[first];
	}
	return node;
}

struct node tree_root(const struct tree *tree)
{
	return node_of_range(tree, 0, (uint32_t)profile_line_count(tree->profile));
}

static uint32_t end_of_part(const struct tree *tree, const struct node *parent, uint32_t first)
{
	uint32_t end = first + 1;

	while (end < parent->end && tree->profile->shared[end] > parent->depth)
		end++;
	return end;
}

static ALWAYS_INLINE void name_part(const struct tree *tree, const struct node *parent,
                                    struct node *part)
{
	const struct stack *stack = profile_line(tree->profile, part->first);

	part->frame = stack->depth > parent->depth ? stack->frames[parent->depth] : NO_ID;
	part->depth = parent->depth + 1;
	part->self = stack->depth == part->depth ? stack->value : 0;
}

static ALWAYS_INLINE struct node part_at(const struct tree *tree, const struct node *parent,
                                         uint32_t first)
{
	struct node part = node_of_range(tree, first, end_of_part(tree, parent, first));

	name_part(tree, parent, &part);
	return part;
}

struct node tree_part(const struct tree *tree, const struct node *parent, uint32_t first)
{
	return part_at(tree, parent, first);
}

static bool starts_with_own_stack(const struct tree *tree, const struct node *node)
{
	return node->first < node->end &&
	       tree->profile->stacks.items[node->first]->depth == node->depth;
}

struct node tree_self(const struct tree *tree, const struct node *node)
{
	struct node deeper =
		node_of_range(tree, node->first + starts_with_own_stack(tree, node), node->end);

	return (struct node){ .total = node->total - deeper.total,
		              .before = node->before - deeper.before,
		              .size = node->size - deeper.size };
}

uint32_t tree_fork_depth(const struct tree *tree, const struct node *node)
{
	const struct profile *profile = tree->profile;
	uint32_t depth = profile_line(profile, node->first)->depth;

	/* A stack that ends at the node may lie outside its range; see add_child(). */
	if (node->size != tree_size(tree, node->first, node->end))
		return node->depth;
	for (uint32_t i = node->first + 1; i < node->end && depth > node->depth; i++)
		depth = MIN(depth, profile->shared[i]);
	return depth;
}

/* Siblings such as `a.x` sort between `a` and `a;b`, so `a` may have been met already. */
static ALWAYS_INLINE void add_child(struct tree *tree, struct nodes *children, size_t start,
                                    struct node child)
{
	size_t position = start + tree->positions[child.frame];

	if (position < children->count && children->items[position].frame == child.frame) {
		const struct node *leaf = &children->items[position];

		child.self = leaf->self;
		child.total += leaf->total;
		child.before += leaf->before;
		child.size += leaf->size;
		children->items[position] = child;
		return;
	}
	tree->positions[child.frame] = (uint32_t)(children->count - start);
	ARRAY_PUSH(*children, child);
}

struct sibling {
	weight key;
	uint32_t rank;
	struct node node;
};

static int compare_siblings(const void *first, const void *second)
{
	const struct sibling *a = first, *b = second;

	return a->key != b->key ? COMPARE(b->key, a->key) : COMPARE(a->rank, b->rank);
}

static bool are_in_name_order(const struct tree *tree, const struct node *siblings, size_t count)
{
	uint32_t(*ranks)[2] = tree->profile->ranks;

	for (size_t i = 1; i < count; i++)
		if (ranks[siblings[i - 1].frame][0] > ranks[siblings[i].frame][0])
			return false;
	return true;
}

void tree_sort_siblings(const struct tree *tree, struct node *siblings, size_t count,
                        enum sibling_order order)
{
	struct sibling *sorted;

	if (count < 2 || order == AS_STORED ||
	    (order == BY_NAME && are_in_name_order(tree, siblings, count)))
		return;
	sorted = memory_alloc(count, sizeof *sorted);
	for (size_t i = 0; i < count; i++) {
		const struct node *node = &siblings[i];
		weight key = order == BY_TOTAL ? node->total : node->size;

		sorted[i] = (struct sibling){ order == BY_NAME ? 0 : key,
			                      tree->profile->ranks[node->frame][0], *node };
	}
	memory_sort(sorted, count, sizeof *sorted, compare_siblings);
	for (size_t i = 0; i < count; i++)
		siblings[i] = sorted[i].node;
	free(sorted);
}

void tree_children(struct tree *tree, struct node parent, enum sibling_order order,
                   struct nodes *children)
{
	size_t start = children->count;

	for (uint32_t first = parent.first; first < parent.end;) {
		struct node part = part_at(tree, &parent, first);

		if (part.frame != NO_ID)
			add_child(tree, children, start, part);
		first = part.end;
	}
	if (children->count > start)
		tree_sort_siblings(tree, children->items + start, children->count - start, order);
}

void tree_wide_children(struct tree *tree, const struct node *parent, weight least,
                        struct nodes *children)
{
	size_t start = children->count;

	for (uint32_t first = parent->first + starts_with_own_stack(tree, parent), end;
	     first < parent->end; first = end) {
		end = end_of_part(tree, parent, first);
		if (tree_size(tree, first, end) >= least)
			ARRAY_PUSH(*children, node_of_range(tree, first, end));
	}
	for (size_t i = start; i < children->count; i++) {
		const uint32_t *ranks;

		name_part(tree, parent, &children->items[i]);
		ranks = tree->profile->ranks[children->items[i].frame];
		/* Another name sorts between `a` and `a;`, so this child may be in two parts. */
		if (ranks[1] != ranks[0] + 1) {
			children->count = start;
			tree_children(tree, *parent, AS_STORED, children);
			return;
		}
	}
}

void tree_walk_start(struct tree_walk *walk, const struct profile *profile,
                     enum sibling_order order)
{
	*walk = (struct tree_walk){ .order = order };
	tree_init(&walk->tree, profile);
	ARRAY_PUSH(walk->waiting, tree_root(&walk->tree));
}

bool tree_walk_next(struct tree_walk *walk, struct node *node)
{
	if (!walk->waiting.count)
		return false;
	*node = walk->waiting.items[--walk->waiting.count];
	return true;
}

size_t tree_walk_descend(struct tree_walk *walk, struct node node)
{
	size_t start = walk->waiting.count;

	tree_children(&walk->tree, node, walk->order, &walk->waiting);
	for (size_t low = start, high = walk->waiting.count; low + 1 < high; low++, high--)
		SWAP(walk->waiting.items[low], walk->waiting.items[high - 1]);
	return walk->waiting.count - start;
}

void tree_walk_release(struct tree_walk *walk)
{
	tree_release(&walk->tree);
	ARRAY_RELEASE(walk->waiting);
}
