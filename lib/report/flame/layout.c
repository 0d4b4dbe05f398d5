#include "report/flame/layout.h"

#include "base/parallel.h"

/* A batch has about this many stacks, so that its pieces stay in the cache. */
#define BATCH_STACKS 1024

struct pieces {
	struct piece *items;
	size_t count, capacity;
};

/* One thread's walk, on cache lines of its own. */
struct layout {
	struct tree tree;
	enum sibling_order order;
	struct quota quota;
	struct pieces waiting; /* the last is next */
	struct pieces placed;
	struct nodes children; /* scratch */
} __attribute__((aligned(64)));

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
			struct node part = tree_part(&row->layout->tree, parent, first);

			if (part.frame == NO_ID)
				add_weights(&self, &part);
			else if (quota_take(&row->layout->quota, part.size, 1))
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
	struct node self = tree_self(&layout->tree, parent), stub = *parent;
	size_t kept = 0;

	subtract_weights(&stub, &self);
	children->count = 0;
	if (stub.size)
		tree_wide_children(&layout->tree, parent, layout->quota.least, children);
	for (size_t i = 0; i < children->count; i++) {
		if (!quota_take(&layout->quota, children->items[i].size, 1))
			continue;
		subtract_weights(&stub, &children->items[i]);
		children->items[kept++] = children->items[i];
	}
	tree_sort_siblings(&layout->tree, children->items, kept, layout->order);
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

	if (layout->tree.profile->keeps_order)
		place_in_time(&row, parent);
	else
		place_sorted(&row, parent);
	for (size_t high = layout->waiting.count; low + 1 < high; low++) {
		struct piece piece = layout->waiting.items[--high];

		layout->waiting.items[high] = layout->waiting.items[low];
		layout->waiting.items[low] = piece;
	}
}

static size_t stacks_under(const struct piece *piece)
{
	return piece->node.end - piece->node.first;
}

/* Places all that is waiting. It does not go above frames that have at most `least_stacks`. */
static void place_waiting(struct layout *layout, size_t least_stacks)
{
	while (layout->waiting.count) {
		struct piece piece = layout->waiting.items[--layout->waiting.count];
		struct node *node = &piece.node;

		if (piece.kind == PIECE_FRAMES && stacks_under(&piece) > least_stacks) {
			node->depth +=
				quota_take(&layout->quota, node->size,
			                   tree_fork_depth(&layout->tree, node) - node->depth);
			descend(layout, node, piece.left);
		}
		ARRAY_PUSH(layout->placed, piece);
	}
}

/* The trunk of the tree is placed first. Its branches are then placed side by side, in batches. */
struct batch {
	size_t first, end; /* in the trunk */
	size_t stacks;
};

struct work {
	struct layout trunk, workers[MAX_THREADS];
	ARRAY(struct batch) batches;
	size_t stacks; /* in all the batches */
	piece_fn *take;
	void *context;
};

static bool is_branch(const struct piece *piece)
{
	return piece->kind == PIECE_FRAMES && stacks_under(piece) <= BATCH_STACKS;
}

static void make_batches(struct work *work)
{
	const struct pieces *trunk = &work->trunk.placed;

	for (size_t i = 0; i < trunk->count; i++) {
		size_t stacks = is_branch(&trunk->items[i]) ? stacks_under(&trunk->items[i]) : 0;

		if (!i || ARRAY_LAST(work->batches).stacks >= BATCH_STACKS)
			ARRAY_PUSH(work->batches, (struct batch){ .first = i });
		ARRAY_LAST(work->batches).end = i + 1;
		ARRAY_LAST(work->batches).stacks += stacks;
		work->stacks += stacks;
	}
}

static void place_batch(void *context, unsigned worker, size_t item)
{
	struct work *work = context;
	const struct layout *trunk = &work->trunk;
	struct layout *layout = &work->workers[worker];
	struct batch batch = work->batches.items[item];

	if (!layout->tree.profile)
		*layout =
			(struct layout){ .tree = tree_borrow(&trunk->tree), .order = trunk->order };
	/* Each batch gets a fixed share, so that the result does not depend on the threads. */
	layout->quota = trunk->quota;
	layout->quota.spare =
		(uint64_t)((weight)trunk->quota.spare * batch.stacks / MAX(work->stacks, 1));
	layout->placed.count = 0;
	for (size_t i = batch.first; i < batch.end; i++) {
		if (is_branch(&trunk->placed.items[i])) {
			ARRAY_PUSH(layout->waiting, trunk->placed.items[i]);
			place_waiting(layout, 0);
		} else {
			ARRAY_PUSH(layout->placed, trunk->placed.items[i]);
		}
	}
}

static bool deliver_batch(void *context, unsigned worker, size_t item)
{
	const struct work *work = context;
	const struct pieces *placed = &work->workers[worker].placed;

	(void)item;
	for (size_t i = 0; i < placed->count; i++)
		work->take(work->context, &placed->items[i]);
	return true;
}

static void release_layout(struct layout *layout)
{
	free(layout->tree.positions);
	ARRAY_RELEASE(layout->waiting);
	ARRAY_RELEASE(layout->placed);
	ARRAY_RELEASE(layout->children);
}

void layout_run(const struct tree *tree, enum sibling_order order, struct quota quota,
                piece_fn *take, void *context)
{
	struct work work = { .trunk = { .tree = tree_borrow(tree), .order = order, .quota = quota },
		             .take = take,
		             .context = context };
	struct pipeline pipeline = { .prepare = place_batch,
		                     .deliver = deliver_batch,
		                     .context = &work };
	struct node root = tree_root(tree);

	descend(&work.trunk, &root, 0);
	place_waiting(&work.trunk, BATCH_STACKS);
	make_batches(&work);
	pipeline.count = work.batches.count;
	parallel_pipeline(tree->profile->threads, &pipeline);
	release_layout(&work.trunk);
	for (size_t i = 0; i < MAX_THREADS; i++)
		release_layout(&work.workers[i]);
	ARRAY_RELEASE(work.batches);
}
