#include "check.h"

#include <stdio.h>

#include "formats/folded/folded.h"
#include "profile/order.h"

#define MOST_SHOWN 3000

static unsigned round_number;
static uint64_t random_state;
static ARRAY(struct buffer *) texts;

static void show(const char *title, const struct buffer *text)
{
	(void)fprintf(stderr, "--- %s\n%.*s\n", title, (int)MIN(text->size, MOST_SHOWN),
	              buffer_span(text).data);
}

void check_failed(const char *file, int line, const char *condition)
{
	if (texts.count)
		show("input", texts.items[0]);
	(void)fprintf(stderr, "%s:%d: in round %u: %s\n", file, line, round_number, condition);
	exit(EXIT_FAILURE);
}

void check_same(const char *file, int line, const struct buffer *got, const struct buffer *wanted)
{
	if (span_equal(buffer_span(got), buffer_span(wanted)))
		return;
	show("got", got);
	show("wanted", wanted);
	check_failed(file, line, "the texts differ");
}

struct buffer *new_text(void)
{
	ARRAY_PUSH(texts, memory_zeroed(1, sizeof(struct buffer)));
	return ARRAY_LAST(texts);
}

uint64_t random_bits(void)
{
	random_state++;
	return XXH3_64bits(&random_state, sizeof random_state);
}

size_t random_below(size_t limit)
{
	return random_bits() % limit;
}

struct buffer *random_folded(size_t lines, enum weights weights)
{
	static const char *const names[] = { "a",
		                             "b",
		                             "a.x",
		                             "a b",
		                             "a1",
		                             "ab",
		                             "a<",
		                             "m`f",
		                             "0x1f",
		                             "a.x.y",
		                             "\xc3\xa9",
		                             "worker 7",
		                             "#x",
		                             "a long name that needs several keys",
		                             "a long name that needs several steps to copy" };
	static const char *const odd_weights[] = {
		"-1", "0", "0.25", "-0.25", "1e2", "0.000000001"
	};
	struct buffer *text = new_text();
	size_t variety = 2 + random_below(LENGTH(names) - 1), deepest = random_below(4) ? 5 : 40;

	while (lines--) {
		for (size_t depth = 1 + random_below(deepest); depth--;)
			buffer_printf(text, "%s%c", names[random_below(depth > 4 ? 2 : variety)],
			              depth ? ';' : ' ');
		if (weights == ANY_WEIGHTS && random_below(2))
			buffer_printf(text, "%s\n", PICK(odd_weights));
		else
			buffer_printf(text, "%zu\n", 1 + random_below(4));
	}
	return text;
}

void read_folded(const struct buffer *text, struct profile *profile)
{
	struct span input = buffer_span(text);
	struct scratch scratch;

	*profile = (struct profile){ .threads = 2 };
	scratch_init(&scratch, &input, 1);
	CHECK(read_profile(&scratch.job, &(struct read_plan){ .format = &folded_format }, profile,
	                   &scratch.error));
	CHECK(profile_sort(profile, &scratch.error));
	scratch_release(&scratch);
}

struct buffer *without_unit(struct buffer *text)
{
	struct span rest = buffer_span(text);

	if (span_starts(rest, SPAN("# "))) {
		span_take_line(&rest);
		memmove(text->data, rest.data, text->size = rest.size);
	}
	return text;
}

struct buffer *merged(const struct buffer *text)
{
	struct buffer *result = new_text();

	CHECK(collapse(buffer_span(text), (struct read_plan){ .format = &folded_format }, 1,
	               result));
	return result;
}

static void run(const struct property *property, uint64_t rounds)
{
	for (round_number = 0; round_number < rounds; round_number++) {
		random_state = (uint64_t)round_number << 32;
		property->check();
		for (; texts.count; texts.count--) {
			buffer_release(ARRAY_LAST(texts));
			free(ARRAY_LAST(texts));
		}
	}
}

static ARRAY(struct property) properties;

void property_register(struct property property)
{
	ARRAY_PUSH(properties, property);
}

int main(int argc, char **argv)
{
	for (size_t i = 0; argc > 1 && i < properties.count; i++) {
		const struct property *property = &properties.items[i];
		uint64_t rounds;

		if (strcmp(property->name, argv[1]) != 0)
			continue;
		if (argc < 3 || !span_to_u64(span_of(argv[2]), &rounds))
			rounds = property->rounds;
		run(property, rounds);
		return EXIT_SUCCESS;
	}
	(void)fputs("usage: properties NAME [ROUNDS]\n", stderr);
	return 2;
}
