#include "report/arrow.h"

#include "base/text.h"
#include "report/arrow_file.h"
#include "report/flatbuffer.h"
#include "report/tree_write.h"

/* Offsets into a dictionary are int32, and an invalid byte becomes three. */
#define NAMES_LIMIT (512 * MIB)

enum { FUNCTION_NAME, MAPPING_FILE, PARENT, CHILDREN, DEPTH, CUMULATIVE, FLAT, DIFF, COLUMNS };

/* Indexes into the two dictionaries. A name with no module has NO_ID. */
struct known_name {
	bool is_known;
	uint32_t function, module;
};

struct record {
	const struct profile *profile;
	struct arrow_column columns[COLUMNS];
	int64_t rows;
	struct known_name *names; /* the root's, and then one for each frame */
	struct buffer text;
};

static bool check_size(const struct profile *profile, uint64_t rows, struct error *error)
{
	size_t bytes = 0;

	for (uint32_t frame = 0; frame < interner_count(&profile->names); frame++)
		bytes += profile_name(profile, frame).size;
	if (bytes > NAMES_LIMIT)
		return FAIL(error, "the names pass the limit of %zu MiB for Arrow; use folded-trim",
		            NAMES_LIMIT / MIB);
	return rows <= INT32_MAX ||
	       FAIL(error, "the tree passes the limit of %d rows for Arrow; use folded-trim",
	            INT32_MAX);
}

bool arrow_check(const struct profile *profile, struct error *error)
{
	weight size = 0, change = 0;
	uint64_t rows = 1;

	for (size_t i = 0; i < profile->stacks.count; i++) {
		const struct stack *stack = profile_stack(profile, i);

		if (stack->value % WEIGHT_ONE || (stack->before && stack->before % WEIGHT_ONE))
			return fail_at_stack(
				profile, stack, error,
				"is a fraction, and the Arrow record holds only integers; use folded-filter --scale");
		weight_add(&size, weight_abs(stack->value));
		weight_add(&change, weight_abs(stack->value - stack->before));
		rows += stack->depth - profile->shared[i];
	}
	if (!weight_fits(size) || !weight_fits(change))
		return FAIL(
			error,
			"the total passes the limit of the Arrow record's 64-bit integers; use folded-filter --scale");
	return check_size(profile, rows, error);
}

static uint32_t add_to_dictionary(struct record *record, size_t column, struct span name)
{
	record->text.size = 0;
	text_add_utf8(&record->text, name);
	return interner_add(&record->columns[column].dictionary, buffer_span(&record->text));
}

static struct known_name name_of(struct record *record, const struct node *node)
{
	struct known_name *known = &record->names[node->depth ? node->frame + 1 : 0];

	if (!known->is_known) {
		struct frame parts = frame_split_module(
			node->depth ? profile_name(record->profile, node->frame) : TREE_ROOT_NAME);

		known->is_known = true;
		known->function = add_to_dictionary(record, FUNCTION_NAME, parts.function);
		known->module = parts.module.size
		                        ? add_to_dictionary(record, MAPPING_FILE, parts.module)
		                        : NO_ID;
	}
	return *known;
}

static void add_module(struct arrow_column *column, int64_t row, uint32_t module)
{
	if (row % 8 == 0)
		buffer_add_char(&column->validity, 0);
	if (module == NO_ID)
		column->nulls++;
	else
		((uint8_t *)column->validity.data)[row / 8] |= (uint8_t)(1 << row % 8);
	buffer_add_little_endian(&column->values, module == NO_ID ? 0 : module, 4);
}

/* Starts the lists of all rows up to `row` that have not been started. Parents come in order. */
static void start_lists(struct arrow_column *column, int64_t row)
{
	while ((int64_t)(column->offsets.size / 4) <= row)
		buffer_add_little_endian(&column->offsets, (int64_t)(column->values.size / 4), 4);
}

static void add_weight(struct arrow_column *column, weight value)
{
	buffer_add_little_endian(&column->values, value ? (int64_t)(value / WEIGHT_ONE) : 0, 8);
}

static bool add_row(void *context, const struct node *node, int64_t row, int64_t parent)
{
	struct record *record = context;
	struct arrow_column *columns = record->columns;
	struct known_name name = name_of(record, node);

	buffer_add_little_endian(&columns[FUNCTION_NAME].values, name.function, 4);
	add_module(&columns[MAPPING_FILE], row, name.module);
	buffer_add_little_endian(&columns[PARENT].values, parent, 4);
	if (parent >= 0) {
		start_lists(&columns[CHILDREN], parent);
		buffer_add_little_endian(&columns[CHILDREN].values, row, 4);
	}
	buffer_add_little_endian(&columns[DEPTH].values, node->depth, 8);
	add_weight(&columns[CUMULATIVE], node->total);
	add_weight(&columns[FLAT], node->self);
	if (record->profile->compares)
		add_weight(&columns[DIFF], node->total - node->before);
	record->rows++;
	return true;
}

void arrow_write(const struct profile *profile, struct output *output)
{
	struct record record = {
		.profile = profile,
		.columns = {
			[FUNCTION_NAME] = { .name = "function_name", .type = ARROW_DICTIONARY },
			[MAPPING_FILE] = { .name = "mapping_file", .type = ARROW_DICTIONARY, .is_nullable = true },
			[PARENT] = { .name = "parent", .type = ARROW_INT32 },
			[CHILDREN] = { .name = "children", .type = ARROW_UINT32_LIST },
			[DEPTH] = { .name = "depth", .type = ARROW_INT64 },
			[CUMULATIVE] = { .name = "cumulative", .type = ARROW_INT64 },
			[FLAT] = { .name = "flat", .type = ARROW_INT64 },
			[DIFF] = { .name = "diff", .type = ARROW_INT64 },
		},
		.names = memory_zeroed((size_t)interner_count(&profile->names) + 1, sizeof(struct known_name)),
	};
	struct arrow_table table = { .columns = record.columns,
		                     .column_count = profile->compares ? COLUMNS : DIFF,
		                     .key = SPAN("unit") };

	tree_visit_rows(profile, add_row, &record);
	start_lists(&record.columns[CHILDREN], record.rows);
	record.text.size = 0;
	text_add_utf8(&record.text, span_of(UNIT_TEXT(&profile->unit)));
	table.value = buffer_span(&record.text);
	table.rows = record.rows;
	arrow_file_write(&table, output);
	for (size_t i = 0; i < COLUMNS; i++)
		arrow_column_release(&record.columns[i]);
	buffer_release(&record.text);
	free(record.names);
}
