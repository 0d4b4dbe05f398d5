#include "ops/trim.h"

#include "base/heap.h"
#include "profile/tree.h"

struct kept {
	const uint32_t *path;
	uint32_t depth;
	uint32_t parent; /* in `kept` */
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
	struct hash_index index;       /* of those, by parent and frame; only for verdicts */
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

static bool is_leaf(const struct trimmer *trimmer, const struct node *node)
{
	return trimmer->tree.profile->stacks.items[node->end - 1]->depth == node->depth;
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
		if (child.frame == trimmer->stub && is_leaf(trimmer, &child))
			continue;
		parent->cut += child.total;
		parent->cut_size += child.size;
		trimmer->summary.cut += index != NO_ID;
		passes = index != NO_ID && (!rules->threshold || child.size > too_small) &&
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
	                                         .parent = candidate->parent,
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

/* Fills `kept`, whose first item is the root, and the summary. */
static void trimmer_init(struct trimmer *trimmer, struct profile *profile,
                         const struct trim_rules *rules)
{
	*trimmer = (struct trimmer){ .rules = rules,
		                     .stub = profile_frame(profile, span_of(rules->stub)) };
	tree_init(&trimmer->tree, profile);
	trimmer->summary.total_size = tree_root(&trimmer->tree).size;
	trimmer->least_size = weight_scale(trimmer->summary.total_size, rules->min_percent,
	                                   WEIGHT(100), ROUND_AWAY);
	trimmer->least_size = MAX(trimmer->least_size, rules->min_count);
	choose_nodes(trimmer);
	for (size_t i = 0; i < trimmer->kept.count; i++)
		trimmer->summary.cut_size += trimmer->kept.items[i].cut_size;
	tree_release(&trimmer->tree);
	ARRAY_RELEASE(trimmer->queue);
	ARRAY_RELEASE(trimmer->children);
}

/* The verdict on a stack whose next node after `depth` frames is cut. */
static struct trim_verdict verdict_on_cut(const struct trim_rules *rules, uint32_t depth)
{
	return (struct trim_verdict){ .depth = depth,
		                      .adds_stub = !rules->into_parent || !depth,
		                      .drops = rules->drop };
}

/* Returns true if an input stub, below `depth` frames, is too deep and can go into its parent. */
static bool cuts_stub(const struct trim_rules *rules, uint32_t depth)
{
	return rules->into_parent && rules->max_depth && depth >= rules->max_depth;
}

static uint32_t hash_child(uint32_t parent, uint32_t frame)
{
	const uint32_t key[] = { parent, frame };

	return hash_bytes(key, sizeof key);
}

/* The index in `kept` of a node's child, or NO_ID if that is cut. */
static uint32_t find_child(const struct trimmer *trimmer, uint32_t parent, uint32_t frame)
{
	struct hash_probe probe = hash_probe(hash_child(parent, frame));
	const struct kept *kept = trimmer->kept.items;
	uint32_t id;

	do
		id = hash_next(&trimmer->index, &probe);
	while (id != NO_ID &&
	       (kept[id].parent != parent || kept[id].path[kept[id].depth - 1] != frame));
	return id;
}

/*
 * `path` holds the kept nodes that the last stack went through, from the root. Neighbours mostly
 * share their callers, so it saves most lookups.
 */
static struct trim_verdict judge(const struct trimmer *trimmer, const struct stack *stack,
                                 struct frames *path)
{
	uint32_t depth = stack->depth - (stack->frames[stack->depth - 1] == trimmer->stub);
	const uint32_t *last = trimmer->kept.items[ARRAY_LAST(*path)].path;
	uint32_t level = 0;

	while (level < MIN(depth, path->count - 1) && stack->frames[level] == last[level])
		level++;
	for (path->count = level + 1; level < depth; level++) {
		uint32_t id = find_child(trimmer, ARRAY_LAST(*path), stack->frames[level]);

		if (id == NO_ID)
			return verdict_on_cut(trimmer->rules, level);
		ARRAY_PUSH(*path, id);
	}
	return (struct trim_verdict){ .depth = cuts_stub(trimmer->rules, depth) ? depth
		                                                                : stack->depth };
}

struct trim_summary trim_decide(struct profile *profile, const struct trim_rules *rules,
                                struct stack *const *stacks, size_t count,
                                struct trim_verdict *verdicts)
{
	struct frames path = { 0 };
	struct trimmer trimmer;

	trimmer_init(&trimmer, profile, rules);
	for (uint32_t i = 1; i < trimmer.kept.count; i++) {
		const struct kept *node = &trimmer.kept.items[i];

		hash_insert(&trimmer.index, hash_child(node->parent, node->path[node->depth - 1]),
		            i);
	}
	ARRAY_PUSH(path, 0);
	for (size_t i = 0; i < count; i++)
		verdicts[i] = judge(&trimmer, stacks[i], &path);
	hash_release(&trimmer.index);
	ARRAY_RELEASE(path);
	ARRAY_RELEASE(trimmer.kept);
	return trimmer.summary;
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

/* All stacks that are cut at one node get the same verdict, so their sum can stand for them. */
struct trim_summary profile_trim(struct profile *profile, const struct trim_rules *rules)
{
	struct trimmer trimmer;

	trimmer_init(&trimmer, profile, rules);
	profile->stacks.count = 0;
	for (size_t i = 0; i < trimmer.kept.count; i++) {
		struct kept *node = &trimmer.kept.items[i];
		struct trim_verdict verdict = verdict_on_cut(rules, node->depth);

		if (!verdict.drops)
			*(verdict.adds_stub ? &node->stub : &node->self) += node->cut;
		emit(profile, node, NO_ID, node->self);
		emit(profile, node, cuts_stub(rules, node->depth) ? NO_ID : trimmer.stub,
		     node->stub);
	}
	ARRAY_RELEASE(trimmer.kept);
	return trimmer.summary;
}
