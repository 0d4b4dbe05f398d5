/* The types of one chunk. Their ids and their fields differ between writers, so only names count.
 */
#ifndef FORMATS_JFR_METADATA_H
#define FORMATS_JFR_METADATA_H

#include "base/id_map.h"
#include "base/interner.h"
#include "formats/jfr/cursor.h"

/* The fields that mean something to us, in whatever type they are. */
enum jfr_role {
	JFR_NO_ROLE,
	JFR_STACK,
	JFR_THREAD,
	JFR_SUBJECT, /* the thread that an event is about */
	JFR_START,
	JFR_DURATION,
	JFR_STATE,
	JFR_SAMPLING_PERIOD,
	JFR_LOST,
	JFR_SAMPLES,
	JFR_WEIGHT,
	JFR_TLAB_SIZE,
	JFR_ALLOCATION_SIZE,
	JFR_ALLOCATION_TIME,
	JFR_ALLOCATED,
	JFR_OBJECT_SIZE,
	JFR_SIZE,
	JFR_ID,
	JFR_VALUE,
	JFR_VIRTUAL,
	JFR_TRUNCATED,
	JFR_FRAMES,
	JFR_METHOD,
	JFR_LINE,
	JFR_TYPE, /* a frame's kind of code, or a method's class */
	JFR_NAME,
	JFR_OS_NAME,
	JFR_TEXT, /* all that a symbol or a kind of code has */
	JFR_ROLES
};

struct jfr_field {
	const struct jfr_type *type;   /* NULL if it is a key into the pool of an unknown type */
	const struct jfr_type *stored; /* `type`, or a varint if it `is_key` */
	enum jfr_role role;
	bool is_key, is_array;
	uint64_t type_id;
};

enum jfr_layout { JFR_FIELDS, JFR_VARINT, JFR_BYTES, JFR_STRING };

struct jfr_type {
	struct span name;
	enum jfr_layout layout;
	size_t width;   /* with JFR_BYTES */
	size_t varints; /* how many a value is, if it is nothing else; or 0 */
	size_t height;  /* how many levels of values a value holds */
	size_t first_field, field_count;
	const struct jfr_field *fields, *roles[JFR_ROLES];

	/* The rest is filled in from the chunk's events. */
	struct id_map pool;     /* for each key, the offset of its value */
	ARRAY(uint32_t) events; /* the offset of each, if it `is_wanted` */
	uint64_t event_count;
	bool is_wanted;
};

/* All zeros is empty. */
struct jfr_metadata {
	ARRAY(struct jfr_type) types;
	ARRAY(struct jfr_field) fields;
	struct id_map indexes; /* of types, by id */
	struct arena texts;
	struct buffer stored; /* what it was read from, if that was sound */
};

/*
 * Reads a metadata event from after its type, in place of any earlier one, and leaves its types
 * without constants or events. A fault is left in the cursor.
 */
void jfr_metadata_read(struct jfr_metadata *metadata, struct cursor *cursor);

/* Both return NULL if there is no such type. */
struct jfr_type *jfr_type_with_id(const struct jfr_metadata *metadata, uint64_t id);
struct jfr_type *jfr_type_named(const struct jfr_metadata *metadata, const char *name);

/* Passes `count` values of a type. */
void jfr_skip_values(struct cursor *cursor, const struct jfr_type *type, size_t count);

void jfr_metadata_release(struct jfr_metadata *metadata);

#endif
