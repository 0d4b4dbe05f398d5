#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/parallel.h"
#include "base/system.h"
#include "base/text.h"
#include "cli/progress.h"
#include "io/temporary.h"

#define MOST_GROUPS 5
#define USUAL_COLUMNS 80
#define TINY_INPUT (16 * KIB)
/* Each thread has a stack, buffers, and its own table of names. */
#define SPACE_PER_THREAD (24 * MIB)

/* The allocator has no way to pass it on. */
static const char *program_name;

static void write_stderr(struct span text)
{
	ssize_t count;

	while (text.size && (count = write(STDERR_FILENO, text.data, text.size)) > 0)
		text = span_after(text, (size_t)count);
}

static _Noreturn void exit_in_trouble(void)
{
	temporary_discard();
	_exit(EXIT_TROUBLE);
}

static void die_of_memory(void)
{
	progress_stop();
	write_stderr(span_of(program_name));
	write_stderr(SPAN(": out of memory; raise the limit, or trim or split the input\n"));
	exit_in_trouble();
}

static void say(const struct cli *cli, const struct error *what)
{
	struct buffer line = { 0 };

	progress_stop();
	buffer_printf(&line, "%s: ", cli->about->name);
	text_add_printable(&line, span_of(what->message));
	buffer_add_char(&line, '\n');
	write_stderr(buffer_span(&line));
	buffer_release(&line);
}

void cli_say(const struct cli *cli, const char *format, ...)
{
	struct error what;

	ERROR_FORMAT_ARGUMENTS(&what, format);
	say(cli, &what);
}

static void print_note(const struct cli *cli, struct note *note)
{
	struct buffer line = { 0 };

	if (note->first.line)
		buffer_printf(&line, "%s:%" PRIu64 ": ", note->first.name, note->first.line);
	else if (note->first.name)
		buffer_printf(&line, "%s: ", note->first.name);
	buffer_add(&line, span_of(note->what.data));
	if (note->count)
		buffer_printf(&line, ": %" PRIu64 "%s", note->count,
		              note->count > 1 && note->first.line ? ", the first here" : "");
	if (note->detail.size)
		buffer_printf(&line, ": %s", buffer_string(&note->detail));
	cli_say(cli, "%s", buffer_string(&line));
	buffer_release(&line);
}

static void print_notes(struct cli *cli)
{
	notes_sort(&cli->notes);
	for (size_t i = 0; i < cli->notes.list.count; i++)
		print_note(cli, &cli->notes.list.items[i]);
}

void cli_die(struct cli *cli, const char *format, ...)
{
	struct error what;

	ERROR_FORMAT_ARGUMENTS(&what, format);
	/* Where SIGPIPE is ignored, a closed pipe still ends the program in silence. */
	if (cli->output.failure == EPIPE)
		exit_in_trouble();
	/* What was skipped may be the cause. */
	if (cli->job.lenient)
		print_notes(cli);
	say(cli, &what);
	exit_in_trouble();
}

void cli_usage(struct cli *cli, const char *format, ...)
{
	struct error what;

	ERROR_FORMAT_ARGUMENTS(&what, format);
	cli_die(cli, "%s; see %s --help", what.message, cli->about->name);
}

static void prepare_process(const struct about *about)
{
	/* A file must not take the place of a closed stream; using the stand-in fails as it would.
	 */
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", fd ? O_RDONLY : O_WRONLY) != fd)
			exit_in_trouble();
	program_name = about->name;
	memory_on_exhaustion(die_of_memory);
	/* Passing `ulimit -f` is then a failed write like any other. */
	(void)signal(SIGXFSZ, SIG_IGN);
#ifdef M_ARENA_MAX
	/* An arena for each thread would take 64 MiB of `ulimit -v`, and we seldom call malloc().
	 */
	(void)mallopt(M_ARENA_MAX, 1);
	/* Left to itself, glibc keeps large blocks that were freed, which breaks --max-memory. */
	(void)mallopt(M_MMAP_THRESHOLD, (int)(512 * KIB));
#endif
}

void cli_add_operand(struct cli *cli, const char *operand)
{
	cli_check(cli, paths_add(&cli->paths, operand, &cli->error));
	ARRAY_PUSH(cli->operands, (struct operand){ operand, cli->paths.list.count });
	cli->job.files = (struct files){ cli->paths.list.items, cli->paths.list.count };
}

static void add_listed_operands(struct cli *cli, const char *list_path)
{
	struct span names;

	cli_check(cli, input_read_file(list_path, SIZE_MAX, &cli->listed_names, &cli->error));
	buffer_string(&cli->listed_names);
	names = buffer_span(&cli->listed_names);
	if (!span_has(names, '\0') && span_has(names, '\n'))
		cli_die(cli, "%s: the names must end in NUL, not in a newline; use find -print0",
		        input_name(list_path));
	while (names.size) {
		struct span name = span_take_until(&names, '\0');

		if (name.size)
			cli_add_operand(cli, name.data);
	}
}

static size_t uses_of_stdin(const struct cli *cli, const char *list_path)
{
	size_t uses = list_path && strcmp(list_path, "-") == 0;

	for (size_t i = 0; i < cli->operands.count; i++)
		uses += strcmp(cli->operands.items[i].name, "-") == 0;
	return uses;
}

static void list_inputs(struct cli *cli, const char *list_path)
{
	size_t uses;

	for (size_t i = 0; i < cli->line.operands.count; i++)
		cli_add_operand(cli, cli->line.operands.items[i]);
	if (list_path)
		add_listed_operands(cli, list_path);
	else if (!cli->operands.count)
		cli_add_operand(cli, "-");
	/* Two readers at a time would each get a part. */
	if ((uses = uses_of_stdin(cli, list_path)) > 1)
		cli_usage(cli, "standard input can be read only once");
	if (!uses || !isatty(STDIN_FILENO))
		progress_start(cli->about->name, uses ? 0 : files_size(cli->job.files));
}

static bool is_tiny(struct files files)
{
	for (size_t i = 0; i < files.count; i++)
		if (!files.paths[i].size)
			return false;
	return files_size(files) < TINY_INPUT;
}

/* `wanted` is 0 for the default. The output is the same with fewer, so limits may lower the number.
 */
static unsigned choose_threads(const struct cli *cli, uint64_t wanted)
{
	uint64_t by_memory = memory_address_space() / SPACE_PER_THREAD;
	uint64_t by_descriptors = system_descriptors() / 2;
	uint64_t most = MAX(MIN(MIN(by_memory, by_descriptors), MAX_THREADS), 1);

	/* Asking for the control group's quota would be a good part of the time for a tiny input.
	 */
	if (!wanted)
		wanted = is_tiny(cli->job.files) ? 1 : system_cpus();
	return (unsigned)MIN(wanted, most);
}

static _Noreturn void describe_program(struct cli *cli, const struct option_group *groups,
                                       bool help, bool version)
{
	struct buffer *out = &cli->output.pending;

	cli->output_path = NULL;
	cli_output(cli);
	if (help)
		help_add(out, cli->about, groups);
	else if (version)
		buffer_printf(out, "%s (foldutils) %s\n", cli->about->name, FOLDUTILS_VERSION);
	else
		for (; groups->options; groups++)
			help_add_table(out, groups->options);
	cli_finish(cli, EXIT_SUCCESS);
}

struct cli *cli_start(const struct about *about, const struct cli_option *options, int argc,
                      char **argv)
{
	return cli_start_with(about, options, &(const struct option_group){ 0 }, argc, argv);
}

struct cli *cli_start_with(const struct about *about, const struct cli_option *options,
                           const struct option_group *shared, int argc, char **argv)
{
	static struct cli only;
	struct cli *cli = &only;
	const char *list_path = NULL;
	uint64_t threads = 0;
	bool help = false, version = false, table = false;
	const struct cli_option common[] = {
		CLI_TEXT('o', "output", &cli->output_path, "FILE",
		         "replace FILE, all at once, with the output"),
		CLI_ORDINAL('j', "threads", &threads, "N", "use N threads"),
		CLI_FLAG(0, "lenient", &cli->job.lenient, "skip bad lines, records and files"),
		CLI_FLAG(0, "allow-empty", &cli->job.allows_empty,
		         "take empty input for an empty profile"),
		CLI_LIST(0, "match", &cli->paths.matches, "GLOB",
		         "in directories, read only files named so"),
		CLI_TEXT(0, "files0-from", &list_path, "FILE",
		         "read input names, ended by NUL, from FILE"),
		CLI_FLAG('h', "help", &help, "show a summary of the options"),
		CLI_FLAG(0, "version", &version, "show the version"),
		CLI_FLAG(0, "list-options", &table, "print the options as a table, for completion"),
		CLI_END,
	};
	struct option_group groups[MOST_GROUPS + 1] = { { NULL, options } }, *last = groups + 1;

	while (shared->options)
		*last++ = *shared++;
	*last = (struct option_group){ "Common (foldutils(7))", common };
	prepare_process(about);
	cli->about = about;
	if (!options_parse(groups, argc, argv, &cli->line, &cli->error))
		cli_usage(cli, "%s", cli->error.message);
	if (help || version || table)
		describe_program(cli, groups, help, version);
	if (cli->output_path && !*cli->output_path)
		cli_usage(cli, "-o needs the name of a file, not an empty string");
	cli->paths.output = output_is_stdout(cli->output_path) ? NULL : cli->output_path;
	cli->paths.takes_empty = about->takes_empty_files;
	cli->paths.allows_empty = cli->job.allows_empty;
	cli->job.notes = &cli->notes;
	list_inputs(cli, list_path);
	cli->job.threads = choose_threads(cli, threads);
	return cli;
}

void *cli_own(struct cli *cli, void *block)
{
	ARRAY_PUSH(cli->owned, block);
	return block;
}

bool cli_given(const struct cli *cli, const void *target)
{
	for (size_t i = 0; i < cli->line.given.count; i++)
		if (cli->line.given.items[i] == target)
			return true;
	return false;
}

struct job cli_operand_job(const struct cli *cli, size_t index)
{
	size_t first = index ? cli->operands.items[index - 1].end : 0;

	return job_part(&cli->job, first, cli->operands.items[index].end - first);
}

/* True if the output will go to a terminal. */
static bool cli_to_terminal(const struct cli *cli)
{
	return output_is_stdout(cli->output_path) && isatty(STDOUT_FILENO);
}

size_t cli_terminal_columns(const struct cli *cli)
{
	struct winsize size;

	if (!cli_to_terminal(cli))
		return 0;
	return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col
	                                                                   : USUAL_COLUMNS;
}

void cli_refuse_terminal(struct cli *cli)
{
	if (cli_to_terminal(cli))
		cli_die(cli, "will not write binary data to a terminal; use -o FILE or a pipe");
}

struct output *cli_output(struct cli *cli)
{
	if (!cli->output.name) {
		if (cli_to_terminal(cli))
			progress_stop();
		cli_check(cli, output_open(&cli->output, cli->output_path, &cli->error));
	}
	return &cli->output;
}

void cli_finish(struct cli *cli, int status)
{
	progress_stop();
	cli_check(cli, output_close(cli_output(cli), &cli->error));
	print_notes(cli);
	exit(status);
}
