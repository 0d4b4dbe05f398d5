#include "native/elf_file.h"

#include <libdeflate.h>
#include <lzma.h>
#include <unistd.h>
#include <zstd.h>

#include "native/regular_file.h"

#define COMPRESSED_BY_ZSTD 2
/* Deflate cannot do better, and no real section comes close. */
#define HIGHEST_RATIO 1032
#define XZ_MEMORY_LIMIT (256 * MIB)

static bool describe(struct elf_file *file)
{
	const void *id;
	ssize_t id_size;

	if (!file->elf || !libdw.gelf_getehdr(file->elf, &file->header) ||
	    file->header.e_ident[EI_DATA] != ELFDATA2LSB || file->header.e_type == ET_CORE) {
		elf_file_close(file);
		return false;
	}
	if ((id_size = libdw.dwelf_elf_gnu_build_id(file->elf, &id)) > 0)
		file->id = build_id_of((struct span){ id, (size_t)id_size });
	file->debug_link = libdw.dwelf_elf_gnu_debuglink(file->elf, &file->debug_link_crc);
	return true;
}

bool elf_file_open(struct elf_file *file, const char *path)
{
	struct stat status;
	int fd = regular_file_open(path, &status);

	*file = (struct elf_file){ 0 };
	if (fd < 0)
		return false;
	buffer_add_bytes(&file->source, path, strlen(path) + 1);
	file->identity = (struct file_identity){ (uint64_t)status.st_dev, status.st_ino,
		                                 inode_generation(fd), (uint64_t)status.st_size,
		                                 modification_time(&status) };
	if (file->identity.size >= sizeof(Elf32_Ehdr))
		file->elf = libdw.elf_begin(fd, ELF_C_READ_MMAP, NULL);
	if (describe(file) && libdw.elf_cntl(file->elf, ELF_C_FDREAD) != 0)
		elf_file_close(file);
	(void)close(fd);
	return file->elf != NULL;
}

bool elf_file_open_image(struct elf_file *file, struct span bytes)
{
	*file = (struct elf_file){ .is_image = true };
	buffer_set(&file->source, bytes);
	file->elf = libdw.elf_memory(file->source.data, file->source.size);
	return describe(file);
}

bool elf_file_open_again(struct elf_file *file, const struct elf_file *other)
{
	if (other->is_image)
		return elf_file_open_image(file, buffer_span(&other->source));
	if (elf_file_open(file, other->source.data) &&
	    memcmp(&file->identity, &other->identity, sizeof file->identity) != 0)
		elf_file_close(file);
	return file->elf != NULL;
}

static bool unpack_xz(struct span packed, struct buffer *out)
{
	lzma_stream stream = { .next_in = (const uint8_t *)packed.data, .avail_in = packed.size };
	lzma_ret status = lzma_stream_decoder(&stream, XZ_MEMORY_LIMIT, 0);

	while (status == LZMA_OK && out->size / HIGHEST_RATIO < packed.size) {
		stream.next_out = (uint8_t *)buffer_reserve(out, 64 * KIB);
		stream.avail_out = out->capacity - out->size;
		status = lzma_code(&stream, LZMA_FINISH);
		out->size = out->capacity - stream.avail_out;
	}
	lzma_end(&stream);
	return status == LZMA_STREAM_END;
}

bool elf_file_open_debug_data(struct elf_file *file, const struct elf_file *other)
{
	struct buffer bytes = { 0 };
	struct section section;
	bool ok = elf_file_find_section(other, ".gnu_debugdata", &section) &&
	          unpack_xz(section_bytes(&section), &bytes) &&
	          elf_file_open_image(file, buffer_span(&bytes));

	buffer_release(&bytes);
	return ok;
}

bool elf_file_next_section(const struct elf_file *file, struct section *section)
{
	const char *name = NULL;
	size_t names;

	if (!file->elf || !(section->handle = libdw.elf_nextscn(file->elf, section->handle)) ||
	    !libdw.gelf_getshdr(section->handle, &section->header))
		return false;
	if (libdw.elf_getshdrstrndx(file->elf, &names) == 0)
		name = libdw.elf_strptr(file->elf, names, section->header.sh_name);
	section->name = span_of(name ? name : "");
	return true;
}

bool elf_file_find_section(const struct elf_file *file, const char *name, struct section *section)
{
	for (*section = (struct section){ 0 }; elf_file_next_section(file, section);)
		if (span_equal(section->name, span_of(name)) &&
		    section->header.sh_type != SHT_NOBITS)
			return true;
	return false;
}

struct span section_bytes(const struct section *section)
{
	const Elf_Data *data = libdw.elf_getdata(section->handle, NULL);

	return data && data->d_buf ? (struct span){ data->d_buf, data->d_size } : SPAN("");
}

/* "info" for .debug_info, and so on. Empty for a section that is no part of DWARF. */
static struct span dwarf_part(const struct section *section)
{
	struct span name = section->name;

	if (section->header.sh_type != SHT_NOBITS &&
	    (span_skip(&name, SPAN(".debug_")) || span_skip(&name, SPAN(".zdebug_")) ||
	     span_equal(name, SPAN(".gnu_debugaltlink"))))
		return name;
	return SPAN("");
}

bool elf_file_has_dwarf(const struct elf_file *file, const char *part)
{
	for (struct section section = { 0 }; elf_file_next_section(file, &section);)
		if (span_equal(dwarf_part(&section), span_of(part)))
			return true;
	return false;
}

static bool inflate_all(struct span packed, char *room, size_t size)
{
	struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
	enum libdeflate_result result;

	if (!inflater)
		memory_exhausted();
	result = libdeflate_zlib_decompress(inflater, packed.data, packed.size, room, size, NULL);
	libdeflate_free_decompressor(inflater);
	return result == LIBDEFLATE_SUCCESS;
}

/* libdw would do this with zlib, which takes three times as long, and it may not know zstd. */
static bool unpack_section(struct elf_file *file, struct section *section)
{
	size_t header_size = libdw.gelf_fsize(file->elf, ELF_T_CHDR, 1, EV_CURRENT);
	struct span packed = span_after(section_bytes(section), header_size);
	Elf_Data *data = libdw.elf_getdata(section->handle, NULL);
	GElf_Chdr header;
	char *room;

	if (!data || !libdw.gelf_getchdr(section->handle, &header) ||
	    header.ch_size / HIGHEST_RATIO >= packed.size)
		return false;
	room = memory_alloc(header.ch_size + 1, 1);
	ARRAY_PUSH(file->unpacked, room);
	if (header.ch_type == COMPRESSED_BY_ZSTD
	            ? ZSTD_decompress(room, header.ch_size, packed.data, packed.size) !=
	                      header.ch_size
	            : !inflate_all(packed, room, header.ch_size))
		return false;
	room[header.ch_size] = '\0';
	data->d_buf = room;
	data->d_type = ELF_T_BYTE;
	data->d_size = section->header.sh_size = header.ch_size;
	section->header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
	return true;
}

static bool is_listed(struct span part, const char *const *parts)
{
	while (*parts && !span_equal(part, span_of(*parts)))
		parts++;
	return *parts != NULL;
}

/* Hiding .gnu_debugaltlink keeps libdw from opening whatever that names. */
Dwarf *elf_file_open_dwarf(struct elf_file *file, const char *const *parts)
{
	for (struct section section = { 0 }; elf_file_next_section(file, &section);) {
		struct span part = dwarf_part(&section);

		if (!part.size)
			continue;
		if (!is_listed(part, parts) ||
		    (section.header.sh_flags & SHF_COMPRESSED && !unpack_section(file, &section)))
			section.header.sh_type = SHT_NOBITS;
		if (!libdw.gelf_update_shdr(section.handle, &section.header))
			return NULL;
	}
	return libdw.dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
}

void elf_file_close(struct elf_file *file)
{
	(void)libdw.elf_end(file->elf);
	for (size_t i = 0; i < file->unpacked.count; i++)
		free(file->unpacked.items[i]);
	ARRAY_RELEASE(file->unpacked);
	buffer_release(&file->source);
	*file = (struct elf_file){ 0 };
}
