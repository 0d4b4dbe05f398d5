/* Finds the files that a recording names, and never another build of them. */
#ifndef NATIVE_LOCATE_H
#define NATIVE_LOCATE_H

#include "native/elf_file.h"

/* A program or library as a recording describes it. Only the path must be known. */
struct wanted_file {
	const char *path; /* absolute, or [vdso] */
	struct build_id id;
	int64_t time; /* of the recording, in nanoseconds since 1970 */
	uint64_t inode, generation;
	uint32_t pid;         /* of a process that used it, perhaps in a container */
	bool is_deleted;      /* another file had taken its path while it was in use */
	bool needs_inode;     /* without an id, only a file with that inode will do */
	bool is_from_this_os; /* the running kernel made the recording */
};

enum finding { FILE_FOUND, FILE_MISSING, FILE_REBUILT };

/*
 * Everywhere here, `root` is the directory that stands for the recorded machine's, with nothing
 * looked for outside it; or NULL for this machine's own.
 */

/* Sets `out` to `path` below the root. Returns false if that would lead out of it. */
MUST_CHECK bool locate_path(const char *root, struct span path, struct buffer *out);

/* Sets `out` to the path of `name` in the entry for `id` of perf's build-id cache. */
MUST_CHECK bool locate_in_cache(const char *root, const struct build_id *id, const char *name,
                                struct buffer *out);

enum finding locate_binary(const char *root, const struct wanted_file *wanted,
                           struct elf_file *file);

/* Opens the separate debug file of `binary`, which was recorded at `path`. */
MUST_CHECK bool locate_debug_file(const char *root, const char *path, const struct elf_file *binary,
                                  struct elf_file *file);

/* Opens the file in which dwz put the DWARF that `debug_file` shares with others. */
MUST_CHECK bool locate_shared_dwarf(const char *root, const struct elf_file *debug_file,
                                    struct elf_file *file);

#endif
