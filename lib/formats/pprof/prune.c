#include "formats/pprof/prune.h"

#include "base/pattern.h"
#include "profile/brackets.h"

enum verdict { UNTESTED, STAYS, GOES, LOSES_LINES };

struct pruner {
	Wire__Profile *wire;
	struct pattern *drop, *keep; /* `keep` may be NULL */
	uint8_t *strings;            /* a verdict for each, as a function's name */
	uint8_t *locations;          /* and one for each of these */
};

/*
 * The part of a name that the patterns see: it has no leading dot and no argument list.
 *
 *     .main                                       main
 *     (anonymous namespace)::F::operator()(int)   (anonymous namespace)::F::operator()
 */
static struct span matched_part(struct span name)
{
	struct span rest;

	span_skip(&name, SPAN("."));
	for (rest = name; rest.size;)
		if (!span_skip(&rest, SPAN("(anonymous namespace)")) &&
		    span_equal(name_take_token(&rest), SPAN("(")))
			return span_between(name.data, rest.data - 1);
	return name;
}

static bool judge_name(struct pruner *pruner, int64_t index, struct error *error)
{
	struct span name = wire_string(pruner->wire, index), part = matched_part(name);
	bool drops = false, keeps = false;

	if (name.size && !pattern_test(pruner->drop, part, &drops, error))
		return false;
	if (drops && pruner->keep && !pattern_test(pruner->keep, part, &keeps, error))
		return false;
	pruner->strings[index] = drops && !keeps ? GOES : STAYS;
	return true;
}

/* If an inlined function is dropped, the location keeps the lines of its callers. */
static bool judge_location(struct pruner *pruner, size_t index, struct error *error)
{
	Wire__Location *location = pruner->wire->locations[index];

	pruner->locations[index] = STAYS;
	for (size_t i = location->n_lines; i--;) {
		const Wire__Function *function = wire_function(pruner->wire, location->lines[i]);
		int64_t name = wire_function_name(pruner->wire, function);

		if (pruner->strings[name] == UNTESTED && !judge_name(pruner, name, error))
			return false;
		if (pruner->strings[name] == STAYS)
			continue;
		pruner->locations[index] = i + 1 == location->n_lines ? GOES : LOSES_LINES;
		if (pruner->locations[index] == LOSES_LINES) {
			location->lines += i + 1;
			location->n_lines -= i + 1;
		}
		break;
	}
	return true;
}

/* Matches at the root are passed over, so that no stack is left empty. */
static void cut_sample(const struct pruner *pruner, Wire__Sample *sample)
{
	bool has_caller = false;

	for (size_t i = sample->n_location_ids; i--;) {
		enum verdict verdict = pruner->locations[sample->location_ids[i] - 1];
		size_t dropped = i + (verdict == GOES);

		has_caller |= verdict == STAYS;
		if (verdict != STAYS && has_caller) {
			sample->location_ids += dropped;
			sample->n_location_ids -= dropped;
			return;
		}
	}
}

static bool cut_samples(struct pruner *pruner, struct error *error)
{
	const Wire__Profile *wire = pruner->wire;
	bool ok = true;

	pruner->strings = memory_zeroed(wire->n_strings, 1);
	pruner->locations = memory_zeroed(wire->n_locations, 1);
	for (size_t i = 0; ok && i < wire->n_locations; i++)
		ok = judge_location(pruner, i, error);
	for (size_t i = 0; ok && i < wire->n_samples; i++)
		cut_sample(pruner, wire->samples[i]);
	free(pruner->strings);
	free(pruner->locations);
	return ok || FAIL_IN(error, "drop_frames or keep_frames");
}

bool wire_prune(Wire__Profile *wire, const struct job *job, struct position position,
                struct error *error)
{
	struct span drop = wire_string(wire, wire->drop_frames);
	struct span keep = wire_string(wire, wire->keep_frames);
	struct pruner pruner = { .wire = wire };
	bool ok = true;

	wire->drop_frames = wire->keep_frames = 0;
	if (!drop.size)
		return true;
	if ((pruner.drop = pattern_new_whole(drop, error)) &&
	    (!keep.size || (pruner.keep = pattern_new_whole(keep, error))))
		ok = cut_samples(&pruner, error);
	else
		job_warn(job, position, "no frames are dropped, since %s is invalid: %s",
		         pruner.drop ? "keep_frames" : "drop_frames", error->message);
	pattern_free(pruner.drop);
	pattern_free(pruner.keep);
	return ok;
}
