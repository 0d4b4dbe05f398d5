#include "report/tree_text.h"

#include "profile/tree.h"

/* Each round of gathering takes in calls that are this many times smaller. */
#define FINER_BY 1000
/* Skipping fewer frames than this would save too little to be worth the gap. */
#define SHORTEST_GAP 3
/* The numbers take about this many columns, and a name needs this many. */
#define NUMBER_COLUMNS 26
#define NAME_COLUMNS 28
/* However narrow the terminal, calls may be indented by this much. */
#define LEAST_INDENT_COLUMNS 8

struct call {
	struct node node;
	size_t parent;
	size_t children; /* in the whole tree */
	size_t rank;     /* by size, from the root's 0; always above its parent's */
	size_t shown_children;
	size_t level; /* the rows above it that it is indented under */
	size_t gap;   /* if not 0, its row stands for a chain of this many frames */
	bool has_row;
};

struct outline {
	ARRAY(struct call) calls; /* in preorder, with the heaviest sibling first */
	weight largest_ignored;   /* the size of the largest call that is not among them */
	struct call **by_size;
	size_t shown; /* the calls of a rank below this are shown, or are in a gap */
	bool has_gaps;
};

static void gather_calls(struct outline *outline, const struct profile *profile, weight least)
{
	struct tree_walk walk;
	struct call call = { 0 };

	outline->calls.count = 0;
	outline->largest_ignored = 0;
	tree_walk_start(&walk, profile, BY_SIZE);
	tree_walk_next(&walk, &call.node);
	call.children = tree_walk_descend(&walk, call.node);
	ARRAY_PUSH(outline->calls, call);
	while (tree_walk_next(&walk, &call.node)) {
		if (call.node.size < least) {
			outline->largest_ignored = MAX(outline->largest_ignored, call.node.size);
			continue;
		}
		/* The caller is the last call, or one of its callers. */
		call.parent = outline->calls.count - 1;
		while (outline->calls.items[call.parent].node.depth >= call.node.depth)
			call.parent = outline->calls.items[call.parent].parent;
		call.children = tree_walk_descend(&walk, call.node);
		ARRAY_PUSH(outline->calls, call);
	}
	tree_walk_release(&walk);
}

/* A large tree has millions of calls, so only those that could earn a row are gathered. */
static void gather_enough(struct outline *outline, const struct profile *profile, size_t rows)
{
	gather_calls(outline, profile, rows ? WEIGHT_CEILING : 0);
	while (outline->largest_ignored && outline->calls.count - 1 <= rows)
		gather_calls(outline, profile, outline->largest_ignored / FINER_BY);
}

static int compare_sizes(const void *first, const void *second)
{
	const struct call *a = *(struct call *const *)first, *b = *(struct call *const *)second;

	return a->node.size != b->node.size ? COMPARE(b->node.size, a->node.size) : COMPARE(a, b);
}

static void rank_calls(struct outline *outline)
{
	outline->by_size = memory_alloc(outline->calls.count, sizeof(struct call *));
	for (size_t i = 0; i < outline->calls.count; i++)
		outline->by_size[i] = &outline->calls.items[i];
	memory_sort(outline->by_size, outline->calls.count, sizeof(struct call *), compare_sizes);
	for (size_t i = 0; i < outline->calls.count; i++)
		outline->by_size[i]->rank = i;
}

/* The frames from `call` down that only pass on what their caller gave them. */
static size_t chain_length(const struct outline *outline, const struct call *call)
{
	weight least = outline->by_size[outline->shown - 1]->node.size;
	size_t length = 0;

	if (!call->parent || outline->calls.items[call->parent].shown_children != 1)
		return 0;
	/* A call's heaviest callee comes right after it. */
	while (call[length].shown_children == 1 && weight_abs(call[length].node.self) < least)
		length++;
	return length;
}

/* Lays out the `shown` largest calls, and returns the number of rows. */
static size_t arrange(struct outline *outline, size_t shown, bool may_skip)
{
	struct call *calls = outline->calls.items;
	size_t rows = 0, skipped = 0;

	outline->shown = shown;
	outline->has_gaps = false;
	for (size_t i = 0; i < outline->calls.count; i++) {
		calls[i].shown_children = 0;
		calls[calls[i].parent].shown_children += i && calls[i].rank < shown;
	}
	for (size_t i = 1; i < outline->calls.count; i++) {
		struct call *call = &calls[i], *parent = &calls[call->parent];

		call->level = parent->level + parent->has_row;
		call->has_row = call->rank < shown && !skipped;
		call->gap = call->has_row && may_skip ? chain_length(outline, call) : 0;
		if (call->gap < SHORTEST_GAP)
			call->gap = 0;
		skipped = call->gap ? call->gap - 1 : skipped - (skipped > 0);
		outline->has_gaps |= call->gap > 0;
		rows += call->has_row;
	}
	return rows;
}

static void fit(struct outline *outline, size_t rows)
{
	size_t fitting = 1, too_many = outline->calls.count + 1;

	if (!rows || outline->calls.count - 1 <= rows) {
		arrange(outline, outline->calls.count, false);
		return;
	}
	while (too_many - fitting > 1) {
		size_t middle = fitting + (too_many - fitting) / 2;

		*(arrange(outline, middle, true) <= rows ? &fitting : &too_many) = middle;
	}
	arrange(outline, fitting, true);
}

static void add_rows(const struct outline *outline, const struct profile *profile,
                     struct table *table)
{
	const struct call *calls = outline->calls.items;
	size_t taken = NUMBER_COLUMNS + NAME_COLUMNS, deepest = 0;
	size_t room = MAX(table->style.columns, taken + LEAST_INDENT_COLUMNS) - taken;
	struct buffer name = { 0 };

	for (size_t i = 1; i < outline->calls.count; i++)
		deepest = MAX(deepest, calls[i].has_row ? calls[i].level : 0);
	for (const struct call *call = calls + 1; call < calls + outline->calls.count; call++) {
		size_t indent = call->level * (2 * deepest <= room ? 2 : 1);

		if (!call->has_row)
			continue;
		name.size = 0;
		if (call->gap)
			buffer_printf(&name, "(%zu frames)", call->gap);
		else
			buffer_add(&name, profile_name(profile, call->node.frame));
		table_add_amount(table, call->node.total);
		table_add_share(table, call->node.total, calls->node.size);
		if (call->node.self && !call->gap)
			table_add_share(table, call->node.self, calls->node.size);
		else
			table_add_text(table, "%s", "");
		/* Where there is no room to indent further, a number gives the level. */
		if (indent > room)
			table_add_text(table, "%zu", call->level + 1);
		else
			table_add_text(table, "%s", "");
		table_end_row(table, buffer_span(&name), MIN(indent, room));
	}
	buffer_release(&name);
}

static void describe_omissions(const struct outline *outline, struct buffer *prose)
{
	const struct call *calls = outline->calls.items;
	weight largest = outline->shown < outline->calls.count
	                         ? outline->by_size[outline->shown]->node.size
	                         : outline->largest_ignored;
	size_t branches = 0;

	for (const struct call *call = calls; call < calls + outline->calls.count; call++)
		if (call->rank < outline->shown)
			branches += call->children - call->shown_children;
	if (branches)
		buffer_printf(prose, "Left out: %zu smaller %s, the largest with %.2f%%.\n",
		              branches, branches == 1 ? "branch" : "branches",
		              percent_of(largest, calls->node.size));
	if (outline->has_gaps)
		buffer_add(prose,
		           SPAN("\"(N frames)\" stands for a chain with no large branch.\n"));
	if (prose->size)
		buffer_add(prose, SPAN("-n N shows N rows, and -n 0 the whole tree."));
}

void tree_write_text(const struct profile *profile, struct table_style style, struct output *output)
{
	static const struct table_column columns[] = {
		{ "total", IN_TEXT, false },
		{ "total%", IN_TEXT, false },
		{ "self%", IN_TEXT, false },
		{ "", IN_TEXT, false },
	};
	struct table table = TABLE(style, columns, &profile->unit, output);
	struct outline outline = { 0 };
	struct buffer prose = { 0 };

	gather_enough(&outline, profile, style.rows);
	rank_calls(&outline);
	fit(&outline, style.rows);
	buffer_add(&prose, SPAN("Total: "));
	table_describe_total(&table, &prose, outline.calls.items->node.total,
	                     outline.calls.items->node.size);
	table_write_prose(&table, &prose);
	add_rows(&outline, profile, &table);
	table_finish(&table, 0);
	describe_omissions(&outline, &prose);
	table_write_prose(&table, &prose);
	ARRAY_RELEASE(outline.calls);
	free(outline.by_size);
}
