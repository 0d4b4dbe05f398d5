/*
 * Builds the model from JSON tokens. Keys may come in any order. Nodes are listed flat, with the
 * ids of their children or parent, or nested under `head`:
 *
 *     {"nodes":[{"id":1,"callFrame":{...},"hitCount":0,"children":[2,3]},...],"samples":[2,3,3],
 *     {"head":{"callFrame":{...},"selfSize":0,"children":[{"callFrame":{...},
 *     {"head":{"functionName":"(root)","url":"","lineNumber":0,"id":1,"children":[{
 */
#include "formats/v8/model.h"
#include "io/json.h"
#include "profile/names.h"

/* The nested forms take two levels for each frame. */
#define NESTING_LIMIT 1000000

/* What a value is, by its key and by what it is in. */
enum role {
	IGNORED,
	DOCUMENT,
	/* Objects. */
	PROFILE,
	NODE,
	CALL_FRAME,
	/* Arrays. */
	NODES,
	CHILDREN,
	SAMPLES,
	TIMES,
	/* Strings. */
	NAME,
	URL,
	/* Numbers. */
	ID,
	PARENT,
	HITS,
	SIZE,
	LINE,
	START,
	END,
};

/* An object or array that is open. */
struct level {
	enum role role;
	uint32_t node; /* the one that it belongs to */
	/* The rest is for a node. Its strings are in `texts`, from `start` on. */
	size_t start, name, name_size, url, url_size;
	int64_t line;
};

struct builder {
	struct v8_profile *profile;
	struct v8_wants wants;
	struct error *error;
	ARRAY(struct level) levels; /* without those that are ignored */
	size_t ignored;             /* how many of those are open */
	enum role next;             /* of the value that comes next; in an array, the array's own */
	struct buffer texts, name;
};

#define IS(text) span_equal(key, SPAN(text))

static enum role profile_member(struct builder *builder, struct span key)
{
	struct v8_profile *profile = builder->profile;

	if (IS("nodes") || IS("head")) {
		profile->has_tree = true;
		profile->is_nested = IS("head");
		return profile->is_nested ? NODE : NODES;
	}
	if (IS("timeDeltas") || IS("timestamps")) {
		profile->has_deltas = IS("timeDeltas");
		profile->times.count = 0;
		return TIMES;
	}
	/* The inspector's reply wraps the profile, in one or both of the last two. */
	return IS("samples")                   ? SAMPLES
	       : IS("startTime")               ? START
	       : IS("endTime")                 ? END
	       : IS("profile") || IS("result") ? PROFILE
	                                       : IGNORED;
}

static enum role frame_member(struct span key)
{
	return IS("functionName") ? NAME : IS("url") ? URL : IS("lineNumber") ? LINE : IGNORED;
}

static enum role node_member(struct span key)
{
	return IS("id")          ? ID
	       : IS("callFrame") ? CALL_FRAME
	       : IS("hitCount")  ? HITS
	       : IS("children")  ? CHILDREN
	       : IS("selfSize")  ? SIZE
	       : IS("parent")    ? PARENT
	                         : frame_member(key);
}

static bool on_key(struct builder *builder, struct span key)
{
	enum role within = ARRAY_LAST(builder->levels).role;

	if (!builder->ignored)
		builder->next = within == CALL_FRAME ? frame_member(key)
		                : within == NODE     ? node_member(key)
		                                     : profile_member(builder, key);
	return true;
}

static bool fail_type(const struct builder *builder)
{
	static const char *const keys[] = {
		[PROFILE] = "profile",
		[NODE] = "head",
		[CALL_FRAME] = "callFrame",
		[NODES] = "nodes",
		[CHILDREN] = "children",
		[SAMPLES] = "samples",
		[TIMES] = "timeDeltas",
		[NAME] = "functionName",
		[URL] = "url",
		[ID] = "id",
		[PARENT] = "parent",
		[HITS] = "hitCount",
		[SIZE] = "selfSize",
		[LINE] = "lineNumber",
		[START] = "startTime",
		[END] = "endTime",
	};

	if (builder->next == DOCUMENT)
		return FAIL(builder->error, "not a V8 profile, which is a JSON object");
	return FAIL(
		builder->error,
		"'%s' has a value of the wrong type or range; the profile is damaged, or not V8's",
		keys[builder->next]);
}

static bool is_array(enum role role)
{
	return role >= NODES && role <= TIMES;
}

static bool is_in_array(const struct builder *builder)
{
	return is_array(ARRAY_LAST(builder->levels).role);
}

/* The role of an object that opens now, or DOCUMENT if none may. */
static enum role object_role(const struct builder *builder)
{
	enum role role = builder->next;

	if (!is_in_array(builder))
		return role == DOCUMENT ? PROFILE : role < NODES ? role : DOCUMENT;
	/* A heap profile's samples are objects, which do not add up to its tree. */
	return role == SAMPLES ? IGNORED : role == TIMES ? DOCUMENT : NODE;
}

static bool on_open(struct builder *builder, char bracket)
{
	struct v8_profile *profile = builder->profile;
	struct level level = { .role = builder->next, .node = ARRAY_LAST(builder->levels).node };

	if (builder->levels.count + builder->ignored > NESTING_LIMIT)
		return FAIL(builder->error,
		            "the JSON is nested deeper than the limit of 1,000,000");
	if (level.role != IGNORED && bracket == '{')
		level.role = object_role(builder);
	else if (level.role != IGNORED && (!is_array(level.role) || is_in_array(builder)))
		level.role = DOCUMENT;
	if (level.role == DOCUMENT)
		return fail_type(builder);
	builder->next = level.role;
	if (level.role == IGNORED) {
		builder->ignored++;
		return true;
	}
	if (level.role == NODE) {
		ARRAY_PUSH(profile->nodes, (struct v8_node){ .id = NO_ID, .parent = level.node });
		level.node = (uint32_t)profile->nodes.count - 1;
		level.start = builder->texts.size;
	}
	profile->has_samples |= level.role == SAMPLES;
	ARRAY_PUSH(builder->levels, level);
	return true;
}

static void name_node(struct builder *builder, const struct level *level)
{
	const char *texts = buffer_span(&builder->texts).data;
	struct span name = { texts + level->name, level->name_size },
		    url = { texts + level->url, level->url_size };
	bool is_root = !url.size && span_equal(name, SPAN("(root)"));

	if (!name.size || (builder->wants.lines && url.size)) {
		buffer_set(&builder->name, name.size ? name : SPAN("(anonymous)"));
		if (url.size)
			name_add_source(&builder->name, url, level->line);
		name = buffer_span(&builder->name);
	}
	builder->profile->nodes.items[level->node].name =
		is_root ? NO_ID : interner_add(&builder->profile->names, name);
	builder->texts.size = level->start;
}

static bool on_close(struct builder *builder)
{
	if (builder->ignored)
		builder->ignored--;
	else if (builder->levels.items[--builder->levels.count].role == NODE)
		name_node(builder, &builder->levels.items[builder->levels.count]);
	builder->next = builder->ignored ? IGNORED : ARRAY_LAST(builder->levels).role;
	return true;
}

/* The node whose member, or whose call frame's member, comes next. */
static struct level *node_level(const struct builder *builder)
{
	struct level *level = &ARRAY_LAST(builder->levels);

	return level->role == NODE ? level : level - 1;
}

static bool on_string(struct builder *builder, struct span text)
{
	struct level *level;

	if (builder->next != NAME && builder->next != URL)
		return builder->next == IGNORED || fail_type(builder);
	level = node_level(builder);
	*(builder->next == NAME ? &level->name : &level->url) = builder->texts.size;
	*(builder->next == NAME ? &level->name_size : &level->url_size) = text.size;
	buffer_add(&builder->texts, text);
	return true;
}

/* Some writers put null for a member that they lack. */
static bool on_literal(const struct builder *builder, struct span text)
{
	return builder->next == IGNORED ||
	       (span_equal(text, SPAN("null")) && !is_in_array(builder)) || fail_type(builder);
}

static bool is_id(int64_t value)
{
	return value >= 0 && value < NO_ID;
}

static bool take_id(struct builder *builder, uint32_t id)
{
	struct v8_profile *profile = builder->profile;
	struct v8_link link = { ARRAY_LAST(builder->levels).node, id };

	if (builder->next == SAMPLES)
		ARRAY_PUSH(profile->samples, id);
	else if (builder->next == CHILDREN)
		ARRAY_PUSH(profile->children, link);
	else if (builder->next == PARENT)
		ARRAY_PUSH(profile->parents, link);
	else
		profile->nodes.items[link.node].id = id;
	return true;
}

static bool take_integer(struct builder *builder, int64_t value)
{
	struct v8_profile *profile = builder->profile;
	const struct level *level = &ARRAY_LAST(builder->levels);

	switch (builder->next) {
	case SAMPLES:
	case CHILDREN:
	case PARENT:
	case ID:
		return is_id(value) && take_id(builder, (uint32_t)value);
	case HITS:
	case SIZE:
		*(builder->next == HITS ? &profile->has_hits : &profile->is_heap) = true;
		profile->nodes.items[level->node].self = value;
		return value >= 0;
	case LINE:
		/* A call frame counts lines from 0, and the oldest form from 1. */
		node_level(builder)->line =
			value < 0 || value > INT32_MAX ? 0 : value + (level->role == CALL_FRAME);
		return true;
	default:
		return false;
	}
}

static bool take_time(struct builder *builder, struct span text)
{
	struct v8_profile *profile = builder->profile;
	weight time;

	if (!builder->wants.times)
		return true;
	if (!weight_parse(text, &time) || !weight_fits(time))
		return false;
	if (builder->next == TIMES)
		ARRAY_PUSH(profile->times, time);
	else
		*(builder->next == START ? &profile->start : &profile->end) = time;
	return true;
}

static bool on_number(struct builder *builder, struct span text)
{
	enum role role = builder->next;
	int64_t value;

	if (role == IGNORED)
		return true;
	if (is_array(role) != is_in_array(builder))
		return fail_type(builder);
	if (role == TIMES || role == START || role == END)
		return take_time(builder, text) || fail_type(builder);
	return (json_integer(text, &value) && take_integer(builder, value)) || fail_type(builder);
}

static bool take(void *builder, enum json_token token, struct span text)
{
	switch (token) {
	case JSON_OPEN:
		return on_open(builder, text.data[0]);
	case JSON_CLOSE:
		return on_close(builder);
	case JSON_KEY:
		return on_key(builder, text);
	case JSON_STRING:
		return on_string(builder, text);
	case JSON_NUMBER:
		return on_number(builder, text);
	default:
		return on_literal(builder, text);
	}
}

static enum json_bulk bulk(void *context)
{
	const struct builder *builder = context;

	if (builder->next == NODES)
		return JSON_OBJECTS;
	if (builder->next != SAMPLES && builder->next != TIMES)
		return JSON_NO_BULK;
	return builder->next == TIMES && !builder->wants.times ? JSON_IGNORED_INTEGERS
	                                                       : JSON_INTEGERS;
}

static bool take_integers(void *context, const int64_t *values, size_t count)
{
	struct builder *builder = context;

	for (size_t i = 0; i < count; i++) {
		if (builder->next == TIMES)
			ARRAY_PUSH(builder->profile->times, WEIGHT(values[i]));
		else if (is_id(values[i]))
			ARRAY_PUSH(builder->profile->samples, (uint32_t)values[i]);
		else
			return fail_type(builder);
	}
	return true;
}

bool v8_parse(struct v8_profile *profile, struct input *input, struct v8_wants wants,
              unsigned threads, uint64_t *line, struct error *error)
{
	static const struct json_handler handler = { "profile", take, bulk, take_integers };
	struct builder builder = {
		.profile = profile, .wants = wants, .error = error, .next = DOCUMENT
	};
	bool ok;

	ARRAY_PUSH(builder.levels, (struct level){ .role = DOCUMENT, .node = NO_ID });
	ok = json_parse(input, &handler, &builder, threads, line, error);
	ARRAY_RELEASE(builder.levels);
	buffer_release(&builder.texts);
	buffer_release(&builder.name);
	if (!ok)
		return false;
	*line = 0;
	return profile->has_tree ||
	       FAIL(error, "not a V8 profile: it has neither 'nodes' nor 'head'");
}
