#include "report/table.h"

#include <stdio.h>

#include "base/text.h"
#include "report/shorten.h"

#define NAME_HEADING "function"
#define GAP 2
#define BAR_CELLS 10
#define FULL_BLOCK 0x2588U /* the next seven are ever narrower */
/* One C++ name can take kilobytes, and a comment on a pull request holds only 64 KiB. */
#define MARKDOWN_NAME_COLUMNS 100
#define PROSE_NAME_COLUMNS 60

static bool is_tsv(const struct table *table)
{
	return table->style.format == TABLE_TSV;
}

static bool is_shown(const struct table *table, size_t column)
{
	return table->columns[column].formats & 1U << table->style.format;
}

/* Where to write the next cell, or NULL if the format skips it. */
static struct buffer *start_cell(struct table *table)
{
	if (!is_shown(table, table->next_column++))
		return NULL;
	return is_tsv(table) ? &table->output->pending : &table->cell;
}

static void hold_cell(struct table *table)
{
	ARRAY_PUSH(table->cells, arena_copy(&table->arena, buffer_span(&table->cell)));
	table->cell.size = 0;
}

static void end_cell(struct table *table)
{
	if (is_tsv(table))
		buffer_add_char(&table->output->pending, '\t');
	else
		hold_cell(table);
}

void table_add_text(struct table *table, const char *format, ...)
{
	struct buffer *cell = start_cell(table);
	char text[128];
	va_list arguments;

	if (!cell)
		return;
	va_start(arguments, format);
	(void)vsnprintf(text, sizeof text, format, arguments);
	va_end(arguments);
	buffer_add(cell, span_of(text));
	end_cell(table);
}

void table_add_amount(struct table *table, weight value)
{
	struct buffer *cell = start_cell(table);

	if (!cell)
		return;
	if (is_tsv(table))
		buffer_add_weight(cell, value);
	else
		unit_add_amount(cell, table->unit, value);
	end_cell(table);
}

void table_add_share(struct table *table, weight part, weight whole)
{
	struct buffer *cell = start_cell(table);

	if (!cell)
		return;
	buffer_printf(cell, is_tsv(table) ? "%.2f" : "%.2f%%", percent_of(part, whole));
	end_cell(table);
}

void table_add_bar(struct table *table, weight value, weight largest)
{
	struct buffer *cell = start_cell(table);
	weight eighths = 0;

	if (!cell)
		return;
	if (largest)
		eighths = weight_scale(weight_abs(value), (weight)8 * BAR_CELLS, largest,
		                       ROUND_NEAREST);
	for (; eighths > 0; eighths -= 8)
		text_add_character(cell, FULL_BLOCK + 8 - (uint32_t)MIN(eighths, 8));
	end_cell(table);
}

void table_add_amount_behind(struct table *table, weight value)
{
	if (is_tsv(table)) {
		buffer_add_char(&table->behind, '\t');
		buffer_add_weight(&table->behind, value);
	}
}

bool table_end_row(struct table *table, struct span name, size_t indent)
{
	table->next_column = 0;
	if (is_tsv(table)) {
		text_add_tsv(&table->output->pending, name);
		buffer_add(&table->output->pending, buffer_span(&table->behind));
		table->behind.size = 0;
		buffer_add_char(&table->output->pending, '\n');
		return output_drain(table->output);
	}
	text_add_printable(&table->cell, name);
	hold_cell(table);
	ARRAY_PUSH(table->indents, indent);
	return true;
}

static void add_repeated(struct buffer *out, char c, size_t count)
{
	memset(buffer_reserve(out, count), c, count);
	out->size += count;
}

/*
 * Appends a code span, in which Markdown leaves everything alone, mentions and links included. Its
 * fence must be longer than any run of backticks inside. In a table a bar needs a backslash even
 * here, and renderers disagree about a backslash before that one, so it is written as \x5c.
 */
static void add_code(struct buffer *out, struct span text, bool is_in_table)
{
	struct buffer valid = { 0 };
	size_t fence = 1, padding;

	text_add_utf8(&valid, text);
	text = buffer_span(&valid);
	for (size_t i = 0, run = 0; i < text.size; i++) {
		run = text.data[i] == '`' ? run + 1 : 0;
		fence = MAX(fence, run + 1);
	}
	padding = fence > 1 || !text.size;
	add_repeated(out, '`', fence);
	add_repeated(out, ' ', padding);
	for (; text.size; text = span_after(text, 1)) {
		if (is_in_table && span_starts(text, SPAN("\\|")))
			buffer_add(out, SPAN("\\x5c"));
		else if (is_in_table && text.data[0] == '|')
			buffer_add(out, SPAN("\\|"));
		else
			buffer_add_char(out, text.data[0]);
	}
	add_repeated(out, ' ', padding);
	add_repeated(out, '`', fence);
	buffer_release(&valid);
}

void table_add_name(struct table *table, struct span name)
{
	struct buffer *cell = start_cell(table), printable = { 0 };

	if (!cell)
		return;
	if (is_tsv(table)) {
		text_add_tsv(cell, name);
	} else if (table->style.format == TABLE_TEXT) {
		text_add_printable(cell, name);
	} else {
		text_add_printable(&printable, name);
		add_code(cell, buffer_span(&printable), true);
	}
	buffer_release(&printable);
	end_cell(table);
}

/* The held cells as a grid. */
struct layout {
	ARRAY(struct table_column) columns; /* those that the format has */
	struct span *headings;
	size_t *widths;
	struct short_name *names;
};

static const struct span *row_cells(const struct table *table, const struct layout *layout,
                                    size_t row)
{
	return &table->cells.items[row * (layout->columns.count + 1)];
}

/* Returns the width of all that comes before the names. */
static size_t measure_columns(const struct table *table, struct layout *layout)
{
	size_t used = 0;

	for (size_t i = 0; i < table->column_count; i++)
		if (is_shown(table, i))
			ARRAY_PUSH(layout->columns, table->columns[i]);
	layout->headings = memory_alloc(table->column_count, sizeof *layout->headings);
	layout->widths = memory_alloc(table->column_count, sizeof *layout->widths);
	for (size_t i = 0; i < layout->columns.count; i++) {
		size_t width =
			text_width(layout->headings[i] = span_of(layout->columns.items[i].heading));

		for (size_t row = 0; row < table->indents.count; row++) {
			size_t cell_width = text_width(row_cells(table, layout, row)[i]);

			width = MAX(width, cell_width);
		}
		layout->widths[i] = width;
		used += width ? width + GAP : 0;
	}
	return used;
}

static void fit_names(struct table *table, struct layout *layout, size_t used)
{
	layout->names = memory_alloc(table->indents.count, sizeof *layout->names);
	for (size_t row = 0; row < table->indents.count; row++) {
		size_t start = used + table->indents.items[row];
		size_t room = MAX(table->style.columns, start + SHORT_NAME_LEAST_COLUMNS) - start;

		layout->names[row] = (struct short_name){
			.name = row_cells(table, layout, row)[layout->columns.count],
			.columns = table->style.format == TABLE_TEXT ? room : MARKDOWN_NAME_COLUMNS,
		};
	}
	shorten_names(layout->names, table->indents.count, &table->arena);
}

/* Writes the start of a line. A column with no heading and nothing in it is left out. */
static void add_cells(struct table *table, const struct layout *layout, const struct span *cells)
{
	struct buffer *out = &table->output->pending;
	bool is_markdown = table->style.format == TABLE_MARKDOWN;

	if (is_markdown)
		buffer_add(out, SPAN("| "));
	for (size_t i = 0; i < layout->columns.count; i++) {
		size_t padding = layout->widths[i] - text_width(cells[i]);
		bool is_left = layout->columns.items[i].is_left_aligned;

		if (!layout->widths[i])
			continue;
		add_repeated(out, ' ', is_left ? 0 : padding);
		buffer_add(out, cells[i]);
		add_repeated(out, ' ', is_left ? padding : 0);
		buffer_add(out, is_markdown ? SPAN(" | ") : SPAN("  "));
	}
}

static void add_heading(struct table *table, const struct layout *layout)
{
	struct buffer *out = &table->output->pending;

	add_cells(table, layout, layout->headings);
	if (table->style.format == TABLE_TEXT) {
		buffer_add(out, SPAN(NAME_HEADING "\n"));
		return;
	}
	buffer_add(out, SPAN(NAME_HEADING " |\n|"));
	for (size_t i = 0; i < layout->columns.count; i++) {
		if (layout->widths[i]) {
			add_repeated(out, '-', layout->widths[i] + 1);
			buffer_add(out, layout->columns.items[i].is_left_aligned ? SPAN("-|")
			                                                         : SPAN(":|"));
		}
	}
	buffer_add(out, SPAN("----------|\n"));
}

/* Leaves a blank line after whatever was written before. */
static void start_block(struct table *table)
{
	if (table->has_written)
		buffer_add_char(&table->output->pending, '\n');
	table->has_written = true;
}

static void write_held_rows(struct table *table)
{
	struct buffer *out = &table->output->pending;
	struct layout layout = { 0 };

	fit_names(table, &layout, measure_columns(table, &layout));
	start_block(table);
	add_heading(table, &layout);
	for (size_t row = 0; row < table->indents.count && output_drain(table->output); row++) {
		add_cells(table, &layout, row_cells(table, &layout, row));
		if (table->style.format == TABLE_TEXT) {
			add_repeated(out, ' ', table->indents.items[row]);
			buffer_add(out, layout.names[row].shown);
		} else {
			add_code(out, layout.names[row].shown, true);
			buffer_add(out, SPAN(" |"));
		}
		buffer_add_char(out, '\n');
	}
	ARRAY_RELEASE(layout.columns);
	free(layout.headings);
	free(layout.widths);
	free(layout.names);
}

void table_finish(struct table *table, size_t omitted)
{
	if (table->indents.count)
		write_held_rows(table);
	if (omitted)
		buffer_printf(&table->cell, "(%zu more; -n 0 shows all)", omitted);
	table_write_prose(table, &table->cell);
	buffer_release(&table->behind);
	ARRAY_RELEASE(table->cells);
	ARRAY_RELEASE(table->indents);
	arena_release(&table->arena);
}

void table_quote(const struct table *table, struct buffer *prose, struct span text)
{
	struct buffer printable = { 0 }, shown = { 0 };

	text_add_printable(&printable, text);
	shorten_name(&shown, buffer_span(&printable), PROSE_NAME_COLUMNS);
	if (table->style.format == TABLE_MARKDOWN)
		add_code(prose, buffer_span(&shown), false);
	else
		buffer_add(prose, buffer_span(&shown));
	buffer_release(&printable);
	buffer_release(&shown);
}

void table_describe_amount(const struct table *table, struct buffer *prose, weight value)
{
	const struct unit *unit = table->unit;
	enum quantity quantity = unit_measure(span_of(unit->name)).quantity;

	unit_add_amount(prose, unit, value);
	if (!unit_is_known(unit)) {
		buffer_add(prose, value == WEIGHT(1) ? SPAN(" sample") : SPAN(" samples"));
		return;
	}
	buffer_add_char(prose, ' ');
	table_quote(table, prose,
	            span_of(quantity == QUANTITY_OTHER ? UNIT_TEXT(unit) : unit->type));
}

void table_describe_total(const struct table *table, struct buffer *prose, weight total,
                          weight size)
{
	table_describe_amount(table, prose, total);
	if (size != total) {
		buffer_add(prose, SPAN(" (shares are of "));
		unit_add_amount(prose, table->unit, size);
		buffer_add(prose, SPAN(", ignoring signs)"));
	}
}

void table_write_prose(struct table *table, struct buffer *prose)
{
	if (prose->size && !is_tsv(table)) {
		start_block(table);
		buffer_add(&table->output->pending, buffer_span(prose));
		buffer_add_char(&table->output->pending, '\n');
	}
	buffer_release(prose);
}
