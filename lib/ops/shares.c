#include "ops/shares.h"

#include <inttypes.h>

static bool is_ignored(const struct share_options *options, struct span function)
{
	for (size_t i = 0; i < options->ignored.count; i++)
		if (*options->ignored.items[i] &&
		    span_starts(function, span_of(options->ignored.items[i])))
			return true;
	return false;
}

void shares_add(struct shares *shares, const void *key, size_t size, struct span function,
                weight value)
{
	uint32_t id = interner_add_bytes(&shares->keys, key, size);

	if (id == shares->list.count)
		ARRAY_PUSH(shares->list,
		           (struct share){ .is_ignored = is_ignored(shares->options, function) });
	weight_add(&shares->list.items[id].sum, value);
}

void shares_add_lines(struct shares *shares, const struct key_line *lines, size_t count,
                      weight value)
{
	shares_add(shares, lines, count * sizeof *lines,
	           interner_get(&shares->strings, lines->name), value);
}

/* Changes the strings in a key to their `twins`. One that has none matches no key. */
static void translate(enum share_key by, const uint32_t *twins, struct buffer *key)
{
	struct key_line *lines = (void *)key->data;
	uint32_t *frames = (void *)key->data;

	for (size_t i = 0; !has_line_keys(by) && i < key->size / sizeof *frames; i++)
		frames[i] = twins[frames[i]];
	for (size_t i = 0; has_line_keys(by) && i < key->size / sizeof *lines; i++) {
		lines[i].name = twins[lines[i].name];
		if (by == BY_SITE) {
			lines[i].system_name = twins[lines[i].system_name];
			lines[i].file = twins[lines[i].file];
		}
	}
}

uint32_t *shares_match(const struct shares *shares, const struct shares *other)
{
	uint32_t *strings = ids_new(interner_count(&shares->strings));
	uint32_t *keys = ids_new(shares->list.count);
	struct buffer key = { 0 };

	interner_find_all(&other->strings, shares->strings.strings.items,
	                  interner_count(&shares->strings), strings);
	for (uint32_t i = 0; i < shares->list.count; i++) {
		buffer_set(&key, interner_get(&shares->keys, i));
		translate(shares->by, strings, &key);
		keys[i] = interner_find(&other->keys, buffer_span(&key));
	}
	buffer_release(&key);
	free(strings);
	return keys;
}

void shares_describe(const struct shares *shares, uint32_t key, struct buffer *out)
{
	struct span bytes = interner_get(&shares->keys, key);
	const struct key_line *lines = (const void *)bytes.data;
	const uint32_t *frames = (const void *)bytes.data;

	for (size_t i = 0; !has_line_keys(shares->by) && i < bytes.size / sizeof *frames; i++) {
		buffer_add(out, i ? SPAN(";") : SPAN(""));
		buffer_add(out, interner_get(&shares->strings, frames[i]));
	}
	for (size_t i = 0; has_line_keys(shares->by) && i < bytes.size / sizeof *lines; i++) {
		buffer_add(out, i ? SPAN(" > ") : SPAN(""));
		buffer_add(out, interner_get(&shares->strings, lines[i].name));
		if (shares->has_lines && (shares->by == BY_SITE || !i))
			buffer_printf(out, ":%+" PRId64, lines[i].line);
	}
}

void shares_release(struct shares *shares)
{
	interner_release(&shares->strings);
	interner_release(&shares->keys);
	ARRAY_RELEASE(shares->list);
}
