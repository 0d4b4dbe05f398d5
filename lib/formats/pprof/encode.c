/* Repeated fields may come in any number of pieces, so entries are packed one at a time. */
#include "formats/pprof/encode.h"

#include "base/parallel.h"
#include "formats/pprof/decode.h"
#include "io/protobuf.h"

#define SAMPLES_PER_BLOCK 4096
#define AHEAD ((size_t)4)

/* Gives entries new numbers from 1, in order of first use. */
struct numbering {
	uint32_t *numbers;    /* by old number; 0 if unused so far */
	ARRAY(uint32_t) used; /* the old numbers */
};

struct encoder {
	const struct pprof *pprof;
	struct numbering strings, mappings, functions, locations;
	struct buffer *out;
	struct {
		_Alignas(64) struct buffer packed; /* on its own cache line */
	} blocks[MAX_THREADS];
};

static uint32_t number(struct numbering *numbering, uint32_t old)
{
	if (old && !numbering->numbers[old]) {
		ARRAY_PUSH(numbering->used, old);
		numbering->numbers[old] = (uint32_t)numbering->used.count;
	}
	return numbering->numbers[old];
}

static void add_field(struct buffer *out, unsigned field, const ProtobufCMessage *message)
{
	size_t size = protobuf_c_message_get_packed_size(message);

	buffer_add_varint(out, field << 3 | WIRE_BYTES);
	buffer_add_varint(out, size);
	out->size += protobuf_c_message_pack(message, (uint8_t *)buffer_reserve(out, size));
}

/* The sample at `index` and the number of its locations; NULL if its values are all zero. */
static const struct pprof_sample *get_sample(const struct pprof *pprof, size_t index, size_t *depth)
{
	struct span record = interner_get(&pprof->samples, (uint32_t)index);

	*depth = pprof_sample_depth(record);
	for (size_t i = 0; i < pprof->types.count; i++)
		if (pprof->values.items[index * pprof->types.count + i])
			return (const void *)record.data;
	return NULL;
}

static const struct pprof_label *get_labels(const struct pprof *pprof,
                                            const struct pprof_sample *sample, size_t *count)
{
	struct span set = interner_get(&pprof->label_sets, sample->labels);

	*count = set.size / sizeof(struct pprof_label);
	return (const void *)set.data;
}

/* Numbers all that samples refer to, so that they can then be packed side by side. */
static void number_samples(struct encoder *encoder)
{
	const struct pprof *pprof = encoder->pprof;

	for (size_t i = 0, depth, count; i < interner_count(&pprof->samples); i++) {
		const struct pprof_sample *sample = get_sample(pprof, i, &depth);
		const struct pprof_label *labels;

		if (!sample)
			continue;
		while (depth--)
			number(&encoder->locations, sample->locations[depth]);
		for (labels = get_labels(pprof, sample, &count); count--; labels++) {
			number(&encoder->strings, labels->key);
			number(&encoder->strings, labels->text);
			number(&encoder->strings, labels->unit);
		}
	}
}

static void pack_sample(const struct encoder *encoder, size_t index, struct arena *scratch,
                        struct buffer *out)
{
	const struct pprof *pprof = encoder->pprof;
	const uint32_t *strings = encoder->strings.numbers;
	Wire__Sample wire = WIRE__SAMPLE__INIT;
	const struct pprof_sample *sample = get_sample(pprof, index, &wire.n_location_ids);
	const struct pprof_label *labels;

	if (!sample)
		return;
	labels = get_labels(pprof, sample, &wire.n_labels);
	arena_reset(scratch);
	wire.location_ids = arena_alloc(scratch, wire.n_location_ids * sizeof(uint64_t));
	for (size_t i = 0; i < wire.n_location_ids; i++)
		wire.location_ids[i] = encoder->locations.numbers[sample->locations[i]];
	wire.n_values = pprof->types.count;
	wire.values = pprof->values.items + index * pprof->types.count;
	wire.labels = arena_alloc(scratch, wire.n_labels * sizeof(Wire__Label *));
	for (size_t i = 0; i < wire.n_labels; i++) {
		Wire__Label *label = wire.labels[i] = arena_alloc(scratch, sizeof *label);

		wire__label__init(label);
		label->key = strings[labels[i].key];
		label->text = strings[labels[i].text];
		label->number = labels[i].number;
		label->unit = strings[labels[i].unit];
	}
	add_field(out, PPROF_SAMPLE, &wire.base);
}

/* The index of the sample that is written at `place`. Those that come soon are fetched. */
static size_t sample_at(const struct pprof *pprof, size_t place)
{
	const uint32_t *order = pprof->order;

	if (order && place + 2 * AHEAD < interner_count(&pprof->samples)) {
		PREFETCH(&pprof->samples.strings.items[order[place + 2 * AHEAD]]);
		PREFETCH(&pprof->values.items[order[place + AHEAD] * pprof->types.count]);
		PREFETCH(interner_get(&pprof->samples, order[place + AHEAD]).data);
		PREFETCH(span_end(interner_get(&pprof->samples, order[place + AHEAD])));
	}
	return order ? order[place] : place;
}

static void pack_block(void *context, unsigned worker, size_t block)
{
	struct encoder *encoder = context;
	struct buffer *out = &encoder->blocks[worker].packed;
	size_t first = block * SAMPLES_PER_BLOCK;
	struct arena scratch = { 0 };

	out->size = 0;
	for (size_t i = first;
	     i < MIN(first + SAMPLES_PER_BLOCK, interner_count(&encoder->pprof->samples)); i++)
		pack_sample(encoder, sample_at(encoder->pprof, i), &scratch, out);
	arena_release(&scratch);
}

static bool append_block(void *context, unsigned worker, size_t block)
{
	struct encoder *encoder = context;

	(void)block;
	buffer_add(encoder->out, buffer_span(&encoder->blocks[worker].packed));
	return encoder->out->size <= PPROF_LIMIT;
}

static void pack_location(struct encoder *encoder, uint32_t old, struct arena *scratch)
{
	struct span record = interner_get(&encoder->pprof->locations, old - 1);
	const struct pprof_location *location = (const void *)record.data;
	Wire__Location wire = WIRE__LOCATION__INIT;

	wire.id = encoder->locations.numbers[old];
	wire.mapping_id = number(&encoder->mappings, location->mapping);
	wire.address = location->address;
	wire.is_folded = location->is_folded != 0;
	wire.n_lines = (record.size - sizeof *location) / sizeof *location->lines;
	arena_reset(scratch);
	wire.lines = arena_alloc(scratch, wire.n_lines * sizeof(Wire__Line *));
	for (size_t i = 0; i < wire.n_lines; i++) {
		Wire__Line *line = wire.lines[i] = arena_alloc(scratch, sizeof *line);

		wire__line__init(line);
		line->function_id = number(&encoder->functions, location->lines[i].function);
		line->line = location->lines[i].line;
		line->column = location->lines[i].column;
	}
	add_field(encoder->out, PPROF_LOCATION, &wire.base);
}

static void pack_mapping(struct encoder *encoder, uint32_t old)
{
	const struct pprof_mapping *mapping = &encoder->pprof->mappings.items[old - 1];
	Wire__Mapping wire = WIRE__MAPPING__INIT;

	wire.id = encoder->mappings.numbers[old];
	wire.start = mapping->start;
	wire.limit = mapping->limit;
	wire.offset = mapping->offset;
	wire.file = number(&encoder->strings, mapping->file);
	wire.build_id = number(&encoder->strings, mapping->build_id);
	wire.has_functions = mapping->has_functions;
	wire.has_filenames = mapping->has_filenames;
	wire.has_line_numbers = mapping->has_line_numbers;
	wire.has_inline_frames = mapping->has_inline_frames;
	add_field(encoder->out, PPROF_MAPPING, &wire.base);
}

static void pack_function(struct encoder *encoder, uint32_t old)
{
	const struct pprof_function *function =
		(const void *)interner_get(&encoder->pprof->functions, old - 1).data;
	Wire__Function wire = WIRE__FUNCTION__INIT;

	wire.id = encoder->functions.numbers[old];
	wire.name = number(&encoder->strings, function->name);
	wire.system_name = number(&encoder->strings, function->system_name);
	wire.file = number(&encoder->strings, function->file);
	wire.start_line = function->start_line;
	add_field(encoder->out, PPROF_FUNCTION, &wire.base);
}

static Wire__ValueType number_type(struct encoder *encoder, struct pprof_type type)
{
	Wire__ValueType wire = WIRE__VALUE_TYPE__INIT;

	wire.name = number(&encoder->strings, type.name);
	wire.unit = number(&encoder->strings, type.unit);
	return wire;
}

/* The strings come last, when all that use them have been numbered. */
static void pack_rest(struct encoder *encoder, struct arena *scratch)
{
	const struct pprof *pprof = encoder->pprof;
	Wire__ValueType period_type = number_type(encoder, pprof->period_type);
	Wire__Profile wire = WIRE__PROFILE__INIT;

	wire.drop_frames = number(&encoder->strings, pprof->drop_frames);
	wire.keep_frames = number(&encoder->strings, pprof->keep_frames);
	wire.time_nanos = pprof->time_nanos;
	wire.duration_nanos = pprof->duration_nanos;
	wire.period_type = period_type.name || period_type.unit ? &period_type : NULL;
	wire.period = pprof->period;
	wire.default_type = number(&encoder->strings, pprof->default_type);
	wire.doc_url = number(&encoder->strings, pprof->doc_url);
	wire.n_comments = pprof->comments.count;
	wire.comments = arena_alloc(scratch, wire.n_comments * sizeof *wire.comments);
	for (size_t i = 0; i < wire.n_comments; i++)
		wire.comments[i] = number(&encoder->strings, pprof->comments.items[i]);
	wire.n_strings = 1 + encoder->strings.used.count;
	wire.strings = arena_alloc(scratch, wire.n_strings * sizeof *wire.strings);
	for (size_t i = 0; i < wire.n_strings; i++) {
		struct span string =
			pprof_string(pprof, i ? encoder->strings.used.items[i - 1] : 0);

		wire.strings[i] = (ProtobufCBinaryData){ string.size, (uint8_t *)string.data };
	}
	encoder->out->size += wire__profile__pack(
		&wire,
		(uint8_t *)buffer_reserve(encoder->out, wire__profile__get_packed_size(&wire)));
}

static void pack_samples(struct encoder *encoder, unsigned threads)
{
	const struct pprof *pprof = encoder->pprof;
	struct pipeline samples = { .count =
		                            interner_count(&pprof->samples) / SAMPLES_PER_BLOCK + 1,
		                    .prepare = pack_block,
		                    .deliver = append_block,
		                    .context = encoder };

	for (size_t i = 0; i < pprof->types.count; i++) {
		Wire__ValueType type = number_type(encoder, pprof->types.items[i]);

		add_field(encoder->out, PPROF_TYPE, &type.base);
	}
	if (pprof->mappings.count)
		number(&encoder->mappings, 1);
	number_samples(encoder);
	parallel_pipeline(threads, &samples);
}

static void pack_tables(struct encoder *encoder)
{
	struct arena scratch = { 0 };

	for (size_t i = 0; i < encoder->locations.used.count; i++)
		pack_location(encoder, encoder->locations.used.items[i], &scratch);
	for (size_t i = 0; i < encoder->mappings.used.count; i++)
		pack_mapping(encoder, encoder->mappings.used.items[i]);
	for (size_t i = 0; i < encoder->functions.used.count; i++)
		pack_function(encoder, encoder->functions.used.items[i]);
	pack_rest(encoder, &scratch);
	arena_release(&scratch);
}

bool pprof_encode(const struct pprof *pprof, unsigned threads, struct pprof_message *message,
                  struct error *error)
{
	struct encoder encoder = { .pprof = pprof, .out = &message->bytes };
	struct numbering *all[] = { &encoder.strings, &encoder.mappings, &encoder.functions,
		                    &encoder.locations };
	const size_t counts[] = { interner_count(&pprof->strings), pprof->mappings.count,
		                  interner_count(&pprof->functions),
		                  interner_count(&pprof->locations) };

	for (size_t i = 0; i < LENGTH(all); i++)
		all[i]->numbers = memory_zeroed(counts[i] + 1, sizeof(uint32_t));
	pack_samples(&encoder, threads);
	message->samples_end = message->bytes.size;
	pack_tables(&encoder);
	for (size_t i = 0; i < LENGTH(all); i++) {
		free(all[i]->numbers);
		ARRAY_RELEASE(all[i]->used);
	}
	for (size_t i = 0; i < MAX_THREADS; i++)
		buffer_release(&encoder.blocks[i].packed);
	return message->bytes.size <= PPROF_LIMIT ||
	       FAIL(error,
	            "the result is larger than pprof's limit of 2 GiB; trim the input first");
}
