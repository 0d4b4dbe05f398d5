/* Builds the model of a V8 profile from JSON: from a file of its own, or from parts of a trace. */
#ifndef FORMATS_V8_PARSE_H
#define FORMATS_V8_PARSE_H

#include "formats/v8/model.h"
#include "io/json_paths.h"

/* The nested forms take two levels for each frame. */
#define V8_NESTING_LIMIT 1000000

enum v8_path_id {
	V8_PROFILE = 1,
	V8_NODES,
	V8_NODE,
	V8_CALL_FRAME,
	V8_NAME,
	V8_URL,
	V8_LINE,
	V8_OLD_LINE,
	V8_ID,
	V8_PARENT,
	V8_CHILDREN,
	V8_CHILD,
	V8_HITS,
	V8_SIZE,
	V8_SAMPLES,
	V8_SAMPLE,
	V8_HEAP_SAMPLE,
	V8_DELTAS,
	V8_DELTA,
	V8_TIMESTAMPS,
	V8_TIMESTAMP,
	V8_START,
	V8_END,
	V8_PATH_IDS
};

/*
 * Nodes are listed flat, with the ids of their children or parent, or nested under `head`:
 *
 *     {"nodes":[{"id":1,"callFrame":{...},"hitCount":0,"children":[2,3]},...],"samples":[2,3,3],
 *     {"head":{"callFrame":{...},"selfSize":0,"children":[{"callFrame":{...},
 *     {"head":{"functionName":"(root)","url":"","lineNumber":0,"id":1,"children":[{
 *
 * The inspector's reply wraps the profile. A heap profile's samples do not add up to its tree.
 */
/* clang-format off */
#define V8_PATHS \
	{ V8_PROFILE,    SPAN("nodes"),        JSON_LONG_ARRAY, V8_NODES }, \
	{ V8_PROFILE,    SPAN("head"),         JSON_OBJECT,     V8_NODE }, \
	{ V8_PROFILE,    SPAN("samples"),      JSON_LONG_ARRAY, V8_SAMPLES }, \
	{ V8_PROFILE,    SPAN("timeDeltas"),   JSON_LONG_ARRAY, V8_DELTAS }, \
	{ V8_PROFILE,    SPAN("timestamps"),   JSON_LONG_ARRAY, V8_TIMESTAMPS }, \
	{ V8_PROFILE,    SPAN("startTime"),    JSON_NUMBER,     V8_START }, \
	{ V8_PROFILE,    SPAN("endTime"),      JSON_NUMBER,     V8_END }, \
	{ V8_PROFILE,    SPAN("profile"),      JSON_OBJECT,     V8_PROFILE }, \
	{ V8_PROFILE,    SPAN("result"),       JSON_OBJECT,     V8_PROFILE }, \
	{ V8_NODES,      JSON_ITEM,            JSON_OBJECT,     V8_NODE }, \
	{ V8_NODE,       SPAN("id"),           JSON_INTEGER,    V8_ID }, \
	{ V8_NODE,       SPAN("callFrame"),    JSON_OBJECT,     V8_CALL_FRAME }, \
	{ V8_NODE,       SPAN("hitCount"),     JSON_INTEGER,    V8_HITS }, \
	{ V8_NODE,       SPAN("children"),     JSON_ARRAY,      V8_CHILDREN }, \
	{ V8_NODE,       SPAN("parent"),       JSON_INTEGER,    V8_PARENT }, \
	{ V8_NODE,       SPAN("selfSize"),     JSON_INTEGER,    V8_SIZE }, \
	{ V8_NODE,       SPAN("functionName"), JSON_STRING,     V8_NAME }, \
	{ V8_NODE,       SPAN("url"),          JSON_STRING,     V8_URL }, \
	{ V8_NODE,       SPAN("lineNumber"),   JSON_INTEGER,    V8_OLD_LINE }, \
	{ V8_CALL_FRAME, SPAN("functionName"), JSON_STRING,     V8_NAME }, \
	{ V8_CALL_FRAME, SPAN("url"),          JSON_STRING,     V8_URL }, \
	{ V8_CALL_FRAME, SPAN("lineNumber"),   JSON_INTEGER,    V8_LINE }, \
	{ V8_CHILDREN,   JSON_ITEM,            JSON_INTEGER,    V8_CHILD }, \
	{ V8_CHILDREN,   JSON_ITEM,            JSON_OBJECT,     V8_NODE }, \
	{ V8_SAMPLES,    JSON_ITEM,            JSON_INTEGERS,   V8_SAMPLE }, \
	{ V8_SAMPLES,    JSON_ITEM,            JSON_OBJECT,     V8_HEAP_SAMPLE }, \
	{ V8_DELTAS,     JSON_ITEM,            JSON_INTEGERS,   V8_DELTA }, \
	{ V8_DELTAS,     JSON_ITEM,            JSON_NUMBER,     V8_DELTA }, \
	{ V8_TIMESTAMPS, JSON_ITEM,            JSON_INTEGERS,   V8_TIMESTAMP }, \
	{ V8_TIMESTAMPS, JSON_ITEM,            JSON_NUMBER,     V8_TIMESTAMP }
/* clang-format on */

struct v8_builder {
	const struct json_reader *reader;
	struct sink *sink;          /* names the frames */
	struct v8_profile *profile; /* may change between two nodes that are not nested */
	size_t most_times;          /* that are kept */
	ARRAY(struct open_node) open;
	struct buffer texts, name;
};

/* The two functions of a json_reader. Their context is the builder. */
MUST_CHECK bool v8_take(void *builder, const struct json_value *value);
MUST_CHECK bool v8_take_integers(void *builder, uint8_t id, const int64_t *values, size_t count);

void v8_builder_release(struct v8_builder *builder);

#endif
