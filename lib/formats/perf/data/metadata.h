/*
 * What a recording says about itself: its events, its machine and the build ids of its binaries. A
 * file has that before and after its records, and a pipe has it in records.
 */
#ifndef FORMATS_PERF_DATA_METADATA_H
#define FORMATS_PERF_DATA_METADATA_H

#include <pthread.h>

#include "base/error.h"
#include "base/id_map.h"
#include "base/interner.h"
#include "formats/perf/data/attr.h"
#include "native/build_id.h"

enum feature {
	FEATURE_BUILD_ID = 2,
	FEATURE_HOSTNAME = 3,
	FEATURE_OS_RELEASE = 4,
	FEATURE_ARCH = 6,
	FEATURE_EVENT_DESC = 12,
	FEATURE_DIR_FORMAT = 24,
};

struct recorded_id {
	struct build_id id;
	bool is_ambiguous; /* several files had the path, as in containers, so it has no id */
};

struct metadata {
	ARRAY(struct attr *) attrs;
	struct id_map attr_indexes; /* by the ids that records have */
	struct buffer hostname, os_release, arch;
	bool is_settled; /* samples have begun, so the names above may be read by any thread */

	pthread_mutex_t mutex; /* guards the rest, which may grow at any time */
	struct interner paths;
	ARRAY(struct recorded_id) ids;
};

void metadata_init(struct metadata *metadata);

/* Adds an event, whose records have one of `ids`. */
MUST_CHECK bool metadata_add_attr(struct metadata *metadata, struct span attr, struct span ids,
                                  struct error *error);

/* Reads a feature. It may be one that is of no use here. */
MUST_CHECK bool metadata_add_feature(struct metadata *metadata, uint64_t feature, struct span bytes,
                                     struct error *error);

/* Reads any of the records that perf itself writes. */
MUST_CHECK bool metadata_add_record(struct metadata *metadata, struct span record,
                                    struct error *error);

/* The event with an id, or NULL. */
static inline const struct attr *metadata_attr_by_id(const struct metadata *metadata, uint64_t id)
{
	uint32_t index = id_map_get(&metadata->attr_indexes, id);

	return index == NO_ID ? NULL : metadata->attrs.items[index];
}

/* The event of a record from the kernel; NULL if its id is unknown. There must be an event. */
static ALWAYS_INLINE const struct attr *metadata_attr_of(const struct metadata *metadata,
                                                         struct span record)
{
	const struct attr *first = metadata->attrs.items[0];
	uint64_t id = metadata->attrs.count == 1
	                      ? 0
	                      : record_word(record, first->id_in_sample, first->id_in_trailer);

	return id ? metadata_attr_by_id(metadata, id) : first;
}

/* The id that was recorded for a path, if any was. */
struct recorded_id metadata_build_id(struct metadata *metadata, struct span path);

void metadata_release(struct metadata *metadata);

#endif
