#include "report/flame/layout.h"

void layout_init(struct layout *layout, const struct profile *profile, enum sibling_order order,
                 double least)
{
	ARRAY(weight) free_from = { 0 }; /* by depth: where the next sibling goes */
	struct tree_walk walk;
	struct node node;
	weight least_size;

	*layout = (struct layout){ 0 };
	tree_walk_start(&walk, profile, profile->keeps_order ? AS_STORED : order);
	least_size = (weight)(least * (double)tree_root(&walk.tree).size);
	ARRAY_PUSH(free_from, 0);
	while (tree_walk_next(&walk, &node)) {
		weight left = profile->keeps_order ? tree_offset(&walk.tree, &node)
		                                   : free_from.items[node.depth];

		free_from.items[node.depth] = left + node.size;
		if (node.depth && node.size < least_size) {
			layout->omits = true;
			continue;
		}
		free_from.count = (size_t)node.depth + 1;
		ARRAY_PUSH(free_from, left);
		ARRAY_PUSH(layout->boxes, (struct box){ node, left });
		layout->depth = MAX(layout->depth, node.depth);
		tree_walk_descend(&walk, node);
	}
	tree_walk_release(&walk);
	ARRAY_RELEASE(free_from);
}

static int largest_first(const void *a, const void *b)
{
	return COMPARE(*(const weight *)b, *(const weight *)a);
}

void layout_thin(struct layout *layout, size_t count, double safe)
{
	size_t all = layout->boxes.count;
	weight *sizes, least;

	if (all <= count)
		return;
	sizes = memory_alloc(all, sizeof *sizes);
	for (size_t i = 0; i < all; i++)
		sizes[i] = layout->boxes.items[i].node.size;
	memory_sort(sizes, all, sizeof *sizes, largest_first);
	least = MIN(sizes[count] + 1, (weight)(safe * (double)sizes[0]));
	free(sizes);
	layout->boxes.count = layout->depth = 0;
	for (size_t i = 0; i < all; i++) {
		struct box box = layout->boxes.items[i];

		if (box.node.size < least)
			continue;
		layout->boxes.items[layout->boxes.count++] = box;
		layout->depth = MAX(layout->depth, box.node.depth);
	}
	layout->omits |= layout->boxes.count < all;
}

void layout_release(struct layout *layout)
{
	ARRAY_RELEASE(layout->boxes);
}
