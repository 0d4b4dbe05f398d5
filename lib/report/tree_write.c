#include "report/tree_write.h"

#include "base/text.h"

/* Each name, escaped once however many nodes have it. */
struct escaped_names {
	struct span *items;
	struct arena arena;
};

static void escape_names(struct escaped_names *names, const struct profile *profile,
                         void (*escape)(struct buffer *, struct span))
{
	uint32_t count = interner_count(&profile->names);
	struct buffer name = { 0 };

	*names = (struct escaped_names){ .items = memory_alloc((size_t)count + 1,
		                                               sizeof(struct span)) };
	for (uint32_t frame = 0; frame <= count; frame++) {
		name.size = 0;
		escape(&name, frame ? profile_name(profile, frame - 1) : TREE_ROOT_NAME);
		names->items[frame] = arena_copy(&names->arena, buffer_span(&name));
	}
	buffer_release(&name);
}

/* The root's frame, NO_ID, wraps round to the first. */
static struct span name_of(const struct escaped_names *names, const struct node *node)
{
	return names->items[(uint32_t)(node->frame + 1)];
}

static void escaped_names_release(struct escaped_names *names)
{
	free(names->items);
	arena_release(&names->arena);
}

void tree_visit_rows(const struct profile *profile, tree_row_fn *visit, void *context)
{
	struct nodes level = { 0 }, below = { 0 };
	struct tree tree;
	int64_t row = 0, parent = 0;
	bool goes_on;

	tree_init(&tree, profile);
	ARRAY_PUSH(level, tree_root(&tree));
	goes_on = visit(context, level.items, row++, -1);
	while (level.count) {
		struct nodes done = level;

		for (size_t i = 0; i < level.count && goes_on; i++, parent++) {
			size_t first = below.count;

			tree_prefetch(&tree, &level.items[MIN(i + STACKS_AHEAD, level.count - 1)]);
			tree_children(&tree, level.items[i], BY_TOTAL, &below);
			for (; first < below.count && goes_on; first++)
				goes_on = visit(context, &below.items[first], row++, parent);
		}
		level = below;
		below = done;
		below.count = 0;
	}
	ARRAY_RELEASE(level);
	ARRAY_RELEASE(below);
	tree_release(&tree);
}

struct row_writer {
	struct output *output;
	struct escaped_names names;
};

static bool write_row(void *context, const struct node *node, int64_t row, int64_t parent)
{
	struct row_writer *writer = context;
	struct buffer *out = &writer->output->pending;
	const int64_t places[] = { row, parent, node->depth };

	for (size_t i = 0; i < LENGTH(places); i++) {
		buffer_add_i64(out, places[i]);
		buffer_add_char(out, '\t');
	}
	buffer_add_weight(out, node->self);
	buffer_add_char(out, '\t');
	buffer_add_weight(out, node->total);
	buffer_add_char(out, '\t');
	buffer_add(out, name_of(&writer->names, node));
	buffer_add_char(out, '\n');
	return output_drain(writer->output);
}

void tree_write_table(const struct profile *profile, struct output *output)
{
	struct row_writer writer = { .output = output };

	escape_names(&writer.names, profile, text_add_tsv);
	tree_visit_rows(profile, write_row, &writer);
	escaped_names_release(&writer.names);
}

void tree_write_json(const struct profile *profile, struct output *output)
{
	struct buffer *out = &output->pending;
	struct tree_walk walk;
	struct escaped_names names;
	struct node node;
	uint32_t open = 0; /* objects whose list of children is not yet closed */

	tree_walk_start(&walk, profile, BY_NAME);
	escape_names(&names, profile, text_add_json);
	while (output_drain(output) && tree_walk_next(&walk, &node)) {
		bool has_sibling = open > node.depth;

		for (; open > node.depth; open--)
			buffer_add(out, SPAN("]}"));
		buffer_add(out, has_sibling ? SPAN(",{\"name\":") : SPAN("{\"name\":"));
		buffer_add(out, name_of(&names, &node));
		buffer_add(out, SPAN(",\"value\":"));
		buffer_add_weight(out, node.total);
		buffer_add(out, SPAN(",\"children\":["));
		open++;
		tree_walk_descend(&walk, node);
	}
	for (; open; open--)
		buffer_add(out, SPAN("]}"));
	buffer_add_char(out, '\n');
	escaped_names_release(&names);
	tree_walk_release(&walk);
}
