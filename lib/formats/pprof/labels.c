#include "formats/pprof/labels.h"

#define ABSENT SPAN("(none)")
#define MOST_KEYS_SHOWN 20

static uint32_t add_key(struct labels *labels, struct span name)
{
	uint32_t key = interner_add(&labels->keys, name);

	if (key == labels->key_states.count)
		ARRAY_PUSH(labels->key_states, (struct label_key){ 0 });
	return key;
}

static void add_named_keys(struct labels *labels, const struct label_options *options)
{
	labels->options = options;
	for (size_t i = 0; i < options->roots.count; i++)
		ARRAY_PUSH(labels->root_keys, add_key(labels, span_of(options->roots.items[i])));
	for (size_t i = 0; i < options->where.count; i++) {
		struct span value = span_of(options->where.items[i]);
		uint32_t key = add_key(labels, span_take_until(&value, '='));

		labels->key_states.items[key].is_tested = true;
		labels->key_states.items[key].takes_absent |= span_equal(value, ABSENT);
	}
	labels->named_keys = interner_count(&labels->keys);
}

/* Starts `text` with "KEY=". */
static struct buffer *start_text(struct labels *labels, uint32_t key)
{
	buffer_set(&labels->text, interner_get(&labels->keys, key));
	buffer_add_char(&labels->text, '=');
	return &labels->text;
}

void labels_start(struct labels *labels, const struct label_options *options,
                  const Wire__Profile *wire, struct profile *profile)
{
	if (!labels->options)
		add_named_keys(labels, options);
	labels->wire = wire;
	labels->profile = profile;
	labels->has_samples |= wire->n_samples != 0;
	free(labels->string_keys);
	labels->string_keys = ids_new(wire->n_strings);
	interner_release(&labels->distinct);
	labels->known.count = labels->absent_frames.count = 0;
	for (size_t i = 0; i < labels->root_keys.count; i++) {
		buffer_add(start_text(labels, labels->root_keys.items[i]), ABSENT);
		ARRAY_PUSH(labels->absent_frames,
		           profile_frame(profile, buffer_span(&labels->text)));
	}
}

static bool text_is_wanted(const struct labels *labels)
{
	const struct string_list *where = &labels->options->where;

	for (size_t i = 0; i < where->count; i++)
		if (span_equal(span_of(where->items[i]), buffer_span(&labels->text)))
			return true;
	return false;
}

/*
 *     job=parse
 *     req=2 bytes     which `req=2` selects too
 *
 * A label with no text, number or unit is absent, as it is to pprof.
 */
static struct known_label describe(struct labels *labels, uint32_t key, const Wire__Label *label)
{
	struct span value = wire_string(labels->wire, label->text);
	struct span unit = wire_string(labels->wire, label->unit);
	struct buffer *text = start_text(labels, key);
	struct known_label known = { .key = key,
		                     .is_absent = !value.size && !label->number && !unit.size };

	known.is_wanted = known.is_absent && text_is_wanted(labels);
	if (value.size)
		buffer_add(text, value);
	else
		buffer_add_i64(text, label->number);
	known.is_wanted |= text_is_wanted(labels);
	if (!value.size && unit.size) {
		buffer_add_char(text, ' ');
		buffer_add(text, unit);
		known.is_wanted |= text_is_wanted(labels);
	}
	known.frame = profile_frame(labels->profile, buffer_span(text));
	if (labels->options->lists)
		known.key_frame = profile_frame(labels->profile, interner_get(&labels->keys, key));
	return known;
}

static void read_label(struct labels *labels, const Wire__Label *label)
{
	const int64_t identity[] = { label->key, label->text, label->text ? 0 : label->number,
		                     label->text ? 0 : label->unit };
	uint32_t *key = &labels->string_keys[label->key];
	uint32_t index;

	if (*key == NO_ID) {
		*key = add_key(labels, wire_string(labels->wire, label->key));
		labels->key_states.items[*key].is_met = true;
	}
	if (*key >= labels->named_keys && !labels->options->lists)
		return;
	index = interner_add_bytes(&labels->distinct, identity, sizeof identity);
	if (index == labels->known.count)
		ARRAY_PUSH(labels->known, describe(labels, *key, label));
	ARRAY_PUSH(labels->current, index);
}

static struct known_label *current_label(const struct labels *labels, size_t index)
{
	return &labels->known.items[labels->current.items[index]];
}

static bool passes(const struct labels *labels, uint32_t key)
{
	bool is_absent = true;

	for (size_t i = 0; i < labels->current.count; i++) {
		const struct known_label *label = current_label(labels, i);

		if (label->key == key && label->is_wanted)
			return true;
		is_absent &= label->key != key || label->is_absent;
	}
	return is_absent && labels->key_states.items[key].takes_absent;
}

bool labels_select(struct labels *labels, const Wire__Sample *sample)
{
	labels->current.count = 0;
	for (size_t i = 0; i < sample->n_labels; i++)
		read_label(labels, sample->labels[i]);
	for (uint32_t key = 0; key < labels->named_keys; key++)
		if (labels->key_states.items[key].is_tested && !passes(labels, key))
			return false;
	return true;
}

void labels_add_roots(const struct labels *labels, struct frames *frames)
{
	for (size_t root = 0; root < labels->root_keys.count; root++) {
		size_t depth = frames->count;

		for (size_t i = 0; i < labels->current.count; i++) {
			const struct known_label *label = current_label(labels, i);

			if (label->key == labels->root_keys.items[root] && !label->is_absent)
				ARRAY_PUSH(*frames, label->frame);
		}
		if (frames->count == depth)
			ARRAY_PUSH(*frames, labels->absent_frames.items[root]);
	}
}

void labels_add_each(struct labels *labels, struct sink *sink, const Wire__Sample *sample,
                     weight value)
{
	for (size_t i = 0; i < labels->current.count; i++) {
		struct known_label *label = current_label(labels, i);

		if (!label->is_absent && label->last_use != sample)
			sink_add_frames(sink, sample_of(value),
			                (const uint32_t[]){ label->key_frame, label->frame }, 2);
		label->last_use = sample;
	}
}

static bool fail_unknown_key(const struct labels *labels, uint32_t unknown, struct error *error)
{
	struct buffer list = { 0 };
	size_t count = 0;

	for (uint32_t key = 0; key < labels->key_states.count; key++)
		if (labels->key_states.items[key].is_met && ++count <= MOST_KEYS_SHOWN)
			buffer_printf(&list, "%s%s", count > 1 ? ", " : "the keys are ",
			              EXCERPT(interner_get(&labels->keys, key)));
	if (count > MOST_KEYS_SHOWN)
		buffer_add(&list, SPAN(" and more (see --list-labels)"));
	error_format(error, "no sample has the label '%s'; %s",
	             EXCERPT(interner_get(&labels->keys, unknown)),
	             count ? buffer_string(&list) : "there are no labels at all");
	buffer_release(&list);
	return false;
}

bool labels_check_keys(const struct labels *labels, struct error *error)
{
	for (uint32_t key = 0; labels->has_samples && key < labels->named_keys; key++)
		if (!labels->key_states.items[key].is_met)
			return fail_unknown_key(labels, key, error);
	return true;
}

void labels_release(struct labels *labels)
{
	interner_release(&labels->keys);
	ARRAY_RELEASE(labels->key_states);
	ARRAY_RELEASE(labels->root_keys);
	free(labels->string_keys);
	interner_release(&labels->distinct);
	ARRAY_RELEASE(labels->known);
	ARRAY_RELEASE(labels->absent_frames);
	ARRAY_RELEASE(labels->current);
	buffer_release(&labels->text);
}
