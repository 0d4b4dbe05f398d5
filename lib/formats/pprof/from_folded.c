#include "formats/pprof/from_folded.h"

#include "base/text.h"

#define UNSYMBOLIZED SPAN("unsymbolized module")

/* What a name has become. */
struct known_frame {
	uint32_t location; /* 0 until it is used */
	uint32_t signature;
};

struct exporter {
	struct pprof *pprof;
	const struct profile *profile;
	const struct export_options *options;
	struct known_frame *known;
	uint32_t *label_sets; /* for each signature, or NO_ID until it is used */
	struct pprof_batch samples;
	int64_t values[HASH_BATCH]; /* of those */
	struct buffer record, text;
};

uint32_t pprof_add_text(struct pprof *pprof, struct span text)
{
	struct buffer valid = { 0 };
	uint32_t index = interner_find(&pprof->strings, text);

	if (index != NO_ID)
		return index;
	text_add_utf8(&valid, text);
	index = interner_add(&pprof->strings, buffer_span(&valid));
	buffer_release(&valid);
	return index;
}

struct frame pprof_split_frame(struct span name)
{
	struct frame frame = frame_split_module(name);

	if (name_is_address(name))
		frame.module = UNSYMBOLIZED;
	return frame;
}

/* Moves the position of a name into the function and its line, and returns the rest. */
static struct span take_position(struct exporter *exporter, struct span name,
                                 struct pprof_function *function, struct pprof_line *line)
{
	struct frame frame = frame_parse(name);
	struct buffer *text = &exporter->text;

	if (!frame.line)
		return name;
	buffer_set(text, frame.file);
	if (frame.has_bare_line)
		frame_add_java_file(text, frame.function);
	function->file = pprof_add_text(exporter->pprof, buffer_span(text));
	line->line = frame.line;
	frame.file.size = (size_t)(frame.line = 0);
	text->size = 0;
	frame_add_name(text, &frame);
	return buffer_span(text);
}

static void add_frame(struct exporter *exporter, uint32_t frame)
{
	struct pprof *pprof = exporter->pprof;
	struct span name = profile_name(exporter->profile, frame);
	struct pprof_function function = { 0 };
	struct pprof_location location = { 0 };
	struct pprof_line line = { 0 };
	struct frame parts;

	if (exporter->options->stores_lines)
		name = take_position(exporter, name, &function, &line);
	parts = pprof_split_frame(name);
	function.name = pprof_add_text(pprof, parts.function);
	function.system_name = pprof_add_text(pprof, parts.module);
	line.function = pprof_add_function(pprof, function);
	/* Saying that it has functions keeps pprof from looking for the binary. */
	if (parts.function.size < name.size)
		location.mapping = pprof_add_mapping(
			pprof, &(struct pprof_mapping){ .file = function.system_name,
		                                        .has_functions = true });
	exporter->known[frame] = (struct known_frame){
		pprof_add_location(pprof, &location, &line, 1, &exporter->record),
		signatures_for_function(&exporter->options->signatures, parts.function)
	};
}

static struct pprof_label text_label(struct pprof *pprof, struct key_value pair)
{
	uint32_t key = pprof_add_text(pprof, pair.key);

	return (struct pprof_label){ .key = key, .text = pprof_add_text(pprof, pair.value) };
}

static uint32_t labels_with(struct exporter *exporter, uint32_t signature)
{
	const struct export_options *options = exporter->options;
	ARRAY(struct pprof_label) labels = { 0 };

	if (exporter->label_sets[signature] != NO_ID)
		return exporter->label_sets[signature];
	for (size_t i = 0; i < options->labels.count; i++)
		ARRAY_PUSH(labels, text_label(exporter->pprof, options->labels.items[i]));
	if (signature) {
		struct key_value pair = {
			SPAN("signature"), interner_get(&options->signatures.values, signature - 1)
		};

		ARRAY_PUSH(labels, text_label(exporter->pprof, pair));
	}
	exporter->label_sets[signature] =
		pprof_add_labels(exporter->pprof, labels.items, labels.count);
	ARRAY_RELEASE(labels);
	return exporter->label_sets[signature];
}

static bool whole_value(const struct exporter *exporter, const struct stack *stack, int64_t *value,
                        struct error *error)
{
	struct ratio scale = exporter->options->scale;
	/* Cutting at the ninth place cannot move a value across a half, so this rounds once. */
	weight scaled = scale.denominator ? weight_scale(stack->value, scale.numerator,
	                                                 scale.denominator, ROUND_TOWARD_ZERO)
	                                  : stack->value;
	weight whole = weight_scale(scaled, 1, WEIGHT_ONE, ROUND_NEAREST);

	*value = (int64_t)whole;
	if (*value == whole && (scale.denominator || WEIGHT(whole) == stack->value))
		return true;
	return fail_at_stack(
		exporter->profile, stack, error,
		*value == whole
			? "is a fraction, and pprof holds only integers; use --scale F, as in --scale 1000"
			: "overflows a 64-bit integer when scaled; use a smaller --scale");
}

static bool add_samples(struct exporter *exporter, struct error *error)
{
	size_t count = pprof_batch_add(&exporter->samples, &exporter->pprof->samples);

	for (size_t i = 0; i < count; i++)
		if (!pprof_accumulate(
			    pprof_sample_values(exporter->pprof, exporter->samples.indexes[i]),
			    exporter->values[i], 1, error))
			return false;
	return true;
}

static bool add_stack(struct exporter *exporter, const struct stack *stack, struct error *error)
{
	const struct signatures *signatures = &exporter->options->signatures;
	uint32_t signature = signatures->fallback,
		 by_depth = signatures_for_depth(signatures, stack->depth);
	struct pprof_sample *sample;
	int64_t value;

	if (!whole_value(exporter, stack, &value, error))
		return false;
	if (!value)
		return true;
	sample = pprof_batch_sample(&exporter->samples, stack->depth);
	for (uint32_t level = 0; level < stack->depth; level++) {
		const struct known_frame *known = &exporter->known[stack->frames[level]];

		if (UNLIKELY(!known->location))
			add_frame(exporter, stack->frames[level]);
		sample->locations[stack->depth - 1 - level] = known->location;
		signature = known->signature ? known->signature : signature;
	}
	sample->labels = labels_with(exporter, by_depth ? by_depth : signature);
	exporter->values[exporter->samples.count] = value;
	return !pprof_batch_end_record(&exporter->samples) || add_samples(exporter, error);
}

bool pprof_from_folded(struct pprof *pprof, const struct profile *profile,
                       const struct export_options *options, struct error *error)
{
	struct exporter exporter = {
		.pprof = pprof,
		.profile = profile,
		.options = options,
		.known = memory_zeroed(interner_count(&profile->names), sizeof(struct known_frame)),
		.label_sets = ids_new((size_t)interner_count(&options->signatures.values) + 1),
	};
	bool ok = true;

	for (size_t i = 0; ok && i < profile->stacks.count; i++)
		ok = add_stack(&exporter, profile_stack(profile, i), error);
	ok = ok && add_samples(&exporter, error);
	free(exporter.known);
	free(exporter.label_sets);
	buffer_release(&exporter.samples.bytes);
	buffer_release(&exporter.record);
	buffer_release(&exporter.text);
	return ok;
}
