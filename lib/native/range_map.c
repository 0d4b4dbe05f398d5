/* A treap whose nodes are shared between copies, and are copied before they are changed. */
#include "native/range_map.h"

#include "base/hash.h"

struct range_node {
	struct range range;
	struct range_node *below, *above;
	uint32_t priority, users;
};

static struct range_node *node_new(struct range range)
{
	struct range_node *node = memory_alloc(1, sizeof *node);

	*node = (struct range_node){ .range = range,
		                     .priority = hash_bytes(&range.start, sizeof range.start),
		                     .users = 1 };
	return node;
}

static struct range_node *share(struct range_node *node)
{
	if (node)
		node->users++;
	return node;
}

/* Trades one use of `node` for a node that may be changed. */
static struct range_node *unshare(struct range_node *node)
{
	struct range_node *copy;

	if (node->users == 1)
		return node;
	node->users--;
	copy = node_new(node->range);
	copy->below = share(node->below);
	copy->above = share(node->above);
	return copy;
}

/* Parts a tree at an address. A range that holds it loses its upper part. */
static void split(struct range_node *node, uint64_t at, struct range_node **low,
                  struct range_node **high)
{
	while (node) {
		node = unshare(node);
		if (node->range.start < at) {
			node->range.end = MIN(node->range.end, at);
			*low = node;
			low = &node->above;
			node = node->above;
		} else {
			*high = node;
			high = &node->below;
			node = node->below;
		}
	}
	*low = *high = NULL;
}

static struct range_node *join(struct range_node *low, struct range_node *high)
{
	struct range_node *root, **link = &root;

	while (low && high) {
		if (low->priority > high->priority) {
			*link = low = unshare(low);
			link = &low->above;
			low = low->above;
		} else {
			*link = high = unshare(high);
			link = &high->below;
			high = high->below;
		}
	}
	*link = low ? low : high;
	return root;
}

void range_map_set(struct range_map *map, struct range range)
{
	const struct range *last = range_map_find(*map, range.end);
	struct range_node *low, *high, *rest = NULL;
	struct range_map covered;

	if (range.start >= range.end)
		return;
	if (last && last->start < range.end)
		rest = node_new((struct range){ range.end, last->end,
		                                last->offset + (range.end - last->start),
		                                last->owner });
	split(map->root, range.start, &low, &high);
	split(high, range.end, &covered.root, &high);
	range_map_release(&covered);
	map->root = join(join(low, range.owner ? node_new(range) : NULL), join(rest, high));
}

const struct range *range_map_find(struct range_map map, uint64_t address)
{
	const struct range_node *node = map.root;

	while (node && (address < node->range.start || address >= node->range.end))
		node = address < node->range.start ? node->below : node->above;
	return node ? &node->range : NULL;
}

struct range_map range_map_copy(struct range_map map)
{
	return (struct range_map){ share(map.root) };
}

void range_map_release(struct range_map *map)
{
	struct range_node *node = map->root, *unused = NULL; /* a list, linked by `below` */

	for (map->root = NULL;;) {
		struct range_node *next;

		if (node && --node->users == 0) {
			next = node->below;
			node->below = unused;
			unused = node;
			node = next;
		} else if (unused) {
			node = unused->above;
			next = unused->below;
			free(unused);
			unused = next;
		} else {
			return;
		}
	}
}
