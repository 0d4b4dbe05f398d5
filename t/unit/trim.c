#include "ops/trim.h"

#include "check.h"
#include "formats/folded/folded.h"
#include "formats/pprof/to_folded.h"
#include "ops/trim_pprof.h"
#include "random_pprof.h"

#define STUB "[other]"

/* A node of the call tree, by the bytes of its path. */
struct path_node {
	struct span path, parent;
	size_t depth;
	weight size;
};

struct model {
	struct interner paths;
	ARRAY(struct path_node) nodes;
	weight total;
};

static struct trim_rules random_rules(void)
{
	return (struct trim_rules){
		.max_nodes = random_below(2) * random_below(40),
		.keep_ties = !random_below(3),
		.threshold = WEIGHT(random_below(2) * 10 * random_below(5)),
		.min_percent = WEIGHT(random_below(2) * random_below(6)),
		.min_count = WEIGHT(random_below(2) * random_below(6)),
		.max_depth = random_below(2) * random_below(6),
		.stub = STUB,
	};
}

static struct buffer *trimmed(const struct buffer *text, const struct trim_rules *rules)
{
	struct buffer *result = new_text();
	struct profile profile;
	struct trim_summary summary;
	weight total;

	read_folded(text, &profile);
	total = profile_total(&profile);
	summary = profile_trim(&profile, rules);
	CHECK(profile_total(&profile) == total);
	CHECK(!rules->max_nodes || rules->keep_ties || summary.kept <= rules->max_nodes);
	CHECK(take_folded(&profile, result));
	without_unit(result);
	return result;
}

static void trimming_conserves_and_is_idempotent(void)
{
	struct trim_rules rules = random_rules();
	struct buffer *once;

	rules.into_parent = !random_below(3);
	once = trimmed(random_folded(random_below(80), WHOLE_WEIGHTS), &rules);
	CHECK_SAME(*trimmed(once, &rules), *once);
}

static struct folded_line take_stack(struct span *text)
{
	struct folded_line line;
	struct error error;

	CHECK(folded_parse_line(span_take_line(text), &line, &error) == FOLDED_STACK);
	return line;
}

static struct path_node *node_at(struct model *model, struct span path)
{
	uint32_t id = interner_add(&model->paths, path);

	if (id == model->nodes.count)
		ARRAY_PUSH(model->nodes, (struct path_node){ .path = path });
	return &model->nodes.items[id];
}

static void add_to_model(struct model *model, struct folded_line line)
{
	struct span rest = line.stack, parent = SPAN("");

	model->total += weight_abs(line.value);
	for (size_t depth = 1; rest.size; depth++) {
		struct path_node *node =
			node_at(model, span_between(line.stack.data,
		                                    span_end(span_take_until(&rest, ';'))));

		node->parent = parent;
		node->depth = depth;
		node->size += weight_abs(line.value);
		parent = node->path;
	}
}

static bool outranks(const struct path_node *a, const struct path_node *b, bool keep_ties)
{
	if (a->size != b->size || keep_ties)
		return a->size > b->size;
	return a->depth != b->depth ? a->depth < b->depth : span_compare(a->path, b->path) < 0;
}

static bool passes(struct model *model, struct span path, const struct trim_rules *rules)
{
	struct path_node node = *node_at(model, path);
	weight parent = node.depth > 1 ? node_at(model, node.parent)->size : model->total;
	size_t ahead = 0;

	for (size_t i = 0; i < model->nodes.count; i++)
		ahead += outranks(&model->nodes.items[i], &node, rules->keep_ties);
	return (!rules->max_nodes || ahead < rules->max_nodes) &&
	       node.size * WEIGHT(100) > parent * rules->threshold &&
	       node.size * WEIGHT(100) >= model->total * rules->min_percent &&
	       node.size >= rules->min_count &&
	       (!rules->max_depth || node.depth <= rules->max_depth);
}

/* The manual's rules, applied to each stack by itself. */
static void trimming_follows_its_rules(void)
{
	struct buffer *text = without_unit(merged(random_folded(random_below(30), ANY_WEIGHTS))),
		      *wanted = new_text();
	struct trim_rules rules = random_rules();
	struct model model = { 0 };

	for (struct span rest = buffer_span(text); rest.size;)
		add_to_model(&model, take_stack(&rest));
	for (struct span rest = buffer_span(text); rest.size;) {
		struct folded_line line = take_stack(&rest);

		for (struct span frames = line.stack; frames.size;) {
			struct span frame = span_take_until(&frames, ';');
			bool stays = passes(&model, span_between(line.stack.data, span_end(frame)),
			                    &rules);

			buffer_add(wanted, stays ? frame : SPAN(STUB));
			frames.size *= stays;
			buffer_add_char(wanted, frames.size ? ';' : ' ');
		}
		buffer_add_weight(wanted, line.value);
		buffer_add_char(wanted, '\n');
	}
	CHECK_SAME(*trimmed(text, &rules), *without_unit(merged(wanted)));
	interner_release(&model.paths);
	ARRAY_RELEASE(model.nodes);
}

static struct buffer *trimmed_pprof(const struct buffer *message, const char *type,
                                    const struct trim_rules *rules)
{
	struct span input = buffer_span(message);
	struct trim_summary summary;
	struct scratch scratch;
	struct pprof pprof;

	scratch_init(&scratch, &input, 1);
	pprof_init(&pprof);
	CHECK(pprof_trim(&scratch.job, type, rules, &pprof, &summary, &scratch.error));
	scratch_release(&scratch);
	return encoded(&pprof);
}

static struct buffer *folded(const struct buffer *message, const char *type, bool lines)
{
	const struct read_plan plan = { .format = &pprof_format,
		                        .samples = { .lines = lines,
		                                     .types = { .items = &type, .count = 1 } } };
	struct buffer *result = new_text();

	/* A random profile may have no lines. */
	CHECK(collapse(buffer_span(message), plan, 1, result) ||
	      (lines && strstr(buffer_string(result), "has no source lines")));
	return result;
}

static void pprof_trim_equals_folded_trim(void)
{
	struct buffer *message = random_pprof(), *wanted = new_text();
	const char *type = random_below(2) ? "first" : "last";
	struct trim_rules rules = random_rules();
	struct profile profile;

	rules.into_parent = !random_below(3);
	rules.drop = !rules.into_parent && !random_below(3);
	read_folded(folded(message, type, false), &profile);
	profile_trim(&profile, &rules);
	CHECK(take_folded(&profile, wanted));
	CHECK_SAME(*folded(trimmed_pprof(message, type, &rules), type, false), *wanted);
}

/* Stacks that have no weight in the deciding column stay as well. */
static void pprof_trim_without_rules_loses_nothing(void)
{
	const struct trim_rules no_rules = { .stub = "[other]" };
	struct buffer *message = random_pprof();

	CHECK_SAME(*folded(trimmed_pprof(message, "last", &no_rules), "first", true),
	           *folded(message, "first", true));
}

PROPERTY("trimming-conserves-and-is-idempotent", trimming_conserves_and_is_idempotent, 500)
PROPERTY("trimming-follows-its-rules", trimming_follows_its_rules, 300)
PROPERTY("pprof-trim-equals-folded-trim", pprof_trim_equals_folded_trim, 1000)
PROPERTY("pprof-trim-without-rules-loses-nothing", pprof_trim_without_rules_loses_nothing, 200)
