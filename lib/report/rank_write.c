#include "report/rank_write.h"

/* In a narrower terminal, the names need the room that the bars would take. */
#define COLUMNS_FOR_BARS 72
/* Likewise for the self shares, beside their change. */
#define COLUMNS_FOR_SELF_SHARES 110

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

static void add_share_change(struct table *table, const struct ranking *ranking, weight before,
                             weight now)
{
	table_add_text(table, "%+.2f", weight_to_double(ranking_change(ranking, before, now)));
}

static void add_side(struct table *table, const struct ranked_profile *side, weight total)
{
	table->unit = &side->unit;
	table_add_amount(table, total);
	table_add_share(table, total, side->size);
}

static bool add_changes(struct table *table, const struct ranking *ranking,
                        const struct ranked *row)
{
	weight change = row->now.total - row->before.total;
	struct buffer amount = { 0 };

	unit_add_amount(&amount, &ranking->now.unit, change);
	table_add_text(table, "%s%s", change > 0 ? "+" : "", buffer_string(&amount));
	buffer_release(&amount);
	add_share_change(table, ranking, row->before.total, row->now.total);
	add_side(table, &ranking->before, row->before.total);
	add_side(table, &ranking->now, row->now.total);
	add_share_change(table, ranking, row->before.self, row->now.self);
	table_add_share(table, row->before.self, ranking->before.size);
	table_add_share(table, row->now.self, ranking->now.size);
	table_add_text(table, "%s", !row->now.total ? "gone" : !row->before.total ? "new" : "");
	table_add_amount_behind(table, row->before.total);
	table_add_amount_behind(table, row->now.total);
	table_add_amount_behind(table, row->before.self);
	table_add_amount_behind(table, row->now.self);
	return table_end_row(table, row->name, 0);
}

static const char *explanation(const struct ranking *ranking, bool is_by_amount)
{
	if (!ranking->rows.count)
		return ranking->before.total == ranking->now.total
		               ? "No function's share changed."
		               : "The totals differ, and every function kept its share.";
	return is_by_amount
	               ? "The largest changes in amount come first. Total and self are in points."
	               : "Changes are in percentage points of each total.";
}

void ranking_write_changes(const struct ranking *ranking, bool is_by_amount,
                           struct table_style style, struct output *output)
{
	unsigned self_shares =
		style.columns < COLUMNS_FOR_SELF_SHARES ? IN_TSV | IN_MARKDOWN : IN_ALL;
	const struct table_column columns[] = {
		{ "change", is_by_amount ? FOR_PEOPLE : 0, false },
		{ "total", IN_ALL, false },
		{ "before", FOR_PEOPLE, false },
		{ "", IN_ALL, false },
		{ "after", FOR_PEOPLE, false },
		{ "", IN_ALL, false },
		{ "self", IN_ALL, false },
		{ "before", self_shares, false },
		{ "after", self_shares, false },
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
	buffer_printf(&title, " after.\n%s", explanation(ranking, is_by_amount));
	table_write_prose(&table, &title);
	for (size_t i = 0; i < shown && add_changes(&table, ranking, &ranking->rows.items[i]); i++)
		;
	table_finish(&table, ranking->rows.count - shown);
}
