#include "formats/perf/data/container.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "io/bundle.h"
#include "io/temporary.h"
#include "native/regular_file.h"

#define PIPE_HEADER_SIZE 16
#define FEATURE_WORDS 4
#define COPY_STEP (256 * KIB)

struct section {
	uint64_t offset, size;
};

struct file {
	int fd;
	uint64_t size;
	uint64_t used; /* the end of its last section */
	struct error *error;
};

static struct section take_section(struct fields *fields)
{
	struct section section = { .offset = take_u64(fields) };

	section.size = take_u64(fields);
	return section;
}

static bool check_section(struct file *file, struct section section, const char *what)
{
	if (section.offset > file->size || section.size > file->size - section.offset)
		return FAIL(file->error,
		            "it is cut short or damaged: it ends at byte %" PRIu64
		            ", before the end of its %s; copy or record it again",
		            file->size, what);
	file->used = MAX(file->used, section.offset + section.size);
	return true;
}

/* Replaces the contents of `bytes`. */
static bool read_section(struct file *file, struct section section, const char *what,
                         struct buffer *bytes)
{
	struct input *part;
	bool ok;

	if (!check_section(file, section, what))
		return false;
	if (section.size > RECORD_LIMIT)
		return FAIL(file->error, "its %s pass the limit of 64 MiB", what);
	bytes->size = 0;
	part = input_open_part(file->fd, section.offset, section.size);
	ok = input_read(part, buffer_reserve(bytes, section.size), section.size, &bytes->size,
	                file->error);
	input_close(part);
	return ok;
}

/* Each entry is an attr, and then the section that lists its ids. */
static bool read_attrs(struct file *file, struct section section, uint64_t entry_size,
                       struct metadata *metadata)
{
	struct buffer entries = { 0 }, ids = { 0 };
	uint64_t all_ids = 0;
	bool ok = (entry_size >= SMALLEST_ATTR + sizeof section && section.size >= entry_size) ||
	          FAIL(file->error, "its header is damaged: it describes no event");

	ok = ok && read_section(file, section, "events", &entries);
	for (struct span rest = buffer_span(&entries); ok && rest.size >= entry_size;
	     rest = span_after(rest, entry_size)) {
		struct span attr = span_head(rest, entry_size - sizeof section);
		struct fields fields = { span_after(rest, attr.size), false };

		ok = read_section(file, take_section(&fields), "event ids", &ids) &&
		     ((all_ids += ids.size) <= file->size ||
		      FAIL(file->error, "its header is damaged: its events share their ids")) &&
		     metadata_add_attr(metadata, attr, buffer_span(&ids), file->error);
	}
	buffer_release(&entries);
	buffer_release(&ids);
	return ok;
}

static bool has_feature(const uint64_t *features, unsigned feature)
{
	return features[feature / 64] >> feature % 64 & 1;
}

/* After the records comes a list of sections, one for each feature. */
static bool read_features(struct file *file, const uint64_t *features, uint64_t offset,
                          struct metadata *metadata)
{
	struct section list = { offset, 0 };
	struct buffer sections = { 0 }, bytes = { 0 };
	struct fields fields;
	bool ok;

	for (size_t i = 0; i < FEATURE_WORDS; i++)
		list.size += count_bits(features[i]) * sizeof list;
	ok = read_section(file, list, "features", &sections);
	fields = (struct fields){ buffer_span(&sections), false };
	for (unsigned feature = 0; ok && fields.rest.size; feature++) {
		struct section section;

		if (!has_feature(features, feature))
			continue;
		section = take_section(&fields);
		if (feature < FEATURE_BUILD_ID || feature > FEATURE_EVENT_DESC)
			ok = check_section(file, section, "features");
		else
			ok = read_section(file, section, "features", &bytes) &&
			     metadata_add_feature(metadata, feature, buffer_span(&bytes),
			                          file->error);
	}
	buffer_release(&sections);
	buffer_release(&bytes);
	return ok;
}

static bool check_nothing_follows(struct file *file)
{
	struct section next = { file->used, MIN(file->size - file->used, INPUT_HEAD) };
	struct buffer bytes = { 0 };
	bool ok = read_section(file, next, "end", &bytes) &&
	          (!span_find(buffer_span(&bytes), PERF_MAGIC) || FAIL(file->error, PERF_JOINED));

	buffer_release(&bytes);
	return ok;
}

/* The records of `perf record --threads` are in data.0, data.1 and so on, beside the header. */
static bool add_parts(struct container *container, const struct path *path, struct error *error)
{
	struct buffer name = { 0 };
	struct stat status;

	for (;;) {
		name.size = 0;
		buffer_printf(&name, "%s%s.%zu", path->name,
		              path->is_bundle ? PERF_HEADER_FILE : "",
		              container->origins.count - 1);
		if (stat(buffer_string(&name), &status) != 0)
			break;
		ARRAY_PUSH(container->origins,
		           (struct origin){
				   .path = arena_copy(&container->paths, buffer_span(&name)).data,
				   .end = (uint64_t)status.st_size,
				   .may_be_cut = container->is_unfinished });
		container->time = MAX(container->time, modification_time(&status));
	}
	buffer_release(&name);
	return container->origins.count > 1 ||
	       FAIL(error,
	            "this is only the header of what perf record --threads wrote; give the whole directory");
}

static bool open_file(struct container *container, const struct path *path, struct file *file,
                      struct span head, struct metadata *metadata)
{
	struct fields fields = { span_after(head, PERF_MAGIC.size), false };
	uint64_t header_size = take_u64(&fields), attr_size = take_u64(&fields);
	struct section attrs = take_section(&fields), data = take_section(&fields);
	uint64_t features[FEATURE_WORDS] = { 0 };
	bool has_parts;

	take_section(&fields);
	for (size_t i = 0; i < FEATURE_WORDS && head.size - fields.rest.size < header_size; i++)
		features[i] = take_u64(&fields);
	if (fields.is_short)
		return FAIL(file->error, "it ends inside its header; copy or record it again");
	if (!read_attrs(file, attrs, attr_size, metadata) || !check_section(file, data, "records"))
		return false;
	if ((container->is_unfinished = !data.size))
		data.size = file->size - data.offset;
	else if (!read_features(file, features, data.offset + data.size, metadata) ||
	         !check_nothing_follows(file))
		return false;
	ARRAY_PUSH(container->origins, (struct origin){ .fd = file->fd,
	                                                .start = data.offset,
	                                                .end = data.offset + data.size,
	                                                .may_be_cut = container->is_unfinished });
	has_parts = has_feature(features, FEATURE_DIR_FORMAT);
	return !has_parts || add_parts(container, path, file->error);
}

static bool fail_to_copy(struct error *error)
{
	fail_system(error, errno);
	return FAIL_IN(error, "cannot keep a copy of it in %s", temporary_directory());
}

static bool write_all(int fd, struct span bytes, struct error *error)
{
	while (bytes.size) {
		ssize_t written = write(fd, bytes.data, bytes.size);

		if (written < 0 && errno != EINTR)
			return fail_to_copy(error);
		bytes = span_after(bytes, (size_t)MAX(written, 0));
	}
	return true;
}

/* The build ids come last, and nothing may be unwound before they are known. */
static bool copy_file(struct container *container, struct input *input, struct file *file)
{
	char *room;
	size_t got;
	bool ok;

	file->fd = container->copy = temporary_open_unnamed();
	if (!(container->has_copy = file->fd >= 0))
		return fail_to_copy(file->error);
	room = memory_alloc(COPY_STEP, 1);
	do {
		ok = input_read(input, room, COPY_STEP, &got, file->error) &&
		     write_all(file->fd, (struct span){ room, got }, file->error);
		file->size += got;
	} while (ok && got == COPY_STEP);
	free(room);
	return ok;
}

bool container_open(struct container *container, const struct path *path, struct input *input,
                    struct metadata *metadata, struct error *error)
{
	struct file file = { input_descriptor(input), input_known_size(input), 0, error };
	struct span head = input_head(input);
	struct stat status;
	char header[PIPE_HEADER_SIZE];
	size_t got;

	if (fstat(file.fd, &status) == 0 && S_ISREG(status.st_mode))
		container->time = modification_time(&status);
	if (head.size < PIPE_HEADER_SIZE ||
	    word_load(head.data + PERF_MAGIC.size) != PIPE_HEADER_SIZE)
		return (file.size || copy_file(container, input, &file)) &&
		       open_file(container, path, &file, head, metadata);
	ARRAY_PUSH(container->origins, (struct origin){ .input = file.size ? NULL : input,
	                                                .fd = file.fd,
	                                                .start = PIPE_HEADER_SIZE,
	                                                .end = file.size ? file.size : UINT64_MAX,
	                                                .may_be_cut = true });
	return input_read(input, header, sizeof header, &got, error);
}

void container_release(struct container *container)
{
	if (container->has_copy)
		(void)close(container->copy);
	ARRAY_RELEASE(container->origins);
	arena_release(&container->paths);
}
