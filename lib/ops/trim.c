#include "ops/trim.h"

#include "base/heap.h"
#include "profile/tree.h"

struct kept {
	const uint32_t *path;
	uint32_t depth;
	weight self;
	weight stub;          /* what a stub of the input held */
	weight cut, cut_size; /* of the children that have not been kept so far */
};

struct candidate {
	struct node node;
	uint64_t order;  /* among nodes of its depth, by stack bytes */
	uint32_t parent; /* in `kept`; NO_ID if it fails another rule, and only takes up a place */
};

struct trimmer {
	const struct trim_rules *rules;
	struct tree tree;
	uint32_t stub;
	weight least_size;
	ARRAY(struct kept) kept;
	ARRAY(struct candidate) queue; /* a heap under max_nodes, else a stack */
	struct nodes children;
	struct trim_summary summary;
};

static bool goes_first(const void *first, const void *second)
{
	const struct candidate *a = first, *b = second;

	if (a->node.size != b->node.size)
		return a->node.size > b->node.size;
	return a->node.depth != b->node.depth ? a->node.depth < b->node.depth : a->order < b->order;
}

static const struct heap_type candidate_heap = { sizeof(struct candidate), goes_first };

static void enqueue(struct trimmer *trimmer, struct candidate candidate)
{
	ARRAY_PUSH(trimmer->queue, candidate);
	if (trimmer->rules->max_nodes)
		heap_push(candidate_heap, trimmer->queue.items, trimmer->queue.count, &candidate);
}

static struct candidate dequeue(struct trimmer *trimmer)
{
	struct candidate *heap = trimmer->queue.items;
	struct candidate top = heap[0], last = heap[--trimmer->queue.count];

	if (!trimmer->rules->max_nodes)
		return last;
	heap_replace_first(candidate_heap, heap, trimmer->queue.count, &last);
	return top;
}

/* Takes what a stub holds out of `child`, and returns it. Anything below it is real nodes. */
static weight take_stub(const struct trimmer *trimmer, struct node *child)
{
	weight held = child->frame == trimmer->stub ? child->self : 0;

	child->self -= held;
	child->total -= held;
	child->size -= weight_abs(held);
	return held;
}

/* Queues the children of `node`, which is at `index` in `kept` unless that is NO_ID. */
static void open_node(struct trimmer *trimmer, struct node node, uint32_t index)
{
	const struct trim_rules *rules = trimmer->rules;
	weight too_small =
		weight_scale(node.size, rules->threshold, WEIGHT(100), ROUND_TOWARD_ZERO);
	struct kept nowhere = { 0 };
	struct kept *parent = index == NO_ID ? &nowhere : &trimmer->kept.items[index];

	trimmer->children.count = 0;
	tree_children(&trimmer->tree, node, AS_STORED, &trimmer->children);
	for (size_t i = 0; i < trimmer->children.count; i++) {
		struct node child = trimmer->children.items[i];
		uint64_t order =
			(uint64_t)node.first << 32 | trimmer->tree.profile->ranks[child.frame][0];
		bool passes;

		parent->stub += take_stub(trimmer, &child);
		if (!child.size)
			continue;
		parent->cut += child.total;
		parent->cut_size += child.size;
		trimmer->summary.cut += index != NO_ID;
		passes = index != NO_ID && child.size > too_small &&
		         child.size >= trimmer->least_size &&
		         (!rules->max_depth || child.depth <= rules->max_depth);
		if (passes || rules->max_nodes)
			enqueue(trimmer,
			        (struct candidate){ child, order, passes ? index : NO_ID });
	}
}

static uint32_t keep(struct trimmer *trimmer, const struct candidate *candidate)
{
	const struct node *node = &candidate->node;
	struct kept *parent = &trimmer->kept.items[candidate->parent];

	parent->cut -= node->total;
	parent->cut_size -= node->size;
	trimmer->summary.cut--;
	ARRAY_PUSH(trimmer->kept, (struct kept){ .path = tree_path(&trimmer->tree, node),
	                                         .depth = node->depth,
	                                         .self = node->self });
	return (uint32_t)++trimmer->summary.kept;
}

/* No node is larger than its parent, so the queue meets all nodes in the order of the rule. */
static void choose_nodes(struct trimmer *trimmer)
{
	const struct trim_rules *rules = trimmer->rules;
	weight last_size = 0;

	ARRAY_PUSH(trimmer->kept, (struct kept){ 0 });
	open_node(trimmer, tree_root(&trimmer->tree), 0);
	for (uint64_t taken = 0; trimmer->queue.count; taken++) {
		struct candidate next = dequeue(trimmer);

		if (rules->max_nodes && taken >= rules->max_nodes &&
		    !(rules->keep_ties && next.node.size == last_size))
			break;
		last_size = next.node.size;
		open_node(trimmer, next.node, next.parent == NO_ID ? NO_ID : keep(trimmer, &next));
	}
}

/* Appends the node's path, with the frame `last` after it unless that is NO_ID. */
static void emit(struct profile *profile, const struct kept *node, uint32_t last, weight value)
{
	struct stack *stack;

	if (!value)
		return;
	stack = profile_append(profile, node->depth + (last != NO_ID));
	stack->value = value;
	if (node->depth)
		memcpy(stack->frames, node->path, node->depth * sizeof *node->path);
	if (last != NO_ID)
		stack->frames[node->depth] = last;
}

struct trim_summary profile_trim(struct profile *profile, const struct trim_rules *rules)
{
	struct trimmer trimmer = { .rules = rules,
		                   .stub = profile_frame(profile, span_of(rules->stub)) };

	tree_init(&trimmer.tree, profile);
	trimmer.summary.total_size = tree_root(&trimmer.tree).size;
	trimmer.least_size = weight_scale(trimmer.summary.total_size, rules->min_percent,
	                                  WEIGHT(100), ROUND_AWAY);
	trimmer.least_size = MAX(trimmer.least_size, rules->min_count);
	choose_nodes(&trimmer);
	tree_release(&trimmer.tree);

	profile->stacks.count = 0;
	for (size_t i = 0; i < trimmer.kept.count; i++) {
		struct kept *node = &trimmer.kept.items[i];

		if (rules->into_parent && node->depth)
			node->self += node->cut;
		else if (!rules->drop)
			node->stub += node->cut;
		emit(profile, node, NO_ID, node->self);
		emit(profile, node, trimmer.stub, node->stub);
		trimmer.summary.cut_size += node->cut_size;
	}
	ARRAY_RELEASE(trimmer.kept);
	ARRAY_RELEASE(trimmer.queue);
	ARRAY_RELEASE(trimmer.children);
	return trimmer.summary;
}
