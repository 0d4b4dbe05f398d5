/* Inputs in random units, with their unit lines anywhere, add up the same in every way of merging.
 */
#include "check.h"
#include "formats/folded/folded.h"
#include "ops/merge.h"

static const struct {
	const char *line;
	size_t microseconds;
} units[] = { { "# cpu/seconds 0\n", 1000000 },
	      { "# cpu/milliseconds 0\n", 1000 },
	      { "# cpu/microseconds 0\n", 1 } };

struct sample_file {
	size_t unit;
	size_t weights[26]; /* of the stacks a to z */
};

static struct span random_file(struct sample_file *file)
{
	size_t lines = 1 + random_below(40), marked = random_below(2) ? 0 : random_below(lines);
	struct buffer *text = new_text();

	*file = (struct sample_file){ .unit = random_below(LENGTH(units)) };
	for (size_t line = 0; line < lines; line++) {
		size_t stack = random_below(LENGTH(file->weights)), value = 1 + random_below(9);

		file->weights[stack] += value;
		buffer_printf(text, "%s%c %zu\n", line == marked ? units[file->unit].line : "",
		              (int)('a' + stack), value);
	}
	return buffer_span(text);
}

static struct buffer *expected_sum(const struct sample_file *files, size_t count)
{
	struct buffer *text = new_text();
	size_t finest = 0;

	for (size_t i = 0; i < count; i++)
		finest = MAX(finest, files[i].unit);
	buffer_add(text, span_of(units[finest].line));
	for (size_t stack = 0; stack < LENGTH(files->weights); stack++) {
		size_t sum = 0;

		for (size_t i = 0; i < count; i++)
			sum += files[i].weights[stack] *
			       (units[files[i].unit].microseconds / units[finest].microseconds);
		if (sum)
			buffer_printf(text, "%c %zu\n", (int)('a' + stack), sum);
	}
	return text;
}

static void units_convert_wherever_they_stand(void)
{
	struct read_plan plan = { .format = &folded_format, .chunk_size = 1 + random_below(60) };
	struct profile profile = { .threads = 1 + (unsigned)random_below(3) };
	size_t count = 1 + random_below(SCRATCH_FILES);
	struct sample_file files[SCRATCH_FILES];
	struct span texts[SCRATCH_FILES];
	struct output output = memory_output();
	struct buffer *got = new_text(), *wanted;
	struct scratch scratch;
	struct merge merge;

	for (size_t i = 0; i < count; i++)
		texts[i] = random_file(&files[i]);
	wanted = expected_sum(files, count);
	scratch_init(&scratch, texts, count);
	scratch.job.threads = profile.threads;
	/* A stream cannot be read again. */
	scratch.paths[random_below(SCRATCH_FILES)].is_stream = true;
	CHECK(read_profile(&scratch.job, &plan, &profile, &scratch.error) &&
	      take_folded(&profile, got));
	CHECK_SAME(*got, *wanted);

	merge_init(&merge, &scratch.job, (struct merge_options){ .max_memory = 1 });
	CHECK(merge_read(&merge, &scratch.error) && merge_write(&merge, &output, &scratch.error));
	CHECK_SAME(output.pending, *wanted);
	merge_release(&merge);
	scratch_release(&scratch);
	buffer_release(&output.pending);
}

PROPERTY("units-convert-wherever-they-stand", units_convert_wherever_they_stand, 400)
