/*
 * One table in three formats. The caller adds cells from left to right and row by row; the last
 * column is always a function's name. Text and Markdown are for people, and have headings, prose
 * and readable amounts. TSV has only the rows, with exact numbers and whole names.
 */
#ifndef REPORT_TABLE_H
#define REPORT_TABLE_H

#include "base/arena.h"
#include "io/output.h"
#include "profile/unit.h"

enum table_format { TABLE_TEXT, TABLE_TSV, TABLE_MARKDOWN };

struct table_style {
	enum table_format format;
	size_t rows;    /* at most this many; 0 for all */
	size_t columns; /* the width that text should fit */
};

/* The formats that have a column. */
enum {
	IN_TEXT = 1 << TABLE_TEXT,
	IN_TSV = 1 << TABLE_TSV,
	IN_MARKDOWN = 1 << TABLE_MARKDOWN,
	FOR_PEOPLE = IN_TEXT | IN_MARKDOWN,
	IN_ALL = FOR_PEOPLE | IN_TSV,
};

struct table_column {
	const char *heading;
	unsigned formats;
	bool is_left_aligned;
};

struct table {
	struct table_style style;
	const struct table_column *columns; /* those before the name */
	size_t column_count;
	const struct unit *unit; /* of the amounts */
	struct output *output;

	size_t next_column;
	bool has_written;
	struct buffer cell;
	struct buffer behind;  /* the cells of this row that follow its name */
	struct spans cells;    /* held back until their widths are known */
	ARRAY(size_t) indents; /* of each row's name */
	struct arena arena;
};

/* An empty table. `list` is an array of its columns. */
#define TABLE(how, list, amount_unit, into)                                                        \
	{                                                                                          \
		.style = (how), .columns = (list), .column_count = LENGTH(list),                   \
		.unit = (amount_unit), .output = (into)                                            \
	}

/* How many of `count` rows the style allows. */
static inline size_t table_rows_shown(struct table_style style, size_t count)
{
	return style.rows ? MIN(style.rows, count) : count;
}

/* Each adds one cell. Formatted text is not escaped, so it must not come from the input. */
void table_add_text(struct table *table, const char *format, ...) PRINTF_LIKE(2, 3);
void table_add_name(struct table *table, struct span name); /* from the input, and whole */
void table_add_amount(struct table *table, weight value);
void table_add_share(struct table *table, weight part, weight whole); /* in percent */
void table_add_bar(struct table *table, weight value, weight largest);

/* Adds a cell that only TSV has, and that comes after the name. */
void table_add_amount_behind(struct table *table, weight value);

/*
 * Ends the row with a name, which the text format indents by `indent` columns. Returns false if
 * writing has failed.
 */
bool table_end_row(struct table *table, struct span name, size_t indent);

/* Writes the rows, says how many more there were if `omitted` is not 0, and releases the table. */
void table_finish(struct table *table, size_t omitted);

/* Appends text from the input, such as a name, to prose, so that it stays text in this format. */
void table_quote(const struct table *table, struct buffer *prose, struct span text);

/* Appends an amount to prose, with its unit in words if it has no symbol: "465 samples". */
void table_describe_amount(const struct table *table, struct buffer *prose, weight value);

/* The same for a total. If negative weights make `size` differ, it says that shares are of that. */
void table_describe_total(const struct table *table, struct buffer *prose, weight total,
                          weight size);

/* Writes `prose` as a paragraph, unless the format is TSV, and releases it. */
void table_write_prose(struct table *table, struct buffer *prose);

#endif
