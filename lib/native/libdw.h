/*
 * The functions of libdw and libelf, which are loaded with the first recording. If they were
 * linked, every program that can read perf.data would take 40% longer over a small input of any
 * format.
 */
#ifndef NATIVE_LIBDW_H
#define NATIVE_LIBDW_H

#include <elfutils/libdwelf.h>
#include <gelf.h>

#include "base/error.h"

/* clang-format off */
#define LIBDW_FUNCTIONS(F) \
	F(dwarf_attr) F(dwarf_attr_integrate) F(dwarf_begin_elf) F(dwarf_cfi_addrframe) \
	F(dwarf_cfi_end) F(dwarf_child) F(dwarf_cu_info) F(dwarf_end) F(dwarf_filesrc) \
	F(dwarf_formstring) F(dwarf_formudata) F(dwarf_frame_cfa) F(dwarf_frame_info) \
	F(dwarf_frame_register) F(dwarf_get_units) F(dwarf_getcfi) F(dwarf_getcfi_elf) \
	F(dwarf_getsrc_die) F(dwarf_getsrcfiles) F(dwarf_hasattr) F(dwarf_lineno) \
	F(dwarf_linesrc) F(dwarf_ranges) F(dwarf_setalt) F(dwarf_siblingof) F(dwarf_tag) \
	F(dwelf_elf_gnu_build_id) F(dwelf_elf_gnu_debuglink) F(elf_begin) F(elf_cntl) F(elf_end) \
	F(elf_getdata) F(elf_getscn) F(elf_getshdrstrndx) F(elf_memory) F(elf_nextscn) \
	F(elf_rawfile) F(elf_strptr) F(elf_version) F(gelf_fsize) F(gelf_getchdr) \
	F(gelf_getehdr) F(gelf_getphdr) F(gelf_getrela) F(gelf_getshdr) F(gelf_getsym) \
	F(gelf_update_shdr)
/* clang-format on */

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a member's name. */
#define LIBDW_POINTER(name) __typeof__(name) *name;

extern struct libdw {
	LIBDW_FUNCTIONS(LIBDW_POINTER)
} libdw;

/* Must have succeeded before an ELF file is opened. */
MUST_CHECK bool libdw_load(struct error *error);

#endif
