#include "io/paths.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>

struct entry {
	const char *path;
	bool is_directory;
	uint64_t size;
};

struct walk {
	struct paths *paths;
	const char *match;
	ARRAY(struct entry) waiting; /* the last is next */
	struct buffer joined;
};

/* Decides whether the walk takes the entry `name`, and fills in all of `entry` but its path. */
static bool is_wanted(const struct walk *walk, DIR *directory, const char *name,
                      struct entry *entry)
{
	struct stat status;
	bool known = fstatat(dirfd(directory), name, &status, AT_SYMLINK_NOFOLLOW) == 0;

	*entry = (struct entry){ .is_directory = known && S_ISDIR(status.st_mode) };
	if (entry->is_directory)
		return true;
	if (walk->match && fnmatch(walk->match, name, 0) != 0)
		return false;
	if (known && S_ISLNK(status.st_mode))
		known = fstatat(dirfd(directory), name, &status, 0) == 0;
	if (!known)
		return true; /* opening it will say what is wrong */
	entry->size = (uint64_t)status.st_size;
	return S_ISREG(status.st_mode) && entry->size;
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
	return strcmp(((const struct entry *)b)->path, ((const struct entry *)a)->path);
}

static bool list_directory(struct walk *walk, const char *path, struct error *error)
{
	DIR *directory = opendir(path);
	size_t first = walk->waiting.count;
	const struct dirent *found;
	int cause;

	if (!directory)
		return FAIL(error, "%s: %s", path, strerror(errno));
	while (errno = 0, (found = readdir(directory))) {
		struct entry entry;

		if (found->d_name[0] == '.' || !is_wanted(walk, directory, found->d_name, &entry))
			continue;
		entry.path = join(walk, path, found->d_name);
		ARRAY_PUSH(walk->waiting, entry);
	}
	cause = errno;
	(void)closedir(directory);
	memory_sort(walk->waiting.items + first, walk->waiting.count - first, sizeof(struct entry),
	            last_first);
	return !cause || FAIL(error, "%s: %s", path, strerror(cause));
}

static bool add_directory(struct paths *paths, const char *top, const char *match,
                          struct error *error)
{
	struct walk walk = { .paths = paths, .match = match };
	size_t before = paths->list.count;
	bool ok = true;

	ARRAY_PUSH(walk.waiting, (struct entry){ top, true, 0 });
	while (ok && walk.waiting.count) {
		struct entry entry = walk.waiting.items[--walk.waiting.count];

		if (entry.is_directory)
			ok = list_directory(&walk, entry.path, error);
		else
			ARRAY_PUSH(paths->list,
			           (struct path){ .name = entry.path, .size = entry.size });
	}
	ARRAY_RELEASE(walk.waiting);
	buffer_release(&walk.joined);
	if (!ok || paths->list.count > before)
		return ok;
	if (match)
		return FAIL(error, "%s: no files in this directory match '%s'", top, match);
	return FAIL(error, "%s: no files in this directory (empty and dot files are skipped)", top);
}

bool paths_add(struct paths *paths, const char *operand, const char *match, struct error *error)
{
	struct stat status;
	bool known = strcmp(operand, "-") != 0 && stat(operand, &status) == 0;

	if (known && S_ISDIR(status.st_mode))
		return add_directory(paths, operand, match, error);
	ARRAY_PUSH(paths->list,
	           (struct path){ .name = operand, .size = known ? (uint64_t)status.st_size : 0 });
	return true;
}

uint64_t files_size(struct files files)
{
	uint64_t size = 0;

	for (size_t i = 0; i < files.count; i++)
		size += files.paths[i].size;
	return size;
}

struct input *path_open(struct path *path, struct error *error)
{
	struct input *opened = path->opened;

	path->opened = NULL;
	return opened ? opened : input_open(path->name, error);
}

struct span path_peek(struct path *path, char room[INPUT_HEAD])
{
	struct error ignored;

	path->opened = path_open(path, &ignored);
	return path->opened ? input_peek(path->opened, room) : SPAN("");
}
