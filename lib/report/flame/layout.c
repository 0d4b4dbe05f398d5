#include "report/flame/layout.h"

struct layout {
	struct tree *tree;
	enum sibling_order order;
	struct frame_budget budget;
	ARRAY(struct piece) waiting; /* the last is next */
	struct nodes children;       /* scratch */
};

/* The pieces that stand on one frame, as they are placed from left to right. */
struct row {
	struct layout *layout;
	uint32_t base;
	weight left;
};

static void add_weights(struct node *sum, const struct node *node)
{
	sum->total += node->total;
	sum->before += node->before;
	sum->size += node->size;
}

static void subtract_weights(struct node *rest, const struct node *node)
{
	rest->total -= node->total;
	rest->before -= node->before;
	rest->size -= node->size;
}

static void place(struct row *row, enum piece_kind kind, const struct node *node)
{
	if (node->size)
		ARRAY_PUSH(row->layout->waiting,
		           (struct piece){ *node, row->left, row->base, kind });
	row->left += node->size;
}

/* Children may be millions, so they are not gathered. Between two that stay is one stub at most. */
static void place_in_time(struct row *row, const struct node *parent)
{
	for (uint32_t first = parent->first; first < parent->end;) {
		struct node self = { 0 }, stub = { 0 }, child = { 0 };

		while (first < parent->end && !child.size) {
			struct node part = tree_part(row->layout->tree, parent, first);

			if (part.frame == NO_ID)
				add_weights(&self, &part);
			else if (frame_budget_take(&row->layout->budget, part.size, 1))
				child = part;
			else
				add_weights(&stub, &part);
			first = part.end;
		}
		place(row, PIECE_STUB, &stub);
		place(row, PIECE_SELF, &self);
		place(row, PIECE_FRAMES, &child);
	}
}

static void place_sorted(struct row *row, const struct node *parent)
{
	struct layout *layout = row->layout;
	struct nodes *children = &layout->children;
	struct node self = tree_self(layout->tree, parent), stub = *parent;
	size_t kept = 0;

	subtract_weights(&stub, &self);
	children->count = 0;
	if (stub.size)
		tree_wide_children(layout->tree, parent, layout->budget.least, children);
	for (size_t i = 0; i < children->count; i++) {
		if (!frame_budget_take(&layout->budget, children->items[i].size, 1))
			continue;
		subtract_weights(&stub, &children->items[i]);
		children->items[kept++] = children->items[i];
	}
	tree_sort_siblings(layout->tree, children->items, kept, layout->order);
	for (size_t i = 0; i < kept; i++)
		place(row, PIECE_FRAMES, &children->items[i]);
	place(row, PIECE_STUB, &stub);
	place(row, PIECE_SELF, &self);
}

/* Makes what stands on `parent` come next. */
static void descend(struct layout *layout, const struct node *parent, weight left)
{
	struct row row = { .layout = layout, .base = parent->depth, .left = left };
	size_t low = layout->waiting.count;

	if (layout->tree->profile->order != ORDER_SORTED)
		place_in_time(&row, parent);
	else
		place_sorted(&row, parent);
	for (size_t high = layout->waiting.count; low + 1 < high; low++, high--)
		SWAP(layout->waiting.items[low], layout->waiting.items[high - 1]);
}

void layout_run(struct tree *tree, enum sibling_order order, struct frame_budget budget,
                piece_fn *take, void *context)
{
	struct layout layout = { .tree = tree, .order = order, .budget = budget };
	struct node root = tree_root(tree);

	descend(&layout, &root, 0);
	while (layout.waiting.count) {
		struct piece piece = layout.waiting.items[--layout.waiting.count];
		struct node *node = &piece.node;

		if (piece.kind == PIECE_FRAMES) {
			node->depth += frame_budget_take(&layout.budget, node->size,
			                                 tree_fork_depth(tree, node) - node->depth);
			descend(&layout, node, piece.left);
		}
		take(context, &piece);
	}
	ARRAY_RELEASE(layout.waiting);
	ARRAY_RELEASE(layout.children);
}
