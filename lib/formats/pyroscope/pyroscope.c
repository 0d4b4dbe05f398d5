#include "formats/pyroscope/pyroscope.h"

#include "base/varint.h"
#include "profile/tree.h"

#define TREE_LIMIT ((size_t)2 << 30)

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

bool pyroscope_parse(struct span bytes, struct profile *profile, struct error *error)
{
	ARRAY(uint64_t) unread = { 0 }; /* children, of the root and of each node on the path */
	struct frames path = { 0 };
	struct span rest = bytes;
	struct stored_node node;
	bool ok = true;

	while ((rest.size || unread.count) && (ok = take_node(&rest, &node, error))) {
		/* The root's name is arbitrary. */
		if (unread.count) {
			path.count = unread.count - 1;
			ARRAY_PUSH(path, profile ? profile_frame(profile, node.name) : 0);
			ARRAY_LAST(unread)--;
		}
		if (profile && node.self)
			profile_add(profile, path.items, unread.count, WEIGHT(node.self));
		ARRAY_PUSH(unread, node.children);
		while (unread.count && !ARRAY_LAST(unread))
			unread.count--;
	}
	if (profile)
		profile_flush(profile);
	ARRAY_RELEASE(unread);
	ARRAY_RELEASE(path);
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
