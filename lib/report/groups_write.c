#include "report/groups_write.h"

#include <inttypes.h>

#include "base/text.h"
#include "read/slices.h"
#include "report/groups_verdict.h"
#include "report/shorten.h"

#define BAR_CELLS 10
#define USUAL_CELL "\xe2\x96\x91"  /* light shade */
#define EXCESS_CELL "\xe2\x96\x88" /* full block */

/* What a line of text needs beside the group's name, without the two shares and with them. */
#define COLUMNS_WITHOUT_SHARES 55
#define COLUMNS_WITH_SHARES 68

/* More empty slices than this in a row are shown as one. */
#define MOST_EMPTY_ROWS 10
/* In a longer table the verdict scrolls off a terminal, so it is repeated at the end. */
#define SCREEN_ROWS 40

struct report {
	const struct groups *groups;
	struct table table;
	const struct group **rows;
	struct short_name *names; /* of the rows */
	weight largest;           /* the weight of a full bar */
	struct arena arena;
};

static int compare_totals(const void *first, const void *second)
{
	const struct group *a = *(const struct group *const *)first;
	const struct group *b = *(const struct group *const *)second;

	return a->total != b->total ? COMPARE(b->total, a->total) : COMPARE(a, b);
}

static int compare_excesses(const void *first, const void *second)
{
	const struct group *a = *(const struct group *const *)first;
	const struct group *b = *(const struct group *const *)second;

	return a->excess != b->excess ? COMPARE(b->excess, a->excess) : COMPARE(a, b);
}

static weight bar_weight(const struct report *report, const struct group *group)
{
	return report->groups->follows ? group->value : group->total;
}

static void order_rows(struct report *report, enum group_order order)
{
	size_t count = report->groups->list.count;

	report->rows = memory_alloc(count, sizeof(struct group *));
	for (size_t i = 0; i < count; i++) {
		report->rows[i] = &report->groups->list.items[i];
		report->largest = MAX(report->largest, bar_weight(report, report->rows[i]));
	}
	if (order != GROUPS_BY_NAME)
		memory_sort(report->rows, count, sizeof(struct group *),
		            order == GROUPS_BY_TOTAL ? compare_totals : compare_excesses);
}

/* Only text shortens the names of groups. Returns the width of the widest. */
static size_t fit_names(struct report *report, size_t count, struct table_style style)
{
	size_t room = MAX(style.columns, COLUMNS_WITHOUT_SHARES + SHORT_NAME_LEAST_COLUMNS) -
	              COLUMNS_WITHOUT_SHARES;
	size_t widest = 0;

	report->names = memory_alloc(count, sizeof *report->names);
	for (size_t i = 0; i < count; i++)
		report->names[i] =
			(struct short_name){ report->rows[i]->name, room, report->rows[i]->name };
	if (style.format == TABLE_TEXT)
		shorten_names(report->names, count, &report->arena);
	for (size_t i = 0; i < count; i++)
		widest = MAX(widest, text_width(report->names[i].shown));
	return widest;
}

static size_t cells_for(const struct report *report, weight value)
{
	return (size_t)weight_scale(value, BAR_CELLS, report->largest, ROUND_NEAREST);
}

/* The solid part of a bar is an excess that stands out. */
static void add_bar(struct report *report, const struct group *group)
{
	weight length = bar_weight(report, group);
	size_t solid = group->stands_out ? MAX(cells_for(report, group->excess), 1) : 0;
	struct buffer bar = { 0 };

	for (size_t i = 0; length && i < MAX(cells_for(report, length), 1); i++)
		buffer_add(&bar, i < solid ? SPAN(EXCESS_CELL) : SPAN(USUAL_CELL));
	table_add_text(&report->table, "%s", buffer_string(&bar));
	buffer_release(&bar);
}

static void add_share(struct table *table, const struct group *group, double share)
{
	if (table->style.format == TABLE_TSV)
		table_add_text(table, "%.2f", 100 * share);
	else if (group->function.size)
		table_add_text(table, "%.0f%%", 100 * share);
	else
		table_add_text(table, "%s", "");
}

static bool add_group(struct report *report, const struct group *group, struct span name)
{
	struct table *table = &report->table;
	bool is_tsv = table->style.format == TABLE_TSV;

	table_add_name(table, name);
	table_add_amount(table, group->total);
	add_bar(report, group);
	table_add_amount(table, is_tsv ? group->excess : group_rounded_excess(group));
	add_share(table, group, (double)group->value / (double)group->total);
	add_share(table, group, group->usual_share);
	table_add_text(table, "%s", group->stands_out ? "*" : "");
	return table_end_row(table, group->function, 0);
}

/* Adds the slices that lie between two groups. */
static void add_empty_slices(struct report *report, const struct group *before,
                             const struct group *after)
{
	struct table *table = &report->table;
	int64_t step = report->groups->step, count = (after->start - before->start) / step - 1;
	struct buffer text = { 0 };

	for (int64_t i = 1; i <= (count > MOST_EMPTY_ROWS ? 1 : count); i++) {
		text.size = 0;
		slice_add_name(&text, before->start + i * step, step);
		table_add_name(table, buffer_span(&text));
		table_add_amount(table, 0);
		while (table->next_column < table->column_count)
			table_add_text(table, "%s", "");
		buffer_set(&text, SPAN("(no samples)"));
		if (count > MOST_EMPTY_ROWS) {
			text.size = 0;
			buffer_printf(&text, "(%" PRId64 " empty slices)", count);
		}
		table_end_row(table, buffer_span(&text), 0);
	}
	buffer_release(&text);
}

void groups_write(const struct groups *groups, enum group_order order, const struct unit *unit,
                  struct table_style style, struct output *output)
{
	struct report report = { .groups = groups };
	size_t shown = table_rows_shown(style, groups->list.count);
	bool shows_gaps = groups->step && order == GROUPS_BY_NAME && style.format != TABLE_TSV;
	struct table_column columns[] = {
		{ "group", IN_ALL, true },   { "total", IN_ALL, false }, { "", FOR_PEOPLE, true },
		{ "excess", IN_ALL, false }, { "share", IN_ALL, false }, { "usual", IN_ALL, false },
		{ "", FOR_PEOPLE, true },
	};

	order_rows(&report, order);
	if (fit_names(&report, shown, style) + COLUMNS_WITH_SHARES > style.columns)
		columns[4].formats = columns[5].formats = IN_TSV | IN_MARKDOWN;
	report.table = (struct table)TABLE(style, columns, unit, output);
	groups_write_verdict(groups, &report.table);
	for (size_t i = 0; i < shown; i++) {
		if (i && shows_gaps)
			add_empty_slices(&report, report.rows[i - 1], report.rows[i]);
		if (!add_group(&report, report.rows[i], report.names[i].shown))
			break;
	}
	table_finish(&report.table, groups->list.count - shown);
	if (shown > SCREEN_ROWS && style.format == TABLE_TEXT)
		groups_write_verdict(groups, &report.table);
	free(report.rows);
	free(report.names);
	arena_release(&report.arena);
}
