#include "native/locate.h"

#include <inttypes.h>
#include <libdeflate.h>

#ifdef __linux__
#include <sys/auxv.h>
#endif

#define DEBUG_DIRECTORY "/usr/lib/debug"

bool locate_path(const char *root, struct span path, struct buffer *out)
{
	buffer_set(out, span_of(root ? root : ""));
	buffer_add(out, path);
	return span_starts(path, SPAN("/")) && !(root && span_find(path, SPAN("/../")));
}

bool locate_in_cache(const char *root, const struct build_id *id, const char *name,
                     struct buffer *out)
{
	const char *home = root ? root : getenv("HOME");

	if (!home || !id->size)
		return false;
	out->size = 0;
	buffer_printf(out, "%s/.debug/.build-id/", home);
	build_id_add_path(out, id);
	buffer_printf(out, "%s%s", *name ? "/" : "", name);
	return true;
}

/* Keeps an open file only if it is the right one. */
static bool keep_if(bool is_right, struct elf_file *file)
{
	if (!is_right)
		elf_file_close(file);
	return is_right;
}

static bool open_with_id(struct elf_file *file, struct buffer *path, const struct build_id *id)
{
	return elf_file_open(file, buffer_string(path)) &&
	       keep_if(build_id_equal(&file->id, id), file);
}

static bool open_cached(const char *root, const struct build_id *id, const char *name,
                        struct elf_file *file)
{
	struct buffer path = { 0 };
	bool found = locate_in_cache(root, id, name, &path) && open_with_id(file, &path, id);

	buffer_release(&path);
	return found;
}

/* The vdso of this process, whose section headers come last. */
static struct span own_vdso(void)
{
#if defined(__linux__) && defined(__LP64__)
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the address as a number. */
	const Elf64_Ehdr *header = (const void *)getauxval(AT_SYSINFO_EHDR);

	if (header)
		return (struct span){ (const char *)header,
			              header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr) };
#endif
	return SPAN("");
}

static bool open_vdso(const char *root, const struct wanted_file *wanted, struct elf_file *file)
{
	return open_cached(root, &wanted->id, "vdso", file) ||
	       (!root && elf_file_open_image(file, own_vdso()) &&
	        keep_if(wanted->id.size ? build_id_equal(&file->id, &wanted->id)
	                                : wanted->is_from_this_os,
	                file));
}

static bool has_inode(const struct elf_file *file, const struct wanted_file *wanted)
{
	const struct file_identity *identity = &file->identity;

	return identity->inode == wanted->inode && (!identity->generation || !wanted->generation ||
	                                            identity->generation == wanted->generation);
}

static bool is_same_build(const char *root, const struct wanted_file *wanted,
                          const struct elf_file *file)
{
	if (wanted->id.size)
		return build_id_equal(&file->id, &wanted->id);
	if (wanted->needs_inode && !has_inode(file, wanted))
		return false;
	return root ||
	       (!wanted->is_deleted && (!wanted->time || file->identity.modified <= wanted->time));
}

/* A process that still runs shows its own view of the files. Its id may have been used again. */
static bool open_in_container(const struct wanted_file *wanted, struct elf_file *file)
{
	struct buffer path = { 0 };
	bool found;

	buffer_printf(&path, "/proc/%" PRIu32 "/root%s", wanted->pid, wanted->path);
	found = elf_file_open(file, buffer_string(&path)) &&
	        keep_if(is_same_build(NULL, wanted, file) &&
	                        (wanted->id.size || has_inode(file, wanted)),
	                file);
	buffer_release(&path);
	return found;
}

static enum finding open_in_place(const char *root, const struct wanted_file *wanted,
                                  struct elf_file *file)
{
	struct buffer path = { 0 };
	enum finding finding = FILE_MISSING;

	if (locate_path(root, span_of(wanted->path), &path) &&
	    elf_file_open(file, buffer_string(&path)))
		finding = keep_if(is_same_build(root, wanted, file), file) ? FILE_FOUND
		                                                           : FILE_REBUILT;
	buffer_release(&path);
	return finding;
}

enum finding locate_binary(const char *root, const struct wanted_file *wanted,
                           struct elf_file *file)
{
	enum finding finding;

	if (wanted->path[0] != '/')
		return open_vdso(root, wanted, file) ? FILE_FOUND : FILE_MISSING;
	/* In old caches, the entry itself is the file. */
	if (open_cached(root, &wanted->id, "elf", file) || open_cached(root, &wanted->id, "", file))
		return FILE_FOUND;
	finding = open_in_place(root, wanted, file);
	if (finding != FILE_FOUND && !root && open_in_container(wanted, file))
		return FILE_FOUND;
	return finding;
}

static bool is_debug_file_of(const struct elf_file *file, const struct elf_file *binary)
{
	struct section symbols;
	const char *bytes;
	size_t size;

	if (!elf_file_find_section(file, ".symtab", &symbols) && !elf_file_has_dwarf(file, "info"))
		return false;
	if (binary->id.size)
		return build_id_equal(&file->id, &binary->id);
	return binary->debug_link && (bytes = libdw.elf_rawfile(file->elf, &size)) &&
	       libdeflate_crc32(0, bytes, size) == binary->debug_link_crc;
}

/* Opens the file at `place` below the root, and empties `place`. */
static bool open_below(const char *root, struct buffer *place, struct elf_file *file)
{
	struct buffer path = { 0 };
	bool found = locate_path(root, buffer_span(place), &path) &&
	             elf_file_open(file, buffer_string(&path));

	place->size = 0;
	buffer_release(&path);
	return found;
}

static void add_path_by_id(struct buffer *out, const struct build_id *id)
{
	buffer_add(out, SPAN(DEBUG_DIRECTORY "/.build-id/"));
	build_id_add_path(out, id);
	buffer_add(out, SPAN(".debug"));
}

bool locate_debug_file(const char *root, const char *path, const struct elf_file *binary,
                       struct elf_file *file)
{
	const char *link = binary->debug_link ? binary->debug_link : "",
		   *slash = strrchr(path, '/');
	int whole = (int)strlen(path), directory = slash ? (int)(slash - path) : 0;
	const struct {
		const char *top;
		int length; /* of the part of `path` that comes next */
		const char *middle, *name;
	} places[] = {
		{ "", directory, "/", link },
		{ "", directory, "/.debug/", link },
		{ DEBUG_DIRECTORY, directory, "/", link },
		{ DEBUG_DIRECTORY, whole, "", ".debug" },
		{ DEBUG_DIRECTORY, whole, "", "" },
		{ "", whole, "", "" }, /* the cache may have a stripped copy of it */
	};
	struct buffer place = { 0 };
	bool found;

	add_path_by_id(&place, &binary->id);
	found = (open_below(root, &place, file) && keep_if(is_debug_file_of(file, binary), file)) ||
	        open_cached(root, &binary->id, "debug", file);
	for (size_t i = 0; !found && i < LENGTH(places); i++) {
		buffer_printf(&place, "%s%.*s%s%s", places[i].top, places[i].length, path,
		              places[i].middle, places[i].name);
		found = open_below(root, &place, file) &&
		        keep_if(is_debug_file_of(file, binary), file);
	}
	buffer_release(&place);
	return found;
}

/* The link is a path, which may start at the debug file's directory, then a NUL and a build id. */
bool locate_shared_dwarf(const char *root, const struct elf_file *debug_file, struct elf_file *file)
{
	struct buffer place = { 0 };
	struct section section;
	struct span link, name;
	struct build_id id;
	bool found;

	if (!elf_file_find_section(debug_file, ".gnu_debugaltlink", &section))
		return false;
	link = section_bytes(&section);
	name = span_take_until(&link, '\0');
	id = build_id_of(link);
	add_path_by_id(&place, &id);
	found = open_below(root, &place, file) && keep_if(build_id_equal(&file->id, &id), file);
	if (!found && span_starts(name, SPAN("/"))) {
		found = locate_path(root, name, &place) && open_with_id(file, &place, &id);
	} else if (!found && !debug_file->is_image) {
		char *real = realpath(debug_file->source.data, NULL);

		if (real) {
			buffer_set(&place, span_between(real, strrchr(real, '/') + 1));
			buffer_add(&place, name);
			found = open_with_id(file, &place, &id);
		}
		free(real);
	}
	buffer_release(&place);
	return found;
}
