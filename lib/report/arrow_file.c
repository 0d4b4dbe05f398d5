/* The comments that start with a table's name list its fields, as Arrow's *.fbs files order them.
 */
#include "report/arrow_file.h"

#include "report/flatbuffer.h"

#define MAGIC SPAN("ARROW1")
#define CONTINUATION (-1)

enum { METADATA_V5 = 4 };
enum { HEADER_SCHEMA = 1, HEADER_DICTIONARY_BATCH = 2, HEADER_RECORD_BATCH = 3 };
enum { TYPE_INT = 2, TYPE_UTF8 = 5, TYPE_LIST = 12 };

/* The sizes of the structs FieldNode and Buffer, and of Block. */
enum { PAIR_SIZE = 16, BLOCK_SIZE = 24 };

/* The data of one message. */
struct body {
	struct buffer nodes;  /* for each array, its length and its number of nulls */
	struct buffer places; /* for each part, its offset and its size */
	struct spans parts;
	int64_t size;
};

struct writer {
	struct output *output;
	int64_t position;
	struct buffer metadata;
	struct buffer dictionary_blocks, record_blocks; /* where the messages are, for the footer */
};

static int64_t padded(size_t size)
{
	return (int64_t)((size + 7) & ~(size_t)7);
}

static void add_pair(struct buffer *out, int64_t first, int64_t second)
{
	buffer_add_little_endian(out, first, 8);
	buffer_add_little_endian(out, second, 8);
}

static void add_part(struct body *body, const struct buffer *part)
{
	add_pair(&body->places, body->size, (int64_t)part->size);
	ARRAY_PUSH(body->parts, buffer_span(part));
	body->size += padded(part->size);
}

/* Starts an array that has no nulls. */
static void add_full_array(struct body *body, int64_t length)
{
	add_pair(&body->nodes, length, 0);
	add_part(body, &(struct buffer){ 0 });
}

/* Int: bitWidth, is_signed. */
static void add_int_type(struct buffer *out, size_t link, int bits, bool is_signed)
{
	FLAT_TABLE(out, link, bits, is_signed);
}

/* Field: name, nullable, the type's kind, type, dictionary, children. */
static size_t start_field(struct buffer *out, size_t link, const char *name, bool is_nullable,
                          int type)
{
	size_t field = FLAT_TABLE(out, link, FLAT_LINK, is_nullable, type, FLAT_LINK,
	                          type == TYPE_UTF8 ? FLAT_LINK : FLAT_ABSENT, FLAT_LINK);

	flat_string(out, flat_field(field, 0), span_of(name));
	if (type != TYPE_INT)
		flat_table(out, flat_field(field, 3), NULL, 0);
	if (type != TYPE_LIST)
		flat_vector(out, flat_field(field, 5), 0);
	return field;
}

static void add_field(struct buffer *out, size_t link, const struct arrow_column *column,
                      size_t index)
{
	static const int types[] = { [ARROW_INT32] = TYPE_INT,
		                     [ARROW_INT64] = TYPE_INT,
		                     [ARROW_DICTIONARY] = TYPE_UTF8,
		                     [ARROW_UINT32_LIST] = TYPE_LIST };
	size_t field =
		start_field(out, link, column->name, column->is_nullable, types[column->type]);

	if (column->type == ARROW_DICTIONARY) {
		/* DictionaryEncoding: id, indexType. */
		size_t encoding = FLAT_TABLE(out, flat_field(field, 4), (int64_t)index, FLAT_LINK);

		add_int_type(out, flat_field(encoding, 1), 32, true);
	} else if (column->type == ARROW_UINT32_LIST) {
		size_t children = flat_vector(out, flat_field(field, 5), 1);
		size_t item = start_field(out, flat_item(children, 0), "item", true, TYPE_INT);

		add_int_type(out, flat_field(item, 3), 32, false);
	} else {
		add_int_type(out, flat_field(field, 3), column->type == ARROW_INT32 ? 32 : 64,
		             true);
	}
}

/* Schema: endianness, fields, custom_metadata. KeyValue: key, value. */
static void add_schema(struct buffer *out, size_t link, const struct arrow_table *table)
{
	size_t schema = FLAT_TABLE(out, link, FLAT_ABSENT, FLAT_LINK, FLAT_LINK);
	size_t fields = flat_vector(out, flat_field(schema, 1), table->column_count);
	size_t pairs = flat_vector(out, flat_field(schema, 2), 1);
	size_t pair = FLAT_TABLE(out, flat_item(pairs, 0), FLAT_LINK, FLAT_LINK);

	flat_string(out, flat_field(pair, 0), table->key);
	flat_string(out, flat_field(pair, 1), table->value);
	for (size_t i = 0; i < table->column_count; i++)
		add_field(out, flat_item(fields, i), &table->columns[i], i);
}

/* Message: version, the header's kind, header, bodyLength. Returns the link for the header. */
static size_t start_message(struct buffer *out, int header, int64_t body_size)
{
	size_t root = flat_start(out);

	return flat_field(FLAT_TABLE(out, root, METADATA_V5, header, FLAT_LINK, body_size), 2);
}

static void write_padded(struct writer *writer, struct span bytes)
{
	output_write(writer->output, bytes);
	buffer_add_little_endian(&writer->output->pending, 0,
	                         (size_t)padded(bytes.size) - bytes.size);
	writer->position += padded(bytes.size);
}

static void write_metadata(struct writer *writer)
{
	buffer_add_little_endian(&writer->output->pending, CONTINUATION, 4);
	buffer_add_little_endian(&writer->output->pending, padded(writer->metadata.size), 4);
	writer->position += 8;
	write_padded(writer, buffer_span(&writer->metadata));
}

/* RecordBatch: length, nodes, buffers. Ends the message that was started, and releases its body. */
static void write_batch(struct writer *writer, size_t link, int64_t rows, struct body *body,
                        struct buffer *blocks)
{
	struct buffer *out = &writer->metadata;
	size_t batch = FLAT_TABLE(out, link, rows, FLAT_LINK, FLAT_LINK);
	int64_t start = writer->position;

	flat_structs(out, flat_field(batch, 1), buffer_span(&body->nodes), PAIR_SIZE);
	flat_structs(out, flat_field(batch, 2), buffer_span(&body->places), PAIR_SIZE);
	write_metadata(writer);
	/* Block: offset, metaDataLength, bodyLength. */
	add_pair(blocks, start, writer->position - start);
	buffer_add_little_endian(blocks, body->size, 8);
	for (size_t i = 0; i < body->parts.count; i++)
		write_padded(writer, body->parts.items[i]);
	buffer_release(&body->nodes);
	buffer_release(&body->places);
	ARRAY_RELEASE(body->parts);
}

/* DictionaryBatch: id, data. */
static void write_dictionary(struct writer *writer, const struct interner *strings, size_t id)
{
	struct buffer offsets = { 0 }, text = { 0 };
	struct body body = { 0 };
	uint32_t count = interner_count(strings);
	size_t header, batch;

	buffer_add_little_endian(&offsets, 0, 4);
	for (uint32_t i = 0; i < count; i++) {
		buffer_add(&text, interner_get(strings, i));
		buffer_add_little_endian(&offsets, (int64_t)text.size, 4);
	}
	add_full_array(&body, count);
	add_part(&body, &offsets);
	add_part(&body, &text);
	header = start_message(&writer->metadata, HEADER_DICTIONARY_BATCH, body.size);
	batch = FLAT_TABLE(&writer->metadata, header, (int64_t)id, FLAT_LINK);
	write_batch(writer, flat_field(batch, 1), count, &body, &writer->dictionary_blocks);
	buffer_release(&offsets);
	buffer_release(&text);
}

static void write_record(struct writer *writer, const struct arrow_table *table)
{
	struct body body = { 0 };

	for (size_t i = 0; i < table->column_count; i++) {
		const struct arrow_column *column = &table->columns[i];

		add_pair(&body.nodes, table->rows, column->nulls);
		add_part(&body, &column->validity);
		if (column->type == ARROW_UINT32_LIST) {
			add_part(&body, &column->offsets);
			add_full_array(&body, (int64_t)(column->values.size / 4));
		}
		add_part(&body, &column->values);
	}
	write_batch(writer, start_message(&writer->metadata, HEADER_RECORD_BATCH, body.size),
	            table->rows, &body, &writer->record_blocks);
}

/* Footer: version, schema, dictionaries, recordBatches. */
static void write_footer(struct writer *writer, const struct arrow_table *table)
{
	struct buffer *out = &writer->metadata, *pending = &writer->output->pending;
	size_t root = flat_start(out);
	size_t footer = FLAT_TABLE(out, root, METADATA_V5, FLAT_LINK, FLAT_LINK, FLAT_LINK);

	add_schema(out, flat_field(footer, 1), table);
	flat_structs(out, flat_field(footer, 2), buffer_span(&writer->dictionary_blocks),
	             BLOCK_SIZE);
	flat_structs(out, flat_field(footer, 3), buffer_span(&writer->record_blocks), BLOCK_SIZE);
	write_padded(writer, buffer_span(out));
	buffer_add_little_endian(pending, padded(out->size), 4);
	buffer_add(pending, MAGIC);
}

void arrow_file_write(const struct arrow_table *table, struct output *output)
{
	struct writer writer = { .output = output };

	write_padded(&writer, MAGIC);
	add_schema(&writer.metadata, start_message(&writer.metadata, HEADER_SCHEMA, 0), table);
	write_metadata(&writer);
	for (size_t i = 0; i < table->column_count; i++)
		if (table->columns[i].type == ARROW_DICTIONARY)
			write_dictionary(&writer, &table->columns[i].dictionary, i);
	write_record(&writer, table);
	/* A message with no metadata ends the stream. */
	writer.metadata.size = 0;
	write_metadata(&writer);
	write_footer(&writer, table);
	buffer_release(&writer.metadata);
	buffer_release(&writer.dictionary_blocks);
	buffer_release(&writer.record_blocks);
}

void arrow_column_release(struct arrow_column *column)
{
	buffer_release(&column->validity);
	buffer_release(&column->offsets);
	buffer_release(&column->values);
	interner_release(&column->dictionary);
}
