#include "formats/perf/data/metadata.h"

#define MISC_BUILD_ID_SIZE (1 << 15)
#define UPDATE_NAME 2
#define BUILD_ID_ROOM 20

#define NEEDS_DECODER                                                                              \
	"it holds a hardware trace (Intel PT, Arm SPE or the like), which needs a decoder; convert it with perf inject --itrace=i100usg --strip -i FILE -o samples.data"

void metadata_init(struct metadata *metadata)
{
	*metadata = (struct metadata){ .mutex = PTHREAD_MUTEX_INITIALIZER };
}

bool metadata_add_attr(struct metadata *metadata, struct span attr, struct span ids,
                       struct error *error)
{
	if (attr.size < SMALLEST_ATTR)
		return FAIL(error, "the description of an event is too short");
	for (; ids.size >= WORD_SIZE; ids = span_after(ids, WORD_SIZE))
		id_map_set(&metadata->attr_indexes, word_load(ids.data),
		           (uint32_t)metadata->attrs.count);
	ARRAY_PUSH(metadata->attrs, attr_new(attr));
	ARRAY_LAST(metadata->attrs)->index = (uint32_t)metadata->attrs.count - 1;
	return true;
}

static struct span take_text(struct fields *fields)
{
	return text_in(take_items(fields, take_u32(fields), 1));
}

static void rename_event(struct metadata *metadata, size_t index, struct span name)
{
	if (index < metadata->attrs.count && name.size && !metadata->is_settled)
		buffer_set(&metadata->attrs.items[index]->name, name);
}

static void read_event_names(struct metadata *metadata, struct fields *fields)
{
	uint32_t count = take_u32(fields), attr_size = take_u32(fields);

	for (uint32_t i = 0; i < count && !fields->is_short; i++) {
		struct span name, ids;
		uint32_t id_count;

		take_items(fields, attr_size, 1);
		id_count = take_u32(fields);
		name = take_text(fields);
		ids = take_items(fields, id_count, WORD_SIZE);
		rename_event(metadata,
		             ids.size ? id_map_get(&metadata->attr_indexes, word_load(ids.data))
		                      : i,
		             name);
	}
}

/* A guest's files may have the same paths as the host's. */
static void read_build_id(struct metadata *metadata, struct span record)
{
	struct fields fields = record_fields(record);
	struct span bytes = span_after(take_items(&fields, 1, sizeof(int32_t) + BUILD_ID_ROOM),
	                               sizeof(int32_t));
	uint8_t size = (uint8_t)take_u32(&fields);
	struct build_id id = build_id_of(
		span_head(bytes, record_misc(record) & MISC_BUILD_ID_SIZE ? size : BUILD_ID_ROOM));
	uint32_t index;

	if (fields.is_short || (record_misc(record) & MODE_MASK) > MODE_USER)
		return;
	pthread_mutex_lock(&metadata->mutex);
	index = interner_add(&metadata->paths, text_in(fields.rest));
	if (index == metadata->ids.count)
		ARRAY_PUSH(metadata->ids, (struct recorded_id){ .id = id });
	else if (!build_id_equal(&id, &metadata->ids.items[index].id))
		metadata->ids.items[index] = (struct recorded_id){ .is_ambiguous = true };
	pthread_mutex_unlock(&metadata->mutex);
}

static void read_build_ids(struct metadata *metadata, struct fields *fields)
{
	while (fields->rest.size >= RECORD_HEADER_SIZE) {
		struct span record =
			take_items(fields, MAX(record_size(fields->rest), RECORD_HEADER_SIZE), 1);

		if (record.size)
			read_build_id(metadata, record);
	}
}

bool metadata_add_feature(struct metadata *metadata, uint64_t feature, struct span bytes,
                          struct error *error)
{
	struct fields fields = { bytes, false };
	struct buffer *text = feature == FEATURE_HOSTNAME     ? &metadata->hostname
	                      : feature == FEATURE_OS_RELEASE ? &metadata->os_release
	                      : feature == FEATURE_ARCH       ? &metadata->arch
	                                                      : NULL;

	if (feature == FEATURE_BUILD_ID)
		read_build_ids(metadata, &fields);
	else if (feature == FEATURE_EVENT_DESC)
		read_event_names(metadata, &fields);
	else if (text && !metadata->is_settled)
		buffer_set(text, take_text(&fields));
	return !fields.is_short || FAIL(error, "its feature %d is cut short", (int)feature);
}

bool metadata_add_record(struct metadata *metadata, struct span record, struct error *error)
{
	struct fields fields = record_fields(record);
	struct span all = fields.rest;
	uint64_t first = take_u64(&fields);

	switch (record_type(record)) {
	case RECORD_ATTR:
		/* An attr's second field is its size, which was 0 in the first version. */
		first = MAX(first >> 32, SMALLEST_ATTR);
		return metadata_add_attr(metadata, span_head(all, first), span_after(all, first),
		                         error);
	case RECORD_FEATURE:
		return metadata_add_feature(metadata, first, fields.rest, error);
	case RECORD_BUILD_ID:
		read_build_id(metadata, record);
		return true;
	case RECORD_EVENT_UPDATE:
		if (first == UPDATE_NAME) {
			uint32_t index = id_map_get(&metadata->attr_indexes, take_u64(&fields));

			rename_event(metadata, index, text_in(fields.rest));
		}
		return true;
	case RECORD_AUXTRACE:
		return FAIL(error, NEEDS_DECODER);
	default:
		return true;
	}
}

struct recorded_id metadata_build_id(struct metadata *metadata, struct span path)
{
	struct recorded_id id = { 0 };
	uint32_t index;

	pthread_mutex_lock(&metadata->mutex);
	if ((index = interner_find(&metadata->paths, path)) != NO_ID)
		id = metadata->ids.items[index];
	pthread_mutex_unlock(&metadata->mutex);
	return id;
}

void metadata_release(struct metadata *metadata)
{
	for (size_t i = 0; i < metadata->attrs.count; i++)
		attr_free(metadata->attrs.items[i]);
	ARRAY_RELEASE(metadata->attrs);
	id_map_release(&metadata->attr_indexes);
	buffer_release(&metadata->hostname);
	buffer_release(&metadata->os_release);
	buffer_release(&metadata->arch);
	interner_release(&metadata->paths);
	ARRAY_RELEASE(metadata->ids);
}
