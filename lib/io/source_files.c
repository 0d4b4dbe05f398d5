#include "io/source_files.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>

#include "io/input.h"

bool source_files_check(const struct source_files *sources, struct error *error)
{
	for (size_t i = 0; i < sources->directories.count; i++) {
		const char *directory = sources->directories.items[i];
		struct stat status;
		int cause = stat(directory, &status)  ? errno
		            : S_ISDIR(status.st_mode) ? 0
		                                      : ENOTDIR;

		if (cause)
			return FAIL(error, "--source %s: %s", directory, strerror(cause));
	}
	return true;
}

/* Appends a recorded path as this system would write it. */
static void add_path(struct buffer *path, struct span recorded)
{
	bool is_url = span_skip(&recorded, SPAN("file://"));

	for (size_t i = 0; i < recorded.size; i++) {
		struct span digits = span_head(span_after(recorded, i + 1), 2);
		char c = recorded.data[i];

		if (is_url && c == '%' && digits.size == 2 && span_all(digits, is_hex)) {
			c = (char)strtol((char[]){ digits.data[0], digits.data[1], 0 }, NULL, 16);
			i += 2;
		}
		buffer_add_char(path, (char)(c == '\\' ? '/' : c));
	}
}

/* A profile may name anything, so only a regular file that says it has bytes is opened. */
static bool try_path(struct source_file *file, const char *directory, struct span end)
{
	struct stat status;
	struct error ignored;

	buffer_set(&file->path, span_of(directory));
	if (file->path.size && span_last(buffer_span(&file->path)) != '/')
		buffer_add_char(&file->path, '/');
	buffer_add(&file->path, end);
	file->text.size = 0;
	if (!span_equal(buffer_span(&file->path), SPAN("-")) &&
	    stat(buffer_string(&file->path), &status) == 0 && S_ISREG(status.st_mode) &&
	    status.st_size &&
	    input_read_file(file->path.data, RECORD_LIMIT, &file->text, &ignored) &&
	    !span_has(buffer_span(&file->text), '\0'))
		return true;
	file->path.size = file->text.size = 0;
	return false;
}

static void look_for(const struct source_files *sources, struct source_file *file, struct span path)
{
	if (path.size > PATH_MAX || try_path(file, "", path))
		return;
	for (span_skip(&path, SPAN("/")); path.size; span_take_until(&path, '/'))
		for (size_t i = 0; i < sources->directories.count; i++)
			if (try_path(file, sources->directories.items[i], path))
				return;
}

const struct source_file *source_files_find(struct source_files *sources, struct span recorded)
{
	uint32_t id = interner_add(&sources->names, recorded);
	struct source_file file = { 0 };
	struct buffer path = { 0 };
	struct span text;

	if (id < sources->files.count)
		return &sources->files.items[id];
	add_path(&path, recorded);
	look_for(sources, &file, buffer_span(&path));
	buffer_release(&path);
	text = buffer_span(&file.text);
	for (span_skip(&text, UTF8_BOM); text.size;)
		ARRAY_PUSH(file.lines, span_take_line(&text));
	ARRAY_PUSH(sources->files, file);
	return &ARRAY_LAST(sources->files);
}
