#include "report/rank_write.h"

/* In a narrower terminal, the names need the room that the bars would take. */
#define COLUMNS_FOR_BARS 72

static void add_weight(struct table *table, const struct ranking *ranking, weight value)
{
	table_add_amount(table, value);
	table_add_share(table, value, ranking->now.size);
}

void ranking_write_weights(const struct ranking *ranking, struct table_style style,
                           struct output *output)
{
	const struct table_column columns[] = {
		{ "self", IN_ALL, false },
		{ "self%", FOR_PEOPLE, false },
		{ "total", IN_ALL, false },
		{ "total%", FOR_PEOPLE, false },
		{ "", style.columns < COLUMNS_FOR_BARS ? 0 : IN_TEXT, true },
	};
	struct table table = TABLE(style, columns, &ranking->now.unit, output);
	size_t shown = table_rows_shown(style, ranking->rows.count);
	struct buffer title = { 0 };

	buffer_add(&title, SPAN("Total: "));
	table_describe_total(&table, &title, ranking->now.total, ranking->now.size);
	table_write_prose(&table, &title);
	for (size_t i = 0; i < shown; i++) {
		const struct ranked *row = &ranking->rows.items[i];

		add_weight(&table, ranking, row->now.self);
		add_weight(&table, ranking, row->now.total);
		table_add_bar(&table, row->key, ranking->rows.items[0].key);
		if (!table_end_row(&table, row->name, 0))
			break;
	}
	table_finish(&table, ranking->rows.count - shown);
}

static void add_change(struct table *table, const struct ranking *ranking, weight before,
                       weight now)
{
	table_add_text(table, "%+.2f", weight_to_double(ranking_change(ranking, before, now)));
	table_add_share(table, before, ranking->before.size);
	table_add_share(table, now, ranking->now.size);
}

void ranking_write_changes(const struct ranking *ranking, struct table_style style,
                           struct output *output)
{
	static const struct table_column columns[] = {
		{ "total", IN_ALL, false }, { "before", IN_ALL, false }, { "after", IN_ALL, false },
		{ "self", IN_ALL, false },  { "before", IN_ALL, false }, { "after", IN_ALL, false },
		{ "", FOR_PEOPLE, true },
	};
	struct table table = TABLE(style, columns, &ranking->before.unit, output);
	size_t shown = table_rows_shown(style, ranking->rows.count);
	struct buffer title = { 0 };

	buffer_add(&title, SPAN("Total: "));
	table_describe_total(&table, &title, ranking->before.total, ranking->before.size);
	buffer_add(&title, SPAN(" before, "));
	table.unit = &ranking->now.unit;
	table_describe_total(&table, &title, ranking->now.total, ranking->now.size);
	buffer_add(&title, shown ? SPAN(" after.\nChanges are in percentage points of each total.")
	                         : SPAN(" after.\nNo function's share changed."));
	table_write_prose(&table, &title);
	for (size_t i = 0; i < shown; i++) {
		const struct ranked *row = &ranking->rows.items[i];

		add_change(&table, ranking, row->before.total, row->now.total);
		add_change(&table, ranking, row->before.self, row->now.self);
		table_add_text(&table, "%s",
		               !row->now.total      ? "gone"
		               : !row->before.total ? "new"
		                                    : "");
		if (!table_end_row(&table, row->name, 0))
			break;
	}
	table_finish(&table, ranking->rows.count - shown);
}
