/* The functions that an ELF file names. */
#ifndef NATIVE_ELF_SYMBOLS_H
#define NATIVE_ELF_SYMBOLS_H

#include "native/elf_file.h"
#include "native/symbols.h"

/* Adds those of the file's SHT_SYMTAB or SHT_DYNSYM. Returns false if it has no such table. */
bool elf_add_symbols(const struct elf_file *file, uint32_t type, struct symbols *symbols);

/* True for a section of the procedure linkage table. */
bool section_is_plt(const struct section *section);

/*
 * Adds a symbol for each stub of that table, with the name of the function that it leads to.
 * `functions` is sorted, and names the targets that are chosen at run time.
 */
void elf_add_plt_stubs(const struct elf_file *file, const struct symbols *functions,
                       struct symbols *stubs);

#endif
