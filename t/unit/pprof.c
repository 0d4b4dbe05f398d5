#include "check.h"
#include "formats/pprof/from_folded.h"
#include "formats/pprof/merge.h"
#include "formats/pprof/to_folded.h"
#include "formats/pprof/unpack.h"
#include "io/gzip.h"
#include "ops/shares_read.h"
#include "ops/similar.h"
#include "random_pprof.h"

static struct buffer *to_pprof(const struct buffer *text)
{
	static const struct export_options options;
	struct profile profile;
	struct pprof pprof;
	struct error error;

	read_folded(text, &profile);
	pprof_init(&pprof);
	ARRAY_PUSH(pprof.types, (struct pprof_type){ .name = pprof_add_text(&pprof, SPAN("cpu")) });
	ARRAY_PUSH(pprof.comments, pprof_add_text(&pprof, SPAN("a comment")));
	pprof.duration_nanos = 5;
	CHECK(pprof_from_folded(&pprof, &profile, &options, &error));
	profile_release(&profile);
	return encoded(&pprof);
}

static struct buffer *to_folded(const struct buffer *message)
{
	struct buffer *result = new_text();

	CHECK(collapse(buffer_span(message), (struct read_plan){ .format = &pprof_format }, 1,
	               result));
	return result;
}

static struct buffer *merge_two(const struct buffer *a, const struct buffer *b)
{
	static const struct string_list all_types;
	const struct span inputs[] = { buffer_span(a), buffer_span(b) };
	struct scratch scratch;
	struct pprof pprof;

	scratch_init(&scratch, inputs, 2);
	pprof_init(&pprof);
	CHECK(pprof_merge(&scratch.job, &all_types, &pprof, &scratch.error));
	scratch_release(&scratch);
	return encoded(&pprof);
}

static void pprof_reads_back_and_merges(void)
{
	struct buffer *texts[3], *messages[3], *all = new_text();

	for (size_t i = 0; i < 3; i++) {
		texts[i] = random_folded(random_below(150), WHOLE_WEIGHTS);
		messages[i] = to_pprof(texts[i]);
		buffer_add(all, buffer_span(texts[i]));
	}
	CHECK_SAME(*to_folded(messages[0]), *merged(texts[0]));
	CHECK_SAME(*to_folded(merge_two(merge_two(messages[0], messages[1]), messages[2])),
	           *merged(all));
	CHECK_SAME(*to_folded(merge_two(messages[1], merge_two(messages[2], messages[0]))),
	           *merged(all));
}

static void add_member(struct buffer *file, struct span bytes)
{
	struct output output = memory_output();

	gzip_write(&(struct gzip_part){ bytes, 1 }, 1, 1, &output);
	buffer_add(file, buffer_span(&output.pending));
	buffer_release(&output.pending);
}

static void gzip_members_may_split_or_join_profiles(void)
{
	struct buffer *all = new_text(), *file = new_text();

	for (size_t profiles = 1 + random_below(3); profiles--;) {
		struct buffer *text = random_folded(random_below(3), WHOLE_WEIGHTS);
		struct span message = buffer_span(to_pprof(text));

		buffer_add(all, buffer_span(text));
		for (size_t members = random_below(4); members--;) {
			size_t cut = random_below(message.size + 1);

			add_member(file, span_head(message, cut));
			message = span_after(message, cut);
		}
		add_member(file, message);
	}
	CHECK_SAME(*without_unit(to_folded(file)), *without_unit(merged(all)));
}

static double score(const struct buffer *a, const struct buffer *b, enum share_key by)
{
	const struct span inputs[] = { buffer_span(a), buffer_span(b) };
	const struct share_options options = { .by = by, .plan.others = all_formats };
	struct shares shares[2];
	struct scratch scratch;
	double result;

	scratch_init(&scratch, inputs, 2);
	for (size_t i = 0; i < 2; i++) {
		struct job job = job_part(&scratch.job, i, 1);

		CHECK(shares_read(&shares[i], "input", &job, &options, &scratch.error));
	}
	CHECK(similarity(&shares[0], &shares[1], &result, &scratch.error));
	shares_release(&shares[0]);
	shares_release(&shares[1]);
	scratch_release(&scratch);
	return result;
}

static void similarity_is_symmetric_and_bounded(void)
{
	struct buffer *a = random_folded(20, WHOLE_WEIGHTS), *b = random_folded(20, WHOLE_WEIGHTS);
	enum share_key by = (enum share_key)random_below(BY_CALL + 1);
	double forward = score(a, b, by), backward = score(b, a, by);

	CHECK(forward >= 0 && forward <= 1);
	CHECK(similarity_reaches(forward, backward) && similarity_reaches(backward, forward));
	CHECK(score(a, a, by) >= 1);
	CHECK(similarity_reaches(score(a, to_pprof(a), by), 1));
}

static struct buffer *packed(const Wire__Profile *wire)
{
	struct buffer *result = new_text();

	CHECK(wire);
	result->size = wire__profile__pack(
		wire, (uint8_t *)buffer_reserve(result, wire__profile__get_packed_size(wire)));
	return result;
}

static void unpacking_agrees_with_protobuf_c(void)
{
	struct buffer *message = random_pprof();
	Wire__Profile *wanted =
		wire__profile__unpack(NULL, message->size, (uint8_t *)message->data);
	struct arena arena = { 0 };

	for (size_t i = 0; i < wanted->n_samples; i++)
		for (size_t at = 0; at < wanted->samples[i]->n_location_ids; at++)
			wanted->samples[i]->location_ids[at] = UINT64_MAX >> random_below(64);
	for (size_t i = 0; i < wanted->n_locations; i++)
		wanted->locations[i]->is_folded = !random_below(3);
	message = packed(wanted);
	CHECK_SAME(*packed(pprof_unpack(buffer_span(message), &arena)), *packed(wanted));
	wire__profile__free_unpacked(wanted, NULL);
	arena_release(&arena);
}

static struct span random_word(void)
{
	struct buffer *word = new_text();

	for (size_t size = 1 + random_below(4); size--;)
		buffer_add_char(word, (char)('a' + random_below(2)));
	return buffer_span(word);
}

/* Each rule's value is its own number, from 1. */
static uint64_t rule_number(const struct signatures *signatures, uint32_t value)
{
	uint64_t number = 0;

	CHECK(!value || span_to_u64(interner_get(&signatures->values, value - 1), &number));
	return number;
}

static void the_first_signature_rule_wins(void)
{
	struct buffer *text = new_text();
	struct span function = random_word();
	size_t depth = random_below(9), by_prefix = 0, by_depth = 0;
	struct signatures signatures = { 0 };
	struct error error;

	for (size_t rule = 1, count = random_below(12); rule <= count; rule++) {
		struct span prefix = random_word();
		size_t least = random_below(12);

		buffer_printf(text, "depth\t%zu\t%zu\nprefix\t%.*s\t%zu\n", least, rule,
		              (int)prefix.size, prefix.data, rule);
		by_prefix = !by_prefix && span_starts(function, prefix) ? rule : by_prefix;
		by_depth = !by_depth && depth >= least ? rule : by_depth;
	}
	CHECK(signatures_parse(&signatures, buffer_span(text), "rules", &error));
	CHECK(rule_number(&signatures, signatures_for_function(&signatures, function)) ==
	      by_prefix);
	CHECK(rule_number(&signatures, signatures_for_depth(&signatures, depth)) == by_depth);
	signatures_release(&signatures);
}

PROPERTY("pprof-reads-back-and-merges", pprof_reads_back_and_merges, 60)
PROPERTY("gzip-members-may-split-or-join-profiles", gzip_members_may_split_or_join_profiles, 500)
PROPERTY("similarity-is-symmetric-and-bounded", similarity_is_symmetric_and_bounded, 150)
PROPERTY("unpacking-agrees-with-protobuf-c", unpacking_agrees_with_protobuf_c, 200)
PROPERTY("the-first-signature-rule-wins", the_first_signature_rule_wins, 3000)
