#include "formats/pyroscope/pyroscope.h"

#include "base/varint.h"
#include "profile/tree.h"

#define TREE_LIMIT ((size_t)2 << 30)

/* Stacks of more frames than this are summed by node before they are added. */
#define SHALLOW 256

struct stored_node {
	struct span name;
	uint64_t self, children;
};

bool pyroscope_check(const struct profile *profile, struct error *error)
{
	for (size_t i = 0; i < profile->stacks.count; i++) {
		const struct stack *stack = profile_stack(profile, i);

		if (stack->value < 0)
			return fail_at_stack(profile, stack, error,
			                     "is negative, which Pyroscope's tree cannot hold");
		if (stack->value % WEIGHT_ONE)
			return fail_at_stack(
				profile, stack, error,
				"is a fraction, which Pyroscope's tree cannot hold; use folded-filter --scale");
	}
	return true;
}

void pyroscope_write(const struct profile *profile, struct output *output)
{
	struct buffer *out = &output->pending;
	struct tree_walk walk;
	struct node node;

	tree_walk_start(&walk, profile, BY_NAME);
	while (output_drain(output) && tree_walk_next(&walk, &node)) {
		struct span name = node.depth ? profile_name(profile, node.frame) : SPAN("");

		buffer_add_varint(out, name.size);
		buffer_add(out, name);
		buffer_add_varint(out, node.self ? (uint64_t)(node.self / WEIGHT_ONE) : 0);
		buffer_add_varint(out, tree_walk_descend(&walk, node));
	}
	tree_walk_release(&walk);
}

static bool take_node(struct span *bytes, struct stored_node *node, struct error *error)
{
	uint64_t size;

	if (varint_take(bytes, &size) && size <= bytes->size) {
		if (size > RECORD_LIMIT)
			return FAIL(error, "a name is longer than the limit of 64 MiB");
		node->name = span_head(*bytes, size);
		*bytes = span_after(*bytes, size);
		if (varint_take(bytes, &node->self) && varint_take(bytes, &node->children))
			return node->self <= INT64_MAX ||
			       FAIL(error, "a weight overflows a 64-bit integer");
	}
	return FAIL(error, "not a Pyroscope tree, or a truncated or damaged one");
}

/* A node on the path from the root to the one being read. */
struct level {
	uint64_t unread; /* children */
	uint32_t size;   /* of its stack as text */
	uint32_t id;     /* among the deep nodes, if it is one */
};

/*
 * A node of a few bytes may repeat a stack of any depth, so adding each one could take quadratic
 * time. A deep node is interned as its parent and its frame instead, and added once, at the end.
 */
struct deep_nodes {
	struct interner keys; /* those at depth SHALLOW are whole paths */
	ARRAY(weight) sums;
};

static uint32_t add_deep_node(struct deep_nodes *deep, const struct frames *path, uint32_t parent,
                              weight self)
{
	const uint32_t link[] = { parent, ARRAY_LAST(*path) };
	uint32_t id = path->count == SHALLOW
	                      ? interner_add_bytes(&deep->keys, path->items, SHALLOW * sizeof *link)
	                      : interner_add_bytes(&deep->keys, link, sizeof link);

	if (id == deep->sums.count)
		ARRAY_PUSH(deep->sums, 0);
	weight_add(&deep->sums.items[id], self);
	return id;
}

static void add_deep_stack(const struct deep_nodes *deep, uint32_t id, struct frames *path,
                           struct profile *profile)
{
	struct span key = interner_get(&deep->keys, id);
	uint32_t link[2];

	for (path->count = SHALLOW; key.size == sizeof link;
	     key = interner_get(&deep->keys, link[0])) {
		memcpy(link, key.data, sizeof link);
		ARRAY_PUSH(*path, link[1]);
	}
	memcpy(path->items, key.data, key.size);
	frames_reverse(path->items + SHALLOW, path->count - SHALLOW);
	profile_add(profile, path->items, path->count, deep->sums.items[id]);
}

struct tree_reader {
	struct profile *profile;
	ARRAY(struct level) levels;
	struct frames path;
	struct deep_nodes deep;
};

static bool add_node(struct tree_reader *reader, const struct stored_node *node,
                     struct error *error)
{
	size_t depth = reader->levels.count;
	struct level level = { .unread = node->children };
	uint32_t parent_id = 0;

	/* The root's name is arbitrary. */
	if (depth) {
		struct level *parent = &ARRAY_LAST(reader->levels);

		parent->unread--;
		parent_id = parent->id;
		level.size = parent->size + (uint32_t)node->name.size + 1;
		if (level.size > RECORD_LIMIT)
			return FAIL(error, "a stack is longer than the limit of 64 MiB for a line");
		reader->path.count = depth - 1;
		ARRAY_PUSH(reader->path,
		           reader->profile ? profile_frame(reader->profile, node->name) : 0);
	}
	if (reader->profile && depth >= SHALLOW)
		level.id =
			add_deep_node(&reader->deep, &reader->path, parent_id, WEIGHT(node->self));
	else if (reader->profile && node->self)
		profile_add(reader->profile, reader->path.items, depth, WEIGHT(node->self));
	ARRAY_PUSH(reader->levels, level);
	while (reader->levels.count && !ARRAY_LAST(reader->levels).unread)
		reader->levels.count--;
	return true;
}

bool pyroscope_parse(struct span bytes, struct profile *profile, struct error *error)
{
	struct tree_reader reader = { .profile = profile };
	struct span rest = bytes;
	struct stored_node node;
	bool ok = true;

	while (ok && (rest.size || reader.levels.count))
		ok = take_node(&rest, &node, error) && add_node(&reader, &node, error);
	for (uint32_t id = 0; ok && id < reader.deep.sums.count; id++)
		if (reader.deep.sums.items[id])
			add_deep_stack(&reader.deep, id, &reader.path, profile);
	if (profile)
		profile_flush(profile);
	ARRAY_RELEASE(reader.levels);
	ARRAY_RELEASE(reader.path);
	interner_release(&reader.deep.keys);
	ARRAY_RELEASE(reader.deep.sums);
	return ok || FAIL_IN(error, "at byte %zu", bytes.size - rest.size);
}

static bool load_trees(struct parser *parser, struct input *input, uint64_t *line)
{
	struct buffer *bytes = parser->state;

	(void)line;
	bytes->size = 0;
	/* A file that may be skipped must not have been used in part. */
	return input_read_all(input, bytes, TREE_LIMIT, &parser->error) &&
	       (!parser->job.lenient ||
	        pyroscope_parse(buffer_span(bytes), NULL, &parser->error)) &&
	       pyroscope_parse(buffer_span(bytes), parser->profile, &parser->error);
}

static void release_trees(void *state)
{
	buffer_release(state);
}

static const struct file_format tree_files = {
	.state_size = sizeof(struct buffer),
	.load = load_trees,
	.release_state = release_trees,
};

const struct format pyroscope_format = { .probe = &pyroscope_probe, .whole = &tree_files };
