#include "report/verdict_write.h"

#include <math.h>

struct report {
	const struct verdict *verdict;
	const struct runs *runs;
	struct table table;
	struct buffer prose;
};

/* A mean has no exact value to keep, so people get three significant digits and programs nine. */
static weight to_weight(const struct report *report, double amount)
{
	weight value = (weight)round(amount * WEIGHT_ONE), step = WEIGHT(1);
	weight least = report->table.style.format == TABLE_TSV ? 100000000 : 100;

	while (step > 1 && weight_abs(value) < least * step)
		step /= 10;
	return weight_scale(value, 1, step, ROUND_NEAREST) * step;
}

static double percent_of_total(const struct report *report, double amount)
{
	return 100 * amount / report->verdict->total.difference.before.mean;
}

static void describe_growth(struct report *report, const struct finding *worst)
{
	table_quote(&report->table, &report->prose, worst->name);
	buffer_printf(&report->prose,
	              worst->is_new ? " is new, and adds %.1f%% to the total"
	                            : " grew by %.1f%% of the total",
	              percent_of_total(report, worst->difference.change));
}

static void describe_measure(struct report *report)
{
	const struct unit *unit = &report->runs->unit;
	bool is_time = unit_measure(span_of(unit->name)).quantity == QUANTITY_TIME;
	const char *type = unit_is_known(unit) ? unit->type : unit->sampling.event;

	if (strcmp(type, "cpu") == 0 || strcmp(type, "wall") == 0)
		buffer_add(&report->prose, *type == 'c' ? SPAN("CPU") : SPAN("wall-clock"));
	else if (*type)
		table_quote(&report->table, &report->prose, span_of(type));
	if (is_time || !unit_is_known(unit))
		buffer_printf(&report->prose, "%s%s", *type ? " " : "",
		              is_time ? "time" : "samples");
}

static void write_headline(struct report *report)
{
	const struct verdict *verdict = report->verdict;
	const char *bold = report->table.style.format == TABLE_MARKDOWN ? "**" : "";
	double change = fabs(percent_of_total(report, verdict->total.difference.change));
	struct buffer *prose = &report->prose;

	buffer_printf(prose, "%s%s in ", bold,
	              verdict->is_regression ? "Regression" : "No regression");
	describe_measure(report);
	buffer_printf(prose, ":%s ", bold);
	if (verdict->total.direction > 0) {
		buffer_printf(prose, "the total grew by %.1f%%", change);
	} else if (verdict->is_regression) {
		describe_growth(report, verdict->changes.items);
		if (verdict->total.direction)
			buffer_printf(prose, ", although the total fell by %.1f%%", change);
	} else if (verdict->total.direction) {
		buffer_printf(prose, "the total fell by %.1f%%", change);
	} else {
		buffer_printf(prose, "nothing grew by %g%% of the total and by more than the noise",
		              percent_of_total(report, verdict->least_change));
	}
	buffer_add_char(prose, '.');
	table_write_prose(&report->table, prose);
}

static void describe_side(struct report *report, const char *label, struct summary side,
                          size_t count)
{
	buffer_add(&report->prose, span_of(label));
	table_describe_amount(&report->table, &report->prose, to_weight(report, side.mean));
	buffer_printf(&report->prose,
	              " \xc2\xb1 %.1f%% (mean and standard deviation of %zu runs)\n",
	              100 * side.deviation / side.mean, count);
}

static void write_totals(struct report *report)
{
	const struct finding *total = &report->verdict->total;
	const struct runs *runs = report->runs;
	bool is_list = report->table.style.format == TABLE_MARKDOWN;
	double change = percent_of_total(report, total->difference.change);
	double margin = percent_of_total(report, total->margin);

	describe_side(report, is_list ? "- Before: " : "Before: ", total->difference.before,
	              runs->before_count);
	describe_side(report, is_list ? "- After: " : "After:  ", total->difference.after,
	              runs->list.count - runs->before_count);
	buffer_printf(&report->prose, "%sChange: %+.1f%% (95%% interval: %+.1f%% to %+.1f%%)",
	              is_list ? "- " : "", change, change - margin, change + margin);
	table_write_prose(&report->table, &report->prose);
}

static const struct table_column columns[] = {
	{ "status", IN_TSV, true },
	{ "part", IN_TSV, true },
	{ "before", IN_ALL, false },
	{ "after", IN_ALL, false },
	{ "change", IN_TSV, false },
	{ "low", IN_TSV, false },
	{ "high", IN_TSV, false },
	{ "deviation before", IN_TSV, false },
	{ "deviation after", IN_TSV, false },
	{ "visible", IN_TSV, false },
	{ "change", FOR_PEOPLE, false },
	{ "interval", FOR_PEOPLE, false },
	{ "", FOR_PEOPLE, true },
};

static void add_row(struct report *report, const struct finding *finding, const char *status,
                    const char *part)
{
	const struct difference *difference = &finding->difference;
	double low = difference->change - finding->margin;
	double high = difference->change + finding->margin;
	const double amounts[] = {
		difference->before.mean,
		difference->after.mean,
		difference->change,
		low,
		high,
		difference->before.deviation,
		difference->after.deviation,
		finding->visible,
	};
	struct table *table = &report->table;

	table_add_text(table, "%s", status);
	table_add_text(table, "%s", part);
	for (size_t i = 0; i < LENGTH(amounts); i++)
		table_add_amount(table, to_weight(report, amounts[i]));
	table_add_text(table, "%+.1f%%", percent_of_total(report, difference->change));
	table_add_text(table, "%+.1f to %+.1f%%", percent_of_total(report, low),
	               percent_of_total(report, high));
	table_add_text(table, "%s",
	               finding->is_new || finding->is_gone ? status
	               : finding->is_self                  ? part
	                                                   : "");
	table_end_row(table, finding->name, 0);
}

static const char *status_of(const struct finding *finding)
{
	if (finding->direction > 0)
		return finding->is_new ? "new" : "grew";
	return finding->is_gone ? "gone" : "fell";
}

static void write_changes(struct report *report)
{
	const struct verdict *verdict = report->verdict;
	struct table_style style = report->table.style;
	size_t count = 0;

	if (style.format == TABLE_TSV) {
		struct finding total = verdict->total;

		total.name = SPAN("(total)");
		add_row(report, &total, verdict->is_regression ? "regression" : "ok", "program");
	}
	for (size_t i = 0; i < verdict->changes.count; i++) {
		const struct finding *finding = &verdict->changes.items[i];

		if (finding->is_container && style.format != TABLE_TSV)
			continue;
		if (table_rows_shown(style, count + 1) > count)
			add_row(report, finding, status_of(finding),
			        finding->is_self ? "self" : "total");
		count++;
	}
	table_finish(&report->table, count - table_rows_shown(style, count));
}

static void write_footnotes(struct report *report)
{
	const struct verdict *verdict = report->verdict;
	struct buffer *prose = &report->prose;
	bool is_scaled = false;

	for (size_t i = 0; i < verdict->changes.count; i++)
		is_scaled |= verdict->changes.items[i].is_scaled;
	if (!verdict->changes.count)
		buffer_add(prose, SPAN("No single function changed by enough to tell.\n"));
	else if (is_scaled)
		buffer_add(prose, SPAN("Changes are in percent of the total before, corrected for "
		                       "the machine's speed.\n"));
	else
		buffer_add(prose, SPAN("Changes are in percent of the total before.\n"));
	if (verdict->moved)
		buffer_printf(prose,
		              "Functions that were only renamed, or are no longer inlined: %zu.\n",
		              verdict->moved);
	for (size_t i = 0; i < report->runs->set_aside.count; i++) {
		const struct run *run = &report->runs->set_aside.items[i];

		buffer_add(prose, SPAN("Set aside: "));
		table_quote(&report->table, prose, span_of(run->name));
		buffer_printf(prose, ", " OUTLIER_CAUSE ".\n", run->ratio);
	}
	buffer_printf(
		prose,
		"These runs could show a change of %.1f%% of the total in a typical function,\n"
		"or of %.1f%% spread over the whole program.",
		percent_of_total(report, verdict->visible),
		percent_of_total(report, verdict->total.visible));
	table_write_prose(&report->table, prose);
}

void verdict_write(const struct verdict *verdict, const struct runs *runs, struct table_style style,
                   struct output *output)
{
	struct report report = { .verdict = verdict,
		                 .runs = runs,
		                 .table = TABLE(style, columns, &runs->unit, output) };

	write_headline(&report);
	write_totals(&report);
	write_changes(&report);
	write_footnotes(&report);
}
