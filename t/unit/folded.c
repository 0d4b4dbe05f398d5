#include "formats/folded/folded.h"

#include "check.h"
#include "formats/pyroscope/pyroscope.h"
#include "ops/merge.h"

static int compare_lines(const void *a, const void *b)
{
	return span_compare(((const struct folded_line *)a)->stack,
	                    ((const struct folded_line *)b)->stack);
}

/* The format's definition, done the slow way. */
static struct buffer *sort_and_sum(const struct buffer *text)
{
	ARRAY(struct folded_line) lines = { 0 };
	struct buffer *result = new_text();
	struct error error;
	weight sum = 0;

	for (struct span rest = buffer_span(text); rest.size;) {
		ARRAY_PUSH(lines, (struct folded_line){ 0 });
		CHECK(folded_parse_line(span_take_line(&rest), &ARRAY_LAST(lines), &error) ==
		      FOLDED_STACK);
	}
	ARRAY_SORT(lines, compare_lines);
	for (size_t i = 0; i < lines.count; i++) {
		sum += lines.items[i].value;
		if (!sum ||
		    (i + 1 < lines.count && !compare_lines(&lines.items[i], &lines.items[i + 1])))
			continue;
		buffer_add(result, lines.items[i].stack);
		buffer_add_char(result, ' ');
		buffer_add_weight(result, sum);
		buffer_add_char(result, '\n');
		sum = 0;
	}
	ARRAY_RELEASE(lines);
	return result;
}

static void any_cut_sorts_and_sums(void)
{
	struct buffer *text = random_folded(random_below(20) ? random_below(200) : 20000,
	                                    ANY_WEIGHTS),
		      *got = new_text();
	struct read_plan plan = { .format = &folded_format,
		                  .chunk_size = 1 + random_below(text->size / 4 + 1) };

	CHECK(collapse(buffer_span(text), plan, 1 + (unsigned)random_below(4), got));
	CHECK_SAME(*got, *sort_and_sum(text));
}

/* Sorted text takes a shorter way, which must also notice where the order ends. */
static void sorted_pieces_sort_and_sum(void)
{
	struct buffer *text = new_text(), *got = new_text();
	struct read_plan plan = { .format = &folded_format, .chunk_size = 1 + random_below(3000) };

	for (size_t pieces = 1 + random_below(3); pieces--;)
		buffer_add(text, buffer_span(sort_and_sum(
					 random_folded(random_below(900), ANY_WEIGHTS))));
	CHECK(collapse(buffer_span(text), plan, 1 + (unsigned)random_below(4), got));
	CHECK_SAME(*without_unit(got), *sort_and_sum(text));
}

static void first_error_is_reported(void)
{
	struct buffer *text = new_text(), *got = new_text(), *wanted = new_text();
	size_t good = random_below(300);
	struct read_plan plan = { .format = &folded_format, .chunk_size = 1 + random_below(200) };

	buffer_add(text, buffer_span(random_folded(good, ANY_WEIGHTS)));
	for (int i = 0; i < 5; i++)
		buffer_printf(text, "bad\n%s",
		              buffer_string(random_folded(random_below(9), ANY_WEIGHTS)));
	buffer_printf(wanted, ":%zu: no weight", good + 1);
	CHECK(!collapse(buffer_span(text), plan, 4, got));
	CHECK(span_find(buffer_span(got), buffer_span(wanted)));
}

static struct buffer *merge_two(const struct buffer *a, const struct buffer *b,
                                struct merge_options options)
{
	const struct span inputs[] = { buffer_span(a), buffer_span(b) };
	struct output output = memory_output();
	struct buffer *result = new_text();
	struct scratch scratch;
	struct merge merge;

	scratch_init(&scratch, inputs, 2);
	merge_init(&merge, &scratch.job, options);
	CHECK(merge_read(&merge, &scratch.error) && merge_write(&merge, &output, &scratch.error));
	merge_release(&merge);
	scratch_release(&scratch);
	*result = output.pending;
	return result;
}

static void merging_is_associative_and_commutative(void)
{
	const struct merge_options plain = { 0 }, spilled = { .max_memory = 1 },
				   streamed = { .sorted = true };
	struct buffer *a = random_folded(random_below(60), ANY_WEIGHTS);
	struct buffer *b = random_folded(random_below(60), ANY_WEIGHTS);
	struct buffer *c = random_folded(random_below(60), ANY_WEIGHTS);

	CHECK_SAME(*merge_two(a, b, plain), *merge_two(b, a, spilled));
	CHECK_SAME(*merge_two(merge_two(a, b, plain), c, plain),
	           *merge_two(merged(a), merge_two(b, c, plain), streamed));
}

static void spilling_keeps_scaled_and_labelled_sums(void)
{
	struct merge_options options = { .label_files = random_below(2),
		                         .normalize = WEIGHT(random_below(50)) };
	struct buffer *a = random_folded(random_below(60), WHOLE_WEIGHTS),
		      *b = random_folded(random_below(60), WHOLE_WEIGHTS);
	struct buffer *wanted = merge_two(a, b, options);

	options.max_memory = 1;
	CHECK_SAME(*merge_two(a, b, options), *wanted);
	options.sorted = true;
	CHECK_SAME(*merge_two(merged(a), merged(b), options), *wanted);
}

static void any_name_reads_back(void)
{
	static const char *const pieces[] = { "#", " ", "\t",           ";",        "\n",     "\r",
		                              "a", "7", "\xef\xbb\xbf", "\xff\xfe", "{\"a\":" };
	struct buffer *written = new_text(), *name = new_text();
	struct profile profile = { 0 };

	for (size_t stacks = random_below(5); stacks--;) {
		uint32_t frames[3];
		size_t depth = random_below(LENGTH(frames) + 1);

		for (size_t level = 0; level < depth; level++) {
			name->size = 0;
			for (size_t count = random_below(4); count--;)
				buffer_add(name, span_of(PICK(pieces)));
			frames[level] = profile_frame(&profile, buffer_span(name));
		}
		profile_add(&profile, frames, depth, WEIGHT(1));
	}
	profile_flush(&profile);
	CHECK(take_folded(&profile, written));
	CHECK_SAME(*merged(written), *written);
}

static void tree_reads_back(void)
{
	struct buffer *text = random_folded(random_below(100), WHOLE_WEIGHTS), *got = new_text();
	struct output output = memory_output();
	struct profile profile;

	read_folded(text, &profile);
	pyroscope_write(&profile, &output);
	profile_release(&profile);
	CHECK(collapse(buffer_span(&output.pending),
	               (struct read_plan){ .format = &pyroscope_format }, 1, got));
	CHECK_SAME(*got, *merged(text));
	buffer_release(&output.pending);
}

PROPERTY("any-cut-sorts-and-sums", any_cut_sorts_and_sums, 100)
PROPERTY("sorted-pieces-sort-and-sum", sorted_pieces_sort_and_sum, 100)
PROPERTY("first-error-is-reported", first_error_is_reported, 100)
PROPERTY("merging-is-associative-and-commutative", merging_is_associative_and_commutative, 100)
PROPERTY("spilling-keeps-scaled-and-labelled-sums", spilling_keeps_scaled_and_labelled_sums, 100)
PROPERTY("any-name-reads-back", any_name_reads_back, 2000)
PROPERTY("tree-reads-back", tree_reads_back, 200)
