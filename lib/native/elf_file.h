/* An ELF file in memory. It holds no descriptor. Only one thread at a time may use `elf`. */
#ifndef NATIVE_ELF_FILE_H
#define NATIVE_ELF_FILE_H

#include "native/build_id.h"
#include "native/libdw.h"

/* What tells a file from all others, and from itself after a change. */
struct file_identity {
	uint64_t device, inode, generation, size;
	int64_t modified; /* in nanoseconds since 1970 */
};

/* All zeros is a file that is not open. */
struct elf_file {
	Elf *elf;
	GElf_Ehdr header;
	struct build_id id;
	const char *debug_link; /* the base name of its debug file, or NULL */
	uint32_t debug_link_crc;

	struct buffer source; /* its path, or else its bytes */
	bool is_image;        /* the latter */
	struct file_identity identity;
	ARRAY(char *) unpacked; /* sections */
};

struct section {
	Elf_Scn *handle;
	GElf_Shdr header;
	struct span name;
};

/* Each returns false, and leaves `file` closed, unless it finds a little-endian program or library.
 */
MUST_CHECK bool elf_file_open(struct elf_file *file, const char *path);
MUST_CHECK bool elf_file_open_image(struct elf_file *file, struct span bytes);
MUST_CHECK bool elf_file_open_again(struct elf_file *file, const struct elf_file *other);

/* Opens the small file of symbols that `other` has in .gnu_debugdata. */
MUST_CHECK bool elf_file_open_debug_data(struct elf_file *file, const struct elf_file *other);

/* Steps to the next section. `section` starts as zeros. */
bool elf_file_next_section(const struct elf_file *file, struct section *section);

/* Finds a section that has contents. */
bool elf_file_find_section(const struct elf_file *file, const char *name, struct section *section);

struct span section_bytes(const struct section *section);

static inline bool section_is_code(const struct section *section)
{
	return section->header.sh_flags & SHF_EXECINSTR;
}

/* True if the file has a section of DWARF such as "info", under any of its names. */
bool elf_file_has_dwarf(const struct elf_file *file, const char *part);

/*
 * Opens the sections of DWARF that `parts` names, up to a NULL, and hides the others for good.
 * Returns NULL if there are none. The caller ends the handle before closing the file.
 */
Dwarf *elf_file_open_dwarf(struct elf_file *file, const char *const *parts);

void elf_file_close(struct elf_file *file);

#endif
