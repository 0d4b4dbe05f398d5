#include "report/flame/times.h"

#include <inttypes.h>

#include "base/sort.h"
#include "base/text.h"

#define DIGIT_BITS 5
#define MORE_DIGITS (1 << DIGIT_BITS)

/* A moment sorts by its slice, its thread and its row, which are packed into one key. */
#define ROW_SHIFT 1
#define THREAD_SHIFT 33
#define SLICE_SHIFT 53
#define MOST_THREADS (UINT32_C(1) << (SLICE_SHIFT - THREAD_SHIFT))

void times_init(struct times *times, const struct tree *tree, const struct moments *moments)
{
	*times = (struct times){ .tree = tree,
		                 .moments = moments,
		                 .rows = ids_new(tree->profile->stacks.count) };
	ARRAY_PUSH(times->path, tree_root(tree));
	for (size_t i = 0; i < moments->list.count && times->grain != 1; i++)
		if (moments->list.items[i].value != times->grain)
			times->grain = weight_gcd(times->grain, moments->list.items[i].value);
}

/* The stack that ends at a node is its first, unless `a.x` has sorted between `a` and `a;b`. */
static uint32_t own_stack(const struct tree *tree, const struct node *node)
{
	struct stack *const *stacks = tree->profile->stacks.items;
	uint32_t index = node->first, name = stacks[index]->frames[node->depth - 1];

	while (stacks[index]->depth != node->depth ||
	       stacks[index]->frames[node->depth - 1] != name)
		index--;
	return index;
}

/* A stub comes after its siblings, so it has all the stacks that they have left. */
void times_add(struct times *times, const struct piece *piece)
{
	const struct node *base;

	while (ARRAY_LAST(times->path).depth > piece->base)
		times->path.count--;
	base = &ARRAY_LAST(times->path);
	if (piece->kind == PIECE_FRAMES) {
		ARRAY_PUSH(times->path, piece->node);
		return;
	}
	if (piece->kind == PIECE_SELF)
		times->rows[own_stack(times->tree, base)] = times->row_count;
	for (uint32_t i = base->first; piece->kind == PIECE_STUB && i < base->end; i++)
		times->rows[i] = MIN(times->rows[i], times->row_count);
	times->row_count++;
}

/* The row of each of the moments' stacks. */
static uint32_t *find_rows(const struct times *times)
{
	const struct profile *profile = times->tree->profile;
	const struct moments *moments = times->moments;
	uint32_t *rows = ids_new(moments->stacks.count);

	for (size_t i = 0; i < profile->stacks.count; i++)
		rows[profile_stack(profile, i)->series] = times->rows[i];
	for (size_t i = 0; i < moments->stacks.count; i++)
		if (rows[i] == NO_ID)
			rows[i] = rows[moments->stacks.items[i]->series];
	return rows;
}

void times_add_settings(const struct times *times, struct time_range range, struct buffer *out)
{
	const struct moments *moments = times->moments;

	buffer_printf(out,
	              ",\"time\":{\"slices\":%" PRIu32 ",\"start\":%" PRId64 ",\"step\":%" PRId64
	              ",\"from\":%" PRId64 ",\"to\":%" PRId64 ",\"grain\":",
	              moments->slices, moments->start, moments->step,
	              range.is_given ? range.from : INT64_MIN,
	              range.is_given ? range.to : INT64_MAX);
	buffer_add_weight(out, times->grain);
	buffer_add_char(out, '}');
}

/* Writes the names of the threads that have moments, and returns the place of each among them. */
static uint32_t *write_threads(const struct moments *moments, struct buffer *out)
{
	uint32_t count = interner_count(&moments->threads), listed = 0;
	uint32_t *order = sort_spans(moments->threads.strings.items, count, 1);
	uint32_t *places = memory_zeroed(count, sizeof *places);
	bool are_known = count <= MOST_THREADS;

	for (size_t i = 0; i < moments->list.count; i++)
		places[moments->list.items[i].thread] = 1;
	buffer_add(out, SPAN("<metadata id=\"threads\">"));
	/* An empty name sorts first. */
	for (uint32_t i = 0; i < count; i++) {
		struct span name = interner_get(&moments->threads, order[i]);

		if (!places[order[i]])
			continue;
		are_known &= name.size > 0;
		places[order[i]] = are_known ? listed++ : 0;
		if (are_known) {
			buffer_add_char(out, '\n');
			text_add_xml(out, name);
		}
	}
	buffer_add(out, SPAN("</metadata>\n"));
	free(order);
	return places;
}

struct keying {
	const struct moments *moments;
	const uint32_t *rows, *places; /* of each stack, and of each thread */
};

static void set_keys(const void *context, struct sort_item *items, size_t count, size_t level)
{
	const struct keying *keying = context;
	const struct moments *moments = keying->moments;

	(void)level;
	for (size_t i = 0; i < count; i++) {
		const struct moment *moment = items[i].thing;

		items[i].key = (uint64_t)((moment->start - moments->start) / moments->step)
		                       << SLICE_SHIFT |
		               (uint64_t)keying->places[moment->thread] << THREAD_SHIFT |
		               (uint64_t)keying->rows[moment->stack] << ROW_SHIFT;
	}
}

static void add_number(struct buffer *out, weight number)
{
	for (; number >= MORE_DIGITS; number >>= DIGIT_BITS)
		buffer_add_char(out, (char)('?' + MORE_DIGITS + (number & (MORE_DIGITS - 1))));
	buffer_add_char(out, (char)('?' + number));
}

/* Appends the rows of one slice and thread, which start at `item`, and returns where they end. */
static const struct sort_item *add_rows(struct buffer *out, const struct sort_item *item,
                                        const struct sort_item *limit, weight grain)
{
	const struct sort_item *end = item + 1;
	uint32_t rows = 1, previous = 0;

	for (; end < limit && end->key >> THREAD_SHIFT == item->key >> THREAD_SHIFT; end++)
		rows += end->key != end[-1].key;
	add_number(out, rows);
	while (item < end) {
		uint64_t key = item->key;
		uint32_t row = (uint32_t)(key >> ROW_SHIFT);
		weight value = 0;

		for (; item < end && item->key == key; item++)
			value += ((const struct moment *)item->thing)->value;
		add_number(out, (weight)(row - previous) * 2 + (value != grain));
		if (value != grain)
			add_number(out, value / grain);
		previous = row;
	}
	return end;
}

void times_write(const struct times *times, struct output *output)
{
	const struct moments *moments = times->moments;
	struct buffer *out = &output->pending;
	size_t count = moments->list.count;
	uint32_t *rows = find_rows(times), *places = write_threads(moments, out);
	struct sort_item *items = memory_alloc(count, sizeof *items);
	uint64_t slice = 0;

	for (size_t i = 0; i < count; i++)
		items[i].thing = &moments->list.items[i];
	sort_items(items, count, set_keys, &(struct keying){ moments, rows, places },
	           times->tree->profile->threads);
	buffer_add(out, SPAN("<metadata id=\"moments\">"));
	for (const struct sort_item *item = items; item < items + count && output_drain(output);) {
		add_number(out, (item->key >> SLICE_SHIFT) - slice);
		add_number(out, item->key >> THREAD_SHIFT & (MOST_THREADS - 1));
		slice = item->key >> SLICE_SHIFT;
		item = add_rows(out, item, items + count, times->grain);
	}
	buffer_add(out, SPAN("</metadata>\n"));
	free(items);
	free(places);
	free(rows);
}

void times_release(struct times *times)
{
	free(times->rows);
	ARRAY_RELEASE(times->path);
}
