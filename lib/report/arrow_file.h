/* Writes columns as an Arrow IPC file: a schema, the dictionaries and one record batch. */
#ifndef REPORT_ARROW_FILE_H
#define REPORT_ARROW_FILE_H

#include "base/interner.h"
#include "io/output.h"

enum arrow_type {
	ARROW_INT32,
	ARROW_INT64,
	ARROW_DICTIONARY,  /* of strings, with int32 indexes */
	ARROW_UINT32_LIST, /* `values` holds the items of all rows */
};

/* The buffers are laid out as Arrow's columnar format says, and are little-endian. */
struct arrow_column {
	const char *name;
	enum arrow_type type;
	bool is_nullable;
	int64_t nulls;
	struct buffer validity; /* a bit for each row; may be empty if there are no nulls */
	struct buffer
		offsets; /* of a list: where each row's items start, and where the last ends */
	struct buffer values;
	struct interner dictionary; /* valid UTF-8, and less than 2 GiB in all */
};

struct arrow_table {
	const struct arrow_column *columns;
	size_t column_count;
	int64_t rows;
	struct span key, value; /* the schema's metadata */
};

void arrow_file_write(const struct arrow_table *table, struct output *output);

void arrow_column_release(struct arrow_column *column);

#endif
