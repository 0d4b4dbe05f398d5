#include "report/table.h"

#include "base/text.h"

#define BAR_CELLS 10
#define LEAST_NAME_COLUMNS 20
#define FULL_BLOCK 0x2588U /* the next seven are ever narrower */

static size_t rows_shown(const struct ranking *ranking, struct table_style style)
{
	return style.rows ? MIN(style.rows, ranking->rows.count) : ranking->rows.count;
}

/* Ends a row, of which `used` columns are taken, with a name that fits the terminal. */
static void add_name(struct buffer *out, struct span name, struct table_style style, size_t used)
{
	size_t start = out->size;
	struct span whole, shown;

	text_add_printable(out, name);
	whole = span_after(buffer_span(out), start);
	shown = style.columns
	                ? text_fit(whole, MAX(style.columns, used + LEAST_NAME_COLUMNS) - used)
	                : whole;
	out->size = start + shown.size;
	if (shown.size < whole.size)
		buffer_add(out, TEXT_ELLIPSIS);
	buffer_add_char(out, '\n');
}

static void add_footer(const struct ranking *ranking, struct table_style style, struct buffer *out)
{
	if (style.columns && rows_shown(ranking, style) < ranking->rows.count)
		buffer_printf(out, "(%zu more; -n 0 shows all)\n",
		              ranking->rows.count - style.rows);
}

static void add_bar(struct buffer *out, weight value, weight largest)
{
	weight eighths = largest ? weight_scale(weight_abs(value), (weight)8 * BAR_CELLS, largest,
	                                        ROUND_NEAREST)
	                         : 0;

	for (int cell = 0; cell < BAR_CELLS; cell++, eighths -= 8)
		text_add_character(out,
		                   eighths > 0 ? FULL_BLOCK + 8 - (uint32_t)MIN(eighths, 8) : ' ');
}

static const char *grouped(struct buffer *scratch, weight value)
{
	scratch->size = 0;
	buffer_add_grouped(scratch, value);
	return buffer_string(scratch);
}

static void write_aligned_top(const struct ranking *ranking, struct table_style style,
                              struct output *output)
{
	struct buffer *out = &output->pending, scratch = { 0 };
	size_t width = sizeof "total" - 1;
	weight largest = 0;

	for (size_t i = 0; i < rows_shown(ranking, style); i++) {
		const struct ranked *row = &ranking->rows.items[i];
		size_t self_width = strlen(grouped(&scratch, row->now.self));
		size_t total_width = strlen(grouped(&scratch, row->now.total));

		width = MAX(width, MAX(self_width, total_width));
		largest = MAX(largest, weight_abs(row->key));
	}
	buffer_printf(out, "%*s %7s  %*s %7s  %*s function\n", (int)width, "self", "", (int)width,
	              "total", "", BAR_CELLS, "");
	for (size_t i = 0; i < rows_shown(ranking, style) && output_drain(output); i++) {
		const struct ranked *row = &ranking->rows.items[i];
		const weight values[] = { row->now.self, row->now.total };
		size_t start = out->size, used;

		for (size_t which = 0; which < LENGTH(values); which++)
			buffer_printf(out, "%*s %6.2f%%  ", (int)width,
			              grouped(&scratch, values[which]),
			              percent_of(values[which], ranking->total));
		used = out->size - start + BAR_CELLS + 1;
		add_bar(out, row->key, largest);
		buffer_add_char(out, ' ');
		add_name(out, row->name, style, used);
	}
	add_footer(ranking, style, out);
	buffer_release(&scratch);
}

void table_write_top(const struct ranking *ranking, struct table_style style, struct output *output)
{
	struct buffer *out = &output->pending;

	if (style.columns) {
		write_aligned_top(ranking, style, output);
		return;
	}
	for (size_t i = 0; i < rows_shown(ranking, style) && output_drain(output); i++) {
		const struct ranked *row = &ranking->rows.items[i];

		buffer_add_weight(out, row->now.self);
		buffer_add_char(out, '\t');
		buffer_add_weight(out, row->now.total);
		buffer_add_char(out, '\t');
		add_name(out, row->name, style, 0);
	}
}

static void add_change(struct buffer *out, const struct ranking *ranking, struct table_style style,
                       weight before, weight now)
{
	buffer_printf(out, style.columns ? "%+7.2f %6.2f%% %6.2f%%   " : "%+.2f\t%.2f\t%.2f\t",
	              weight_to_double(ranking_change(ranking, before, now)),
	              percent_of(before, ranking->total_before), percent_of(now, ranking->total));
}

void table_write_changes(const struct ranking *ranking, struct table_style style,
                         struct output *output)
{
	struct buffer *out = &output->pending;

	if (style.columns)
		buffer_add(
			out,
			SPAN("  total  before   after      self  before   after        function\n"));
	for (size_t i = 0; i < rows_shown(ranking, style) && output_drain(output); i++) {
		const struct ranked *row = &ranking->rows.items[i];
		size_t start = out->size;

		add_change(out, ranking, style, row->before.total, row->now.total);
		add_change(out, ranking, style, row->before.self, row->now.self);
		if (style.columns)
			buffer_printf(out, "%-5s",
			              !row->now.total      ? "gone"
			              : !row->before.total ? "new"
			                                   : "");
		add_name(out, row->name, style, out->size - start);
	}
	add_footer(ranking, style, out);
}
