/* Searches text for threads. Each counts 1, and lines outside a thread are skipped. */
#include <inttypes.h>

#include "formats/threads/dump.h"

#define NO_THREAD                                                                                  \
	"no thread dump here; if a log puts a prefix on every line, take it off, as journalctl -o cat does"

struct search {
	struct thread_dump dump;
	uint64_t line;
	uint64_t jstack_start;   /* the line of a dump that has yet to end, or 0 */
	uint64_t profile_start;  /* likewise, of Go's profile */
	uint64_t unseen_records; /* goroutines that it has yet to list */
};

/* Only these two kinds of text show where they end. */
static bool check_whole(const struct search *search)
{
	struct error *error = &search->dump.parser->error;

	if (search->jstack_start)
		return FAIL(error,
		            "the dump that starts at line %" PRIu64
		            " is cut short: it has no line 'JNI global refs'",
		            search->jstack_start);
	return !search->unseen_records ||
	       FAIL(error,
	            "the profile that starts at line %" PRIu64 " is cut short: it lacks %" PRIu64
	            " of its goroutines",
	            search->profile_start, search->unseen_records);
}

static bool end_thread(struct thread_dump *dump)
{
	if (dump->kind == GDB)
		finish_gdb_frame(dump);
	return thread_end(dump);
}

static bool start_thread(struct search *search, const struct thread_header *header)
{
	uint64_t count = 1;

	if (header->kind == GO_RECORD &&
	    (!span_to_u64(header->id, &count) || count > search->unseen_records))
		return FAIL(&search->dump.parser->error,
		            "more goroutines than the profile's total");
	search->unseen_records -= header->kind == GO_RECORD ? count : 0;
	thread_start(&search->dump, header);
	search->dump.count = count;
	return true;
}

static bool read_between_frames(struct search *search, struct span line, enum line_use use)
{
	struct thread_header header;
	struct thread_dump *dump = &search->dump;

	span_skip(&line, UTF8_BOM);
	header = thread_header_of(line);
	if (header.kind && (header.kind != GO_RECORD || search->unseen_records))
		return end_thread(dump) && start_thread(search, &header);
	if (span_starts(line, JSTACK_END)) {
		search->jstack_start = 0;
	} else if (span_starts(line, JSTACK_START) || span_starts(line, GO_PROFILE_START)) {
		if (!check_whole(search))
			return false;
		if (!span_skip(&line, GO_PROFILE_START))
			search->jstack_start = search->line;
		else if (span_to_u64(line, &search->unseen_records))
			search->profile_start = search->line;
	} else if (use != LINE_ENDS || (search->jstack_start && line.size)) {
		/* A JVM may print to a log that others write to as well. */
		return true;
	}
	return end_thread(dump);
}

static bool read_line(void *context, struct span line, bool is_cut)
{
	static line_reader *const readers[] = {
		[JSTACK] = read_java_line,
		[JCMD] = read_java_line,
		[GDB] = read_gdb_line,
		[EU_STACK] = read_eu_stack_line,
		[GOROUTINE] = read_goroutine_line,
		[GO_RECORD] = read_go_record_line,
		[PY_SPY] = read_py_spy_line,
		[FAULTHANDLER] = read_faulthandler_line,
	};
	struct search *search = context;
	struct thread_dump *dump = &search->dump;
	enum line_use use;

	(void)is_cut;
	line = span_trim_end(line);
	use = dump->kind ? readers[dump->kind](dump, line) : LINE_PASSED;
	return use == LINE_TAKEN || read_between_frames(search, line, use);
}

static void release_states(void *context)
{
	struct states *states = context;

	interner_release(&states->names);
	ARRAY_RELEASE(states->are_wanted);
	states->kept = 0;
}

static bool load_dumps(struct parser *parser, struct input *input, uint64_t *line)
{
	struct search search = {
		.dump = { .parser = parser, .sink = &parser->sink, .states = parser->state }
	};
	struct thread_dump *dump = &search.dump;
	bool ok;

	release_states(dump->states);
	if (probe_is_json_object(input_head(input)) &&
	    probe_has_json_key(input_head(input), "threadDump"))
		ok = read_java_json(dump, input, &search.line);
	else
		ok = input_each_line(input, read_line, &search, &search.line, &parser->error) &&
		     end_thread(dump) && check_whole(&search);
	*line = ok ? 0 : search.line;
	ok = ok && (dump->threads || FAIL(&parser->error, NO_THREAD));
	thread_dump_release(dump);
	return ok;
}

static bool gather_states(struct parser *parser)
{
	const struct states *own = parser->state;
	struct states *all = parser->shared;
	uint32_t count = interner_count(&own->names);
	bool has_state = false;

	for (uint32_t i = 0; i < count; i++)
		if (interner_get(&own->names, i).size)
			has_state =
				interner_add(&all->names, interner_get(&own->names, i)) != NO_ID;
	all->kept += own->kept;
	return has_state || !count || FAIL(&parser->error, "it has no states, which --state needs");
}

static bool check_kept(const struct job *job, const void *options, void *shared,
                       struct error *error)
{
	const struct states *all = shared;
	struct buffer list = { 0 };

	if (all->kept || !interner_count(&all->names))
		return true;
	add_sorted_list(&list, "; the states are ", &all->names);
	error_format(error, "no thread's state matches '%s'%s",
	             ((const struct threads_options *)options)->state.source, buffer_string(&list));
	buffer_release(&list);
	return job_blame(job, error);
}

static const struct file_format dump_files = {
	.state_size = sizeof(struct states),
	.shared_size = sizeof(struct states),
	.load = load_dumps,
	.emit = gather_states,
	.finish = check_kept,
	.release_state = release_states,
	.release_shared = release_states,
};

const struct format threads_format = {
	.probe = &threads_probe,
	.defaults = &(const struct threads_options){ .state.source = NULL },
	.whole = &dump_files,
	.knows = KNOWS_THREAD | KNOWS_LINE,
};
