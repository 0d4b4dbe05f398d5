#include "report/tree_text.h"

#include "profile/tree.h"
#include "report/scaling.h"

/* Each round of gathering takes in calls that are this many times smaller. */
#define FINER_BY 1000
/* Skipping fewer frames than this would save too little to be worth the gap. */
#define SHORTEST_GAP 3
/* The numbers take about this many columns, and a name needs this many. */
#define NUMBER_COLUMNS 26
#define COMPARED_NUMBER_COLUMNS 36
#define NAME_COLUMNS 28
/* However narrow the terminal, calls may be indented by this much. */
#define LEAST_INDENT_COLUMNS 8

struct call {
	struct node node;
	weight worth; /* its size, or in a comparison the largest change at or below it */
	size_t parent;
	size_t children; /* in the whole tree */
	size_t rank;     /* by worth, from the root's 0; always above its parent's */
	size_t shown_children;
	size_t level; /* the rows above it that it is indented under */
	size_t gap;   /* if not 0, its row stands for a chain of this many frames */
	bool has_row;
};

struct outline {
	ARRAY(struct call) calls; /* in preorder, with the sibling of most worth first */
	weight largest_ignored;   /* the size of the largest call that is not among them */
	struct call **by_worth;
	bool compares;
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

static weight change_of(const struct call *call)
{
	return change_without_noise(call->node.before, call->node.total);
}

static int compare_worths(const void *first, const void *second)
{
	const struct call *a = *(struct call *const *)first, *b = *(struct call *const *)second;

	return a->worth != b->worth ? COMPARE(b->worth, a->worth) : COMPARE(a, b);
}

static void rank_calls(struct outline *outline)
{
	struct call *calls = outline->calls.items;
	size_t count = outline->calls.count;

	free(outline->by_worth);
	outline->by_worth = memory_alloc(count, sizeof(struct call *));
	for (size_t i = count; i--;) {
		weight own =
			outline->compares ? weight_abs(change_of(&calls[i])) : calls[i].node.size;

		calls[i].worth = MAX(calls[i].worth, own);
		calls[calls[i].parent].worth = MAX(calls[calls[i].parent].worth, calls[i].worth);
		outline->by_worth[i] = &calls[i];
	}
	memory_sort(outline->by_worth, count, sizeof(struct call *), compare_worths);
	for (size_t i = 0; i < count; i++)
		outline->by_worth[i]->rank = i;
}

/* A large tree has millions of calls, so only those that could earn a row are gathered. */
static void gather_enough(struct outline *outline, const struct profile *profile, size_t rows)
{
	weight least = rows ? WEIGHT_CEILING : 0;

	do {
		gather_calls(outline, profile, least);
		rank_calls(outline);
		least = outline->largest_ignored / FINER_BY;
	} while (outline->largest_ignored &&
	         (outline->calls.count - 1 <= rows ||
	          outline->by_worth[rows]->worth < outline->largest_ignored));
}

/* Calls are gathered by size. This puts siblings in the order of their ranks instead. */
static void order_by_rank(struct outline *outline)
{
	size_t count = outline->calls.count;
	struct call *calls = outline->calls.items, *ordered = memory_alloc(count, sizeof *ordered);
	struct {
		size_t below, place, next; /* the calls below it, its place, and its next child's */
	} *spans = memory_zeroed(count, sizeof *spans);

	for (size_t i = count - 1; i; i--)
		spans[calls[i].parent].below += spans[i].below + 1;
	for (size_t rank = 0; rank < count; rank++) {
		size_t i = (size_t)(outline->by_worth[rank] - calls), parent = calls[i].parent;
		size_t place = spans[i].place = spans[parent].next;

		spans[parent].next += spans[i].below + 1;
		spans[i].next = place + 1;
		ordered[place] = calls[i];
		ordered[place].parent = spans[parent].place;
		outline->by_worth[rank] = &ordered[place];
	}
	free(spans);
	free(calls);
	outline->calls.items = ordered;
}

/* What a call does not pass on to its first callee, which comes right after it. */
static weight kept_by(const struct outline *outline, const struct call *call)
{
	return weight_abs(outline->compares ? change_of(call) - change_of(call + 1)
	                                    : call->node.self);
}

/* The frames from `call` down that only pass on what their caller gave them. */
static size_t chain_length(const struct outline *outline, const struct call *call)
{
	weight least = outline->by_worth[outline->shown - 1]->worth;
	size_t length = 0;

	if (!call->parent || outline->calls.items[call->parent].shown_children != 1)
		return 0;
	while (call[length].shown_children == 1 && kept_by(outline, &call[length]) < least)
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

static void add_weights(struct table *table, const struct call *call, const struct node *root)
{
	table_add_amount(table, call->node.total);
	table_add_share(table, call->node.total, root->size);
	if (call->node.self && !call->gap)
		table_add_share(table, call->node.self, root->size);
	else
		table_add_text(table, "%s", "");
}

static void add_change(struct table *table, const struct call *call)
{
	weight before = call->node.before, now = call->node.total, change = change_of(call);
	struct buffer text = { 0 };

	table_add_amount(table, weight_for_people(before));
	table_add_amount(table, weight_for_people(now));
	if (change > 0)
		buffer_add_char(&text, '+');
	unit_add_amount(&text, table->unit, weight_for_people(change));
	table_add_text(table, "%s", buffer_string(&text));
	if (change && before && now)
		table_add_text(table, "%+.1f%%", percent_of(change, weight_abs(before)));
	else
		table_add_text(table, "%s", !change ? "" : now ? "new" : "gone");
	buffer_release(&text);
}

static void add_rows(const struct outline *outline, const struct profile *profile,
                     struct table *table)
{
	const struct call *calls = outline->calls.items;
	size_t taken =
		(outline->compares ? COMPARED_NUMBER_COLUMNS : NUMBER_COLUMNS) + NAME_COLUMNS;
	size_t deepest = 0;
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
		if (outline->compares)
			add_change(table, call);
		else
			add_weights(table, call, &calls->node);
		/* Where there is no room to indent further, a number gives the level. */
		if (indent > room)
			table_add_text(table, "%zu", call->level + 1);
		else
			table_add_text(table, "%s", "");
		table_end_row(table, buffer_span(&name), MIN(indent, room));
	}
	buffer_release(&name);
}

static void describe_omissions(const struct outline *outline, const struct unit *unit,
                               struct buffer *prose)
{
	const struct call *calls = outline->calls.items;
	weight largest = outline->shown < outline->calls.count
	                         ? outline->by_worth[outline->shown]->worth
	                         : outline->largest_ignored;
	size_t branches = 0;

	for (const struct call *call = calls; call < calls + outline->calls.count; call++)
		if (call->rank < outline->shown)
			branches += call->children - call->shown_children;
	if (branches && outline->compares) {
		buffer_printf(prose, "Left out: %zu %s, with no change of more than ", branches,
		              branches == 1 ? "branch" : "branches");
		unit_add_amount(prose, unit,
		                weight_for_people(MAX(largest, outline->largest_ignored)));
		buffer_add(prose, SPAN(".\n"));
	} else if (branches) {
		buffer_printf(prose, "Left out: %zu smaller %s, the largest with %.2f%%.\n",
		              branches, branches == 1 ? "branch" : "branches",
		              percent_of(largest, calls->node.size));
	}
	if (outline->has_gaps)
		buffer_add(prose,
		           SPAN("\"(N frames)\" stands for a chain with no large branch.\n"));
	if (prose->size)
		buffer_add(prose, SPAN("-n N shows N rows, and -n 0 the whole tree."));
}

static void write_total(const struct profile *profile, const struct node *root, struct table *table)
{
	struct buffer prose = { 0 };

	buffer_add(&prose, SPAN("Total: "));
	if (profile->compares) {
		table_describe_amount(table, &prose, weight_for_people(root->before));
		buffer_printf(&prose, " before%s, ", scaling_note(profile));
		table_describe_amount(table, &prose, weight_for_people(root->total));
		buffer_add(&prose, SPAN(" after"));
	} else {
		table_describe_total(table, &prose, root->total, root->size);
	}
	table_write_prose(table, &prose);
}

void tree_write_text(const struct profile *profile, struct table_style style, struct output *output)
{
	static const struct table_column columns[] = {
		{ "total", IN_TEXT, false },
		{ "total%", IN_TEXT, false },
		{ "self%", IN_TEXT, false },
		{ "", IN_TEXT, false },
	};
	static const struct table_column compared_columns[] = {
		{ "before", IN_TEXT, false }, { "after", IN_TEXT, false },
		{ "change", IN_TEXT, false }, { "", IN_TEXT, false },
		{ "", IN_TEXT, false },
	};
	struct table table = TABLE(style, columns, &profile->unit, output);
	struct outline outline = { .compares = profile->compares };
	struct buffer prose = { 0 };

	gather_enough(&outline, profile, style.rows);
	if (profile->compares) {
		table = (struct table)TABLE(style, compared_columns, &profile->unit, output);
		order_by_rank(&outline);
	}
	fit(&outline, style.rows);
	write_total(profile, &outline.calls.items->node, &table);
	add_rows(&outline, profile, &table);
	table_finish(&table, 0);
	describe_omissions(&outline, &profile->unit, &prose);
	table_write_prose(&table, &prose);
	ARRAY_RELEASE(outline.calls);
	free(outline.by_worth);
}
