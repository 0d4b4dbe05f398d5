#include "formats/pyroscope/pyroscope.h"

#include "base/varint.h"
#include "profile/tree.h"
#include "read/call_stack.h"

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

struct tree_reader {
	struct sink *sink;
	ARRAY(uint64_t) unread; /* children of each node from the root to the one being read */
	struct call_stack calls;
};

/* Most nodes have one child and no weight, and so need no stack of their own. */
static void add_node(struct tree_reader *reader, const struct stored_node *node)
{
	struct sink *sink = reader->sink;
	size_t depth = reader->unread.count;

	/* The root's name is arbitrary. */
	if (depth) {
		ARRAY_LAST(reader->unread)--;
		call_stack_cut(&reader->calls, depth - 1);
		call_stack_push(&reader->calls, profile_frame(sink->profile, node->name));
	}
	ARRAY_PUSH(reader->unread, node->children);
	if (node->children > 1)
		call_stack_id(&reader->calls, sink, 0, depth);
	/* Pyroscope takes a `;` at the end of a stack for one more frame, which has no name. */
	depth -= depth && !node->name.size;
	if (node->self)
		sink_add(sink, (struct sample){ call_stack_id(&reader->calls, sink, 0, depth), 0,
		                                NO_TIME, WEIGHT(node->self) });
	while (reader->unread.count && !ARRAY_LAST(reader->unread))
		reader->unread.count--;
}

/* A file may hold several trees. */
static bool load_trees(struct parser *parser, struct input *input, uint64_t *line)
{
	struct tree_reader reader = { .sink = &parser->sink };
	struct buffer bytes = { 0 };
	bool ok = input_read_all(input, &bytes, TREE_LIMIT, &parser->error);
	struct stored_node node;

	(void)line;
	for (struct span rest = buffer_span(&bytes); ok && (rest.size || reader.unread.count);) {
		if ((ok = take_node(&rest, &node, &parser->error)))
			add_node(&reader, &node);
		else
			error_prepend(&parser->error, "at byte %zu", bytes.size - rest.size);
	}
	ARRAY_RELEASE(reader.unread);
	call_stack_release(&reader.calls);
	buffer_release(&bytes);
	return ok;
}

const struct format pyroscope_format = {
	.probe = &pyroscope_probe,
	.whole = &(const struct file_format){ .load = load_trees },
};
