#include "io/paths.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include "io/bundle.h"

struct entry {
	struct path path;
	bool is_directory, is_output;
};

struct walk {
	struct paths *paths;
	bool has_output, passed_empty;
	struct stat output;
	ARRAY(struct entry) waiting; /* the last is next */
	struct buffer joined;
};

static bool matches(const struct string_list *globs, const char *name)
{
	for (size_t i = 0; i < globs->count; i++)
		if (fnmatch(globs->items[i], name, 0) == 0)
			return true;
	return !globs->count;
}

/* Decides whether the walk takes the entry `name`, and fills in all of `entry` but its name. */
static bool is_wanted(struct walk *walk, DIR *directory, const char *name, struct entry *entry)
{
	struct stat status;

	*entry = (struct entry){ 0 };
	/* It could be a directory that holds matching files, whatever its own name is. */
	if (fstatat(dirfd(directory), name, &status, AT_SYMLINK_NOFOLLOW) != 0)
		return (entry->path.failure = errno) != 0;
	if ((entry->is_directory = S_ISDIR(status.st_mode)))
		return true;
	if (!matches(&walk->paths->matches, name))
		return false;
	if (S_ISLNK(status.st_mode) && fstatat(dirfd(directory), name, &status, 0) != 0)
		return (entry->path.failure = errno) != 0;
	entry->path.size = (uint64_t)status.st_size;
	entry->is_output = walk->has_output && status.st_dev == walk->output.st_dev &&
	                   status.st_ino == walk->output.st_ino;
	walk->passed_empty |= S_ISREG(status.st_mode) && !entry->path.size;
	return S_ISREG(status.st_mode) && (entry->path.size || walk->paths->takes_empty);
}

static const char *join(struct walk *walk, const char *directory, const char *name)
{
	buffer_set(&walk->joined, span_of(directory));
	if (span_last(buffer_span(&walk->joined)) != '/')
		buffer_add_char(&walk->joined, '/');
	buffer_add(&walk->joined, span_of(name));
	return arena_copy(&walk->paths->names, buffer_span(&walk->joined)).data;
}

static int last_first(const void *a, const void *b)
{
	return strcmp(((const struct entry *)b)->path.name, ((const struct entry *)a)->path.name);
}

/* Returns an errno value, or 0. */
static int list_directory(struct walk *walk, const char *path)
{
	DIR *directory = opendir(path);
	size_t first = walk->waiting.count;
	const struct dirent *found;
	int cause;

	if (!directory)
		return errno;
	while (errno = 0, (found = readdir(directory))) {
		struct entry entry;

		if (found->d_name[0] == '.' || !is_wanted(walk, directory, found->d_name, &entry))
			continue;
		entry.path.name = join(walk, path, found->d_name);
		ARRAY_PUSH(walk->waiting, entry);
	}
	cause = errno;
	(void)closedir(directory);
	memory_sort(walk->waiting.items + first, walk->waiting.count - first, sizeof(struct entry),
	            last_first);
	return cause;
}

/* A recording that is a directory is matched by its own name, unless the user gave that. */
static void enter(struct walk *walk, struct path path, bool is_top)
{
	path.is_bundle = is_perf_bundle(path.name, &path.size);
	if (path.is_bundle ? is_top || matches(&walk->paths->matches, strrchr(path.name, '/') + 1)
	                   : (path.failure = list_directory(walk, path.name)) != 0)
		ARRAY_PUSH(walk->paths->list, path);
}

static bool accept_no_files(const struct walk *walk, const char *top, struct error *error)
{
	const struct paths *paths = walk->paths;
	struct buffer globs = { 0 };

	if (walk->passed_empty)
		return paths->allows_empty ||
		       FAIL(error, "%s: no files in this directory but empty ones; " EMPTY_ADVICE,
		            top);
	if (!paths->matches.count)
		return FAIL(error,
		            "%s: no files in this directory (empty and dot files are skipped)",
		            top);
	for (size_t i = 0; i < paths->matches.count; i++)
		buffer_printf(&globs, "%s'%s'", i ? " or " : "", paths->matches.items[i]);
	error_format(error, "%s: no files in this directory match %s", top, buffer_string(&globs));
	buffer_release(&globs);
	return false;
}

static bool add_directory(struct paths *paths, const char *top, struct error *error)
{
	struct walk walk = { .paths = paths };
	size_t before = paths->list.count;
	bool ok = true;

	walk.has_output = paths->output && stat(paths->output, &walk.output) == 0;
	ARRAY_PUSH(walk.waiting, (struct entry){ .path.name = top, .is_directory = true });
	while (ok && walk.waiting.count) {
		struct entry entry = walk.waiting.items[--walk.waiting.count];

		if (entry.is_output)
			ok = FAIL(
				error,
				"%s: the output is inside the directory %s, so each run would count the one before; write it elsewhere, or leave it out with --match",
				entry.path.name, top);
		else if (entry.is_directory)
			enter(&walk, entry.path, entry.path.name == top);
		else
			ARRAY_PUSH(paths->list, entry.path);
	}
	ARRAY_RELEASE(walk.waiting);
	buffer_release(&walk.joined);
	return ok && (paths->list.count > before || accept_no_files(&walk, top, error));
}

bool paths_add(struct paths *paths, const char *operand, struct error *error)
{
	struct path path = { .name = operand, .is_stream = true };
	struct stat status;

	if (strcmp(operand, "-") != 0 && stat(operand, &status) == 0) {
		if (S_ISDIR(status.st_mode) && is_trace_bundle(operand))
			return FAIL(error, "%s: this is a .trace bundle of Instruments; %s",
			            operand, XCTRACE_TABLE_ADVICE);
		if (S_ISDIR(status.st_mode))
			return add_directory(paths, operand, error);
		path.is_stream = !S_ISREG(status.st_mode);
		path.size = path.is_stream ? 0 : (uint64_t)status.st_size;
	}
	ARRAY_PUSH(paths->list, path);
	return true;
}

uint64_t files_size(struct files files)
{
	uint64_t size = 0;

	for (size_t i = 0; i < files.count; i++)
		size += files.paths[i].size;
	return size;
}

struct input *path_open(const struct path *path, struct error *error)
{
	struct buffer header = { 0 };
	struct input *input;

	if (path->failure) {
		fail_system(error, path->failure);
		return NULL;
	}
	if (!path->is_bundle)
		return input_open(path->name, error);
	buffer_printf(&header, "%s" PERF_HEADER_FILE, path->name);
	input = input_open(buffer_string(&header), error);
	buffer_release(&header);
	return input;
}
