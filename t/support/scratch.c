#include "scratch.h"

#include <stdio.h>
#include <unistd.h>

#include "formats/folded/folded.h"
#include "io/temporary.h"
#include "profile/order.h"

static struct {
	char name[512];
	int fd;
} files[SCRATCH_FILES];

static void remove_files(void)
{
	for (size_t i = 0; i < SCRATCH_FILES; i++)
		(void)unlink(files[i].name);
}

static void create_files(void)
{
	for (size_t i = 0; i < SCRATCH_FILES; i++) {
		(void)snprintf(files[i].name, sizeof files[i].name, "%s/scratch-XXXXXX",
		               temporary_directory());
		if ((files[i].fd = mkstemp(files[i].name)) < 0)
			abort();
	}
	(void)atexit(remove_files);
}

void scratch_init(struct scratch *scratch, const struct span *contents, size_t count)
{
	if (!*files[0].name)
		create_files();
	*scratch = (struct scratch){ .job = { .files = { scratch->paths, count },
		                              .threads = 1,
		                              .allows_empty = true,
		                              .notes = &scratch->notes } };
	for (size_t i = 0; i < count; i++) {
		if (pwrite(files[i].fd, contents[i].data, contents[i].size, 0) !=
		            (ssize_t)contents[i].size ||
		    ftruncate(files[i].fd, (off_t)contents[i].size) != 0)
			abort();
		scratch->paths[i] =
			(struct path){ .name = files[i].name, .size = contents[i].size };
	}
}

void scratch_release(struct scratch *scratch)
{
	notes_release(&scratch->notes);
}

struct output memory_output(void)
{
	return (struct output){ .fd = -1, .name = "memory" };
}

bool take_folded(struct profile *profile, struct buffer *text)
{
	struct output output = memory_output();
	struct error error;
	bool ok = profile_sort(profile, &error);

	if (ok)
		folded_write(profile, &output);
	buffer_release(text);
	*text = output.pending;
	profile_release(profile);
	return ok;
}

bool read_bytes(struct span input, struct read_plan plan, struct profile *profile)
{
	struct scratch scratch;
	bool ok;

	scratch_init(&scratch, &input, 1);
	ok = read_profile(&scratch.job, &plan, profile, &scratch.error);
	scratch_release(&scratch);
	return ok;
}

bool collapse(struct span input, struct read_plan plan, unsigned threads, struct buffer *result)
{
	struct profile profile = { .threads = threads };
	struct scratch scratch;
	bool ok;

	scratch_init(&scratch, &input, 1);
	scratch.job.threads = threads;
	ok = read_profile(&scratch.job, &plan, &profile, &scratch.error);
	if (!ok)
		buffer_set(result, span_of(scratch.error.message));
	ok = ok && take_folded(&profile, result);
	profile_release(&profile);
	scratch_release(&scratch);
	return ok;
}
