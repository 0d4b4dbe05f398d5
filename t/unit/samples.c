/* However the sample options divide a recording, the parts add up to the whole. */
#include "check.h"
#include "formats/perf/perf.h"

#define THREADS 4

/* perf text of about two seconds, with two events, in time order. */
static struct buffer *random_recording(void)
{
	struct buffer *text = new_text();
	size_t microseconds = random_below(1000000);

	for (size_t count = 1 + random_below(80); count--; microseconds += random_below(50000)) {
		buffer_printf(text, "app %zu %zu.%06zu: %zu %s:\n", 1 + random_below(THREADS),
		              7 + microseconds / 1000000, microseconds % 1000000,
		              1 + random_below(9),
		              !count || random_below(5) ? "cycles" : "page-faults");
		for (size_t depth = 1 + random_below(3); depth--;)
			buffer_printf(text, "\t10 f%zu (/app)\n", random_below(2));
		buffer_add_char(text, '\n');
	}
	return text;
}

/* The result, without its first `roots` frames; or nothing, if the options keep no sample. */
static struct buffer *read_with(const struct buffer *text, struct sample_options options,
                                size_t roots)
{
	static const struct perf_options no_comm = { .no_comm = true };
	const struct read_plan plan = { .format = &perf_format,
		                        .options = &no_comm,
		                        .samples = options,
		                        .chunk_size = 1 + random_below(900) };
	struct buffer *read = new_text(), *result = new_text();

	if (!collapse(buffer_span(text), plan, 1 + (unsigned)random_below(3), read)) {
		CHECK(strstr(buffer_string(read), "no sample is"));
		return result;
	}
	for (struct span rest = buffer_span(without_unit(read)); rest.size;) {
		struct span line = span_take_line(&rest);

		for (size_t i = 0; i < roots; i++)
			span_take_until(&line, ';');
		buffer_add(result, line);
		buffer_add_char(result, '\n');
	}
	return result;
}

static void check_sum(const struct buffer *text, const struct buffer *parts)
{
	CHECK_SAME(*merged(parts), *read_with(text, (struct sample_options){ 0 }, 0));
}

static void slices_add_up(void)
{
	struct buffer *text = random_recording(), *parts = new_text();
	int64_t step = random_below(4) ? 1000000 * (1 + (int64_t)random_below(700)) : STEP_AUTO;
	int64_t cut = 1000 * (int64_t)random_below(2000000);

	check_sum(text, read_with(text, (struct sample_options){ .step = step }, 1));
	buffer_add(
		parts,
		buffer_span(read_with(
			text, (struct sample_options){ .during = { true, INT64_MIN, cut } }, 0)));
	buffer_add(
		parts,
		buffer_span(read_with(
			text, (struct sample_options){ .during = { true, cut, INT64_MAX } }, 0)));
	check_sum(text, parts);
}

static bool ends_in(void *digit, struct span name, bool *matches, struct error *error)
{
	(void)error;
	*matches = span_last(name) == *(char *)digit;
	return true;
}

static void threads_add_up(void)
{
	struct buffer *text = random_recording(), *parts = new_text();

	check_sum(text, read_with(text, (struct sample_options){ .by_thread = true }, 1));
	for (char digit = '1'; digit < (char)('1' + THREADS); digit++)
		buffer_add(parts,
		           buffer_span(read_with(text,
		                                 (struct sample_options){
							 .only_thread = { "", &digit, ends_in } },
		                                 0)));
	check_sum(text, parts);
}

static void timeline_merges_to_the_whole(void)
{
	struct buffer *text = random_recording();
	const struct sample_options options = { .timeline = true,
		                                .by_thread = random_below(2),
		                                .step = random_below(2) ? 0 : STEP_AUTO };

	check_sum(text, read_with(text, options, root_count(&options)));
}

PROPERTY("slices-add-up", slices_add_up, 200)
PROPERTY("threads-add-up", threads_add_up, 200)
PROPERTY("timeline-merges-to-the-whole", timeline_merges_to_the_whole, 200)
