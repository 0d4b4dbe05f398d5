#include "report/listing_write.h"

#include <inttypes.h>

#include "base/text.h"

/* Lines of source that are shown on each side of one that has weight. */
#define CONTEXT 2
/* A gap of up to this many lines is shown rather than marked. */
#define SHORT_GAP 3
#define TAB_COLUMNS 4
#define LEAST_CODE_COLUMNS 20
#define MARKDOWN_COLUMNS 120
/* Less weight than this share, in frames that have no position, is not worth a note. */
#define NOTABLE_PERCENT 1

struct row {
	int64_t number;                 /* 0 marks a gap */
	const struct listed_line *line; /* NULL if it has no weight */
};

/* The rows of one function. */
struct sheet {
	const struct table *table;
	const struct spans *code; /* NULL without the source */
	ARRAY(struct row) rows;
	size_t amount_columns, number_columns, indent;
	weight hottest; /* the largest self */
	struct buffer scratch;
};

static void write_tsv(struct listing *listing, struct table *table, size_t count)
{
	listing_sort_by_name(listing, count);
	for (size_t i = 0; i < count; i++) {
		const struct listed_function *function = &listing->functions.items[i];

		for (size_t j = 0; j < function->line_count; j++) {
			table_add_amount(table, function->lines[j].weights.self);
			table_add_amount(table, function->lines[j].weights.total);
			table_add_text(table, "%" PRId64, function->lines[j].number);
			table_add_name(table, function->file);
			if (!table_end_row(table, function->name, 0))
				return;
		}
	}
}

static void add_context(struct sheet *sheet, int64_t first, int64_t last)
{
	for (int64_t number = MAX(first, 1); number <= last; number++)
		ARRAY_PUSH(sheet->rows, (struct row){ .number = number });
}

static void choose_rows(struct sheet *sheet, const struct listed_function *function)
{
	const struct listed_line *line = function->lines, *end = line + function->line_count;

	if (sheet->code)
		add_context(sheet, line->number - CONTEXT, line->number - 1);
	for (; line < end; line++) {
		int64_t next = line + 1 < end ? line[1].number : 0;

		ARRAY_PUSH(sheet->rows, (struct row){ line->number, line });
		if (!sheet->code)
			continue;
		if (next && next - line->number <= 2 * CONTEXT + SHORT_GAP + 1) {
			add_context(sheet, line->number + 1, next - 1);
			continue;
		}
		add_context(sheet, line->number + 1,
		            MIN(line->number + CONTEXT, (int64_t)sheet->code->count));
		if (next) {
			ARRAY_PUSH(sheet->rows, (struct row){ 0 });
			add_context(sheet, next - CONTEXT, next - 1);
		}
	}
}

static struct span amount_text(struct sheet *sheet, weight value)
{
	sheet->scratch.size = 0;
	if (value)
		unit_add_amount(&sheet->scratch, sheet->table->unit, value);
	return value ? buffer_span(&sheet->scratch) : SPAN(".");
}

/* The row's source, safe for a terminal and with blanks for tabs. */
static struct span code_text(struct sheet *sheet, const struct row *row)
{
	struct span rest =
		sheet->code && row->number ? sheet->code->items[row->number - 1] : SPAN("");
	size_t column = 0;

	sheet->scratch.size = 0;
	/* A minified script is one line, of which only the start can be shown. */
	for (rest = span_trim_end(span_head(rest, 4 * KIB)); rest.size;) {
		size_t start = sheet->scratch.size;

		text_add_printable(&sheet->scratch, span_take_until(&rest, '\t'));
		column += text_width(span_after(buffer_span(&sheet->scratch), start));
		if (rest.size)
			buffer_printf(&sheet->scratch, "%*s",
			              (int)(TAB_COLUMNS - column % TAB_COLUMNS), "");
		column += TAB_COLUMNS - column % TAB_COLUMNS;
	}
	return buffer_span(&sheet->scratch);
}

static void measure(struct sheet *sheet)
{
	sheet->amount_columns = strlen("total");
	sheet->number_columns = strlen("line");
	sheet->indent = SIZE_MAX;
	for (size_t i = 0; i < sheet->rows.count; i++) {
		const struct row *row = &sheet->rows.items[i];
		struct function_weights weights =
			row->line ? row->line->weights : (struct function_weights){ 0 };
		size_t self = text_width(amount_text(sheet, weights.self));
		size_t total = text_width(amount_text(sheet, weights.total));
		struct span code = code_text(sheet, row);

		sheet->amount_columns = MAX(sheet->amount_columns, MAX(self, total));
		sheet->hottest = MAX(sheet->hottest, weight_abs(weights.self));
		if (code.size)
			sheet->indent = MIN(sheet->indent, span_leading(code, is_blank));
		sheet->scratch.size = 0;
		buffer_add_i64(&sheet->scratch, row->number);
		sheet->number_columns = MAX(sheet->number_columns, sheet->scratch.size);
	}
}

static void add_right(struct buffer *out, struct span text, size_t columns)
{
	buffer_printf(out, "%*s", (int)(columns - text_width(text)), "");
	buffer_add(out, text);
}

static void add_row(struct sheet *sheet, const struct row *row, struct buffer *out)
{
	const struct table_style *style = &sheet->table->style;
	struct function_weights weights =
		row->line ? row->line->weights : (struct function_weights){ 0 };
	size_t used = 2 * sheet->amount_columns + sheet->number_columns + 8;
	size_t columns = style->format == TABLE_TEXT ? style->columns : MARKDOWN_COLUMNS;
	struct span code, shown;

	buffer_add(out, weights.self && weight_abs(weights.self) == sheet->hottest ? SPAN("\n> ")
	                                                                           : SPAN("\n  "));
	if (!row->number) {
		add_right(out, TEXT_ELLIPSIS, used - 4);
		return;
	}
	add_right(out, amount_text(sheet, weights.self), sheet->amount_columns);
	add_right(out, amount_text(sheet, weights.total), sheet->amount_columns + 2);
	buffer_printf(out, "%*" PRId64, (int)sheet->number_columns + 2, row->number);
	code = span_after(code_text(sheet, row), sheet->indent);
	shown = text_fit(code, MAX(columns, used + LEAST_CODE_COLUMNS) - used);
	if (code.size)
		buffer_add(out, SPAN("  "));
	buffer_add(out, shown);
	if (shown.size < code.size)
		buffer_add(out, TEXT_ELLIPSIS);
}

/* No row starts with a backtick, so no source can end Markdown's block. */
static void write_rows(struct table *table, const struct listed_function *function,
                       const struct spans *code)
{
	struct sheet sheet = { .table = table, .code = code };
	bool is_markdown = table->style.format == TABLE_MARKDOWN;
	struct buffer out = { 0 };

	choose_rows(&sheet, function);
	measure(&sheet);
	buffer_printf(&out, "%s%*s%*s%*s", is_markdown ? "```\n" : "",
	              (int)sheet.amount_columns + 2, "self", (int)sheet.amount_columns + 2, "total",
	              (int)sheet.number_columns + 2, "line");
	for (size_t i = 0; i < sheet.rows.count; i++)
		add_row(&sheet, &sheet.rows.items[i], &out);
	if (is_markdown)
		buffer_add(&out, SPAN("\n```"));
	table_write_prose(table, &out);
	ARRAY_RELEASE(sheet.rows);
	buffer_release(&sheet.scratch);
}

static void describe_weight(struct buffer *prose, const char *label, weight value,
                            const struct ranked_profile *whole)
{
	buffer_add(prose, span_of(label));
	unit_add_amount(prose, &whole->unit, value);
	buffer_printf(prose, " (%.2f%%)", percent_of(value, whole->size));
}

/* Returns false if the source was found nowhere. */
static bool write_function(const struct listing *listing, const struct listed_function *function,
                           struct source_files *sources, struct table *table)
{
	const struct source_file *file = source_files_find(sources, function->file);
	bool fits = function->lines[function->line_count - 1].number <= (int64_t)file->lines.count;
	struct buffer prose = { 0 };

	table_quote(table, &prose, function->name);
	describe_weight(&prose, "\nself ", function->weights.self, &listing->whole);
	describe_weight(&prose, ", total ", function->weights.total, &listing->whole);
	if (function->file.size) {
		buffer_add(&prose, SPAN("\nin "));
		table_quote(table, &prose,
		            file->path.size ? buffer_span(&file->path) : function->file);
	}
	if (!fits)
		buffer_add(&prose,
		           file->path.size ? SPAN(", which is too short") : SPAN(" (no source)"));
	table_write_prose(table, &prose);
	write_rows(table, function, fits ? &file->lines : NULL);
	return fits;
}

static void write_functions(const struct listing *listing, struct source_files *sources,
                            struct table *table, size_t count)
{
	double unplaced = percent_of(listing->whole.total - listing->placed, listing->whole.size);
	struct buffer prose = { 0 };
	bool has_all = true;

	buffer_add(&prose, SPAN("Total: "));
	table_describe_total(table, &prose, listing->whole.total, listing->whole.size);
	if (unplaced >= NOTABLE_PERCENT)
		buffer_printf(&prose, "; %.2f%% is in frames that have no line", unplaced);
	table_write_prose(table, &prose);
	for (size_t i = 0; i < count && output_drain(table->output); i++)
		has_all &= write_function(listing, &listing->functions.items[i], sources, table);
	if (!has_all)
		buffer_add(&prose,
		           SPAN("--source DIR says where the profiled version of the source is."));
	table_write_prose(table, &prose);
}

void listing_write(struct listing *listing, struct source_files *sources, struct table_style style,
                   struct output *output)
{
	static const struct table_column columns[] = {
		{ "self", IN_TSV, false },
		{ "total", IN_TSV, false },
		{ "line", IN_TSV, false },
		{ "file", IN_TSV, true },
	};
	struct table table = TABLE(style, columns, &listing->whole.unit, output);
	size_t all = listing->functions.count, shown = table_rows_shown(style, all);

	if (style.format == TABLE_TSV)
		write_tsv(listing, &table, shown);
	else
		write_functions(listing, sources, &table, shown);
	table_finish(&table, all - shown);
}
