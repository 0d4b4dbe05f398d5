#include "report/tree_write.h"

#include "base/text.h"
#include "profile/tree.h"

#define ROOT_NAME SPAN("root")

/* Each name, escaped once however many nodes have it. */
struct spellings {
	struct span *names;
	struct arena arena;
};

static void spell_names(struct spellings *spellings, const struct profile *profile,
                        void (*escape)(struct buffer *, struct span))
{
	uint32_t count = interner_count(&profile->names);
	struct buffer name = { 0 };

	*spellings =
		(struct spellings){ .names = memory_alloc((size_t)count + 1, sizeof(struct span)) };
	for (uint32_t frame = 0; frame <= count; frame++) {
		name.size = 0;
		escape(&name, frame ? profile_name(profile, frame - 1) : ROOT_NAME);
		spellings->names[frame] = arena_copy(&spellings->arena, buffer_span(&name));
	}
	buffer_release(&name);
}

/* The root's frame, NO_ID, wraps round to the first. */
static struct span spelling_of(const struct spellings *spellings, const struct node *node)
{
	return spellings->names[(uint32_t)(node->frame + 1)];
}

static void spellings_release(struct spellings *spellings)
{
	free(spellings->names);
	arena_release(&spellings->arena);
}

static void add_row(struct buffer *out, int64_t row, int64_t parent, const struct node *node,
                    struct span name)
{
	const int64_t places[] = { row, parent, node->depth };

	for (size_t i = 0; i < LENGTH(places); i++) {
		buffer_add_i64(out, places[i]);
		buffer_add_char(out, '\t');
	}
	buffer_add_weight(out, node->self);
	buffer_add_char(out, '\t');
	buffer_add_weight(out, node->total);
	buffer_add_char(out, '\t');
	buffer_add(out, name);
	buffer_add_char(out, '\n');
}

void tree_write_table(const struct profile *profile, struct output *output)
{
	struct nodes level = { 0 }, below = { 0 };
	struct spellings names;
	struct tree tree;
	int64_t row = 0, parent = 0;

	tree_init(&tree, profile);
	spell_names(&names, profile, text_add_printable);
	ARRAY_PUSH(level, tree_root(&tree));
	add_row(&output->pending, row++, -1, level.items, spelling_of(&names, level.items));
	while (level.count) {
		struct nodes done = level;

		for (size_t i = 0; i < level.count && output_drain(output); i++, parent++) {
			size_t first = below.count;

			tree_prefetch(&tree, &level.items[MIN(i + STACKS_AHEAD, level.count - 1)]);
			tree_children(&tree, level.items[i], BY_TOTAL, &below);
			for (; first < below.count; first++)
				add_row(&output->pending, row++, parent, &below.items[first],
				        spelling_of(&names, &below.items[first]));
		}
		level = below;
		below = done;
		below.count = 0;
	}
	ARRAY_RELEASE(level);
	ARRAY_RELEASE(below);
	spellings_release(&names);
	tree_release(&tree);
}

void tree_write_json(const struct profile *profile, struct output *output)
{
	struct buffer *out = &output->pending;
	struct tree_walk walk;
	struct spellings names;
	struct node node;
	uint32_t open = 0; /* objects whose list of children is not yet closed */

	tree_walk_start(&walk, profile, BY_NAME);
	spell_names(&names, profile, text_add_json);
	while (output_drain(output) && tree_walk_next(&walk, &node)) {
		bool has_sibling = open > node.depth;

		for (; open > node.depth; open--)
			buffer_add(out, SPAN("]}"));
		buffer_add(out, has_sibling ? SPAN(",{\"name\":") : SPAN("{\"name\":"));
		buffer_add(out, spelling_of(&names, &node));
		buffer_add(out, SPAN(",\"value\":"));
		buffer_add_weight(out, node.total);
		buffer_add(out, SPAN(",\"children\":["));
		open++;
		tree_walk_descend(&walk, node);
	}
	for (; open; open--)
		buffer_add(out, SPAN("]}"));
	buffer_add_char(out, '\n');
	spellings_release(&names);
	tree_walk_release(&walk);
}
