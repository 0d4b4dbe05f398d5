#include "formats/perf/data/advice.h"

#include <inttypes.h>

#define MOST_LISTED 20

struct flawed_file {
	struct span path;
	uint64_t samples;
};

struct flawed_files {
	struct flawed_file *items;
	size_t count, capacity;
};

static const struct {
	const char *cause, *remedy;
} flaws[FLAW_COUNT] = {
	[FLAW_MISSING] = { "files are missing",
	                   "read the recording where it was made, or copy them below a directory and use --symfs" },
	[FLAW_REBUILT] = { "files were rebuilt or replaced after the recording",
	                   "record again, or put the old builds below a directory and use --symfs" },
	[FLAW_STRIPPED] = { "files are stripped",
	                    "install their debug packages, or build without stripping" },
	[FLAW_NO_JIT_MAP] = { "JIT maps are missing",
	                      "have the runtime write them (node --perf-basic-prof, java -XX:+DumpPerfMapAtExit, DOTNET_PerfMapEnabled=1)" },
	[FLAW_HIDDEN_KERNEL] = { "the kernel's addresses are hidden",
	                         "record and read as root, or set kernel.kptr_restrict=0 and kernel.perf_event_paranoid=1" },
	[FLAW_OTHER_KERNEL] = { "the symbols of the recorded kernel are not here",
	                        "give a copy of its /proc/kallsyms with --kallsyms" },
};

static uint64_t total_of(const uint64_t ends[STACK_END_COUNT])
{
	uint64_t total = 0;

	for (size_t i = 0; i < STACK_END_COUNT; i++)
		total += ends[i];
	return total;
}

static void add_share(struct buffer *out, uint64_t part, uint64_t total)
{
	double percent = percent_of(WEIGHT(MIN(part, total)), WEIGHT(total));

	if (percent < 0.1)
		buffer_add(out, SPAN("under 0.1%"));
	else
		buffer_printf(out, "%.*f%%", percent < 10 || (percent > 99 && part < total),
		              percent);
}

/* Of several recordings with the same `key`, only the first gets the note. Releases `detail`. */
static void advise(const struct parser *parser, struct span key, struct buffer *detail)
{
	note_add(notes_get(parser->job.notes, key), 0, parser_position(parser, 0),
	         buffer_span(detail));
	buffer_release(detail);
}

static void advise_on_share(const struct parser *parser, const char *what, uint64_t part,
                            uint64_t total, const char *remedy)
{
	struct buffer detail = { 0 };

	if (!part)
		return;
	add_share(&detail, part, total);
	buffer_printf(&detail, " of samples; %s", remedy);
	advise(parser, span_of(what), &detail);
}

void advise_on_stacks(const struct parser *parser, const uint64_t ends[STACK_END_COUNT])
{
	uint64_t total = total_of(ends);

	if (ends[STACK_NOT_RECORDED] == total)
		job_warn(&parser->job, parser_position(parser, 0),
		         "it has no call stacks; record with perf record -g");
	/* Some samples are always in code that has no frame pointers, such as the loader. */
	if (ends[STACK_NO_CALLERS] > ends[STACK_CHAIN] / 3)
		advise_on_share(
			parser, "stacks have no callers, as in code without frame pointers",
			ends[STACK_NO_CALLERS], total,
			"build with -fno-omit-frame-pointer, or record with --call-graph dwarf");
	advise_on_share(parser,
	                "stacks are deeper than what perf copied, and are under " TRUNCATED_NAME,
	                ends[STACK_BEYOND_DUMP], total,
	                "record more with --call-graph dwarf,32768 (at most 65528)");
	/* A few always are, such as those inside execve. */
	if (ends[STACK_WITHOUT_RULE] > total / 1000)
		advise_on_share(
			parser, "stacks could not be unwound, and are under " TRUNCATED_NAME,
			ends[STACK_WITHOUT_RULE], total,
			"they reach another stack, a missing file, or code without unwind tables");
}

static int most_first(const void *first, const void *second)
{
	const struct flawed_file *a = first, *b = second;

	return a->samples != b->samples ? COMPARE(b->samples, a->samples)
	                                : span_compare(a->path, b->path);
}

static void advise_on_files(const struct parser *parser, enum flaw flaw, struct flawed_files files,
                            uint64_t total)
{
	struct buffer key = { 0 }, detail = { 0 };

	/* What follows the NUL is not shown. */
	buffer_printf(&key, "frames have no names, since %s%c", flaws[flaw].cause, '\0');
	ARRAY_SORT(files, most_first);
	buffer_add(&key, files.items[0].path);
	for (size_t i = 0; i < MIN(files.count, MOST_LISTED); i++) {
		buffer_printf(&detail, "%s%s (", i ? ", " : "", files.items[i].path.data);
		add_share(&detail, files.items[i].samples, total);
		buffer_add(&detail, i ? SPAN(")") : SPAN(" of samples)"));
	}
	if (files.count > MOST_LISTED)
		buffer_printf(&detail, " and %zu more", files.count - MOST_LISTED);
	buffer_printf(&detail, "; %s", flaws[flaw].remedy);
	advise(parser, buffer_span(&key), &detail);
	buffer_release(&key);
}

void advise_on_names(const struct parser *parser, const struct modules *modules,
                     const uint64_t ends[STACK_END_COUNT])
{
	struct flawed_files files = { 0 };

	for (enum flaw flaw = FLAW_NONE + 1; flaw < FLAW_COUNT; flaw++) {
		files.count = 0;
		for (size_t i = 0; i < modules->list.count; i++) {
			const struct module *module = modules->list.items[i];

			if (module->flaw == flaw && module->flawed_samples)
				ARRAY_PUSH(files, (struct flawed_file){ module->key.library,
				                                        module->flawed_samples });
		}
		if (files.count)
			advise_on_files(parser, flaw, files, total_of(ends));
	}
	ARRAY_RELEASE(files);
}
