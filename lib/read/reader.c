#include "read/reader.h"

#include "profile/order.h"
#include "read/events.h"
#include "read/workers.h"

/* Finds the unit of the result, and the factor of each use. */
static bool agree_on_unit(struct ledger *ledger, struct unit *result, struct error *error)
{
	struct agreement agreement = { 0 };
	struct series_uses uses = ledger->uses;

	for (size_t i = 0; i < uses.count; i++) {
		struct unit unit = ledger_unit(ledger, &uses.items[i]);

		if (uses.items[i].is_chosen &&
		    !agreement_add(&agreement, &unit,
		                   job_position(ledger->job, uses.items[i].file, 0).name,
		                   uses.items[i].samples != 0, error))
			return false;
	}
	for (size_t i = 0; i < uses.count; i++) {
		struct unit unit = ledger_unit(ledger, &uses.items[i]);

		uses.items[i].factor =
			uses.items[i].is_chosen ? agreement_factor(&agreement, &unit) : 0;
	}
	*result = job_agreed_unit(ledger->job, &agreement);
	return true;
}

static bool agree_on_columns(const struct ledger *ledger, struct profile *profile,
                             struct error *error)
{
	struct position first[LOOKS_LIKE_TWO + 1] = { 0 };

	for (size_t i = ledger->uses.count; i--;) {
		const struct series_use *use = &ledger->uses.items[i];
		enum columns columns = ledger->files[use->file].columns;

		if (use->samples || columns == TWO_COLUMNS)
			first[columns] = job_position(ledger->job, use->file, 0);
	}
	if (first[ONE_COLUMN].name && first[TWO_COLUMNS].name)
		return FAIL(error, "%s: it is a diff, with two columns, but %s has only one",
		            first[TWO_COLUMNS].name, first[ONE_COLUMN].name);
	profile->compares =
		!first[ONE_COLUMN].name && (first[TWO_COLUMNS].name || first[LOOKS_LIKE_TWO].name);
	if (profile->compares && first[LOOKS_LIKE_TWO].name)
		job_warn(
			ledger->job, first[LOOKS_LIKE_TWO],
			"every line ends in two numbers, so it is taken as a diff; --no-diff takes only the last as the weight");
	return true;
}

/* Gives each series the factor of its first use that has samples. */
static void set_factors(const struct ledger *ledger, struct factors *factors)
{
	while (factors->count < interner_count(&ledger->series))
		ARRAY_PUSH(*factors, 1);
	for (size_t i = ledger->uses.count; i--;)
		if (ledger->uses.items[i].samples)
			factors->items[ledger->uses.items[i].series] = ledger->uses.items[i].factor;
}

/*
 * Reads a file again, into series of its own that weigh the difference between the factors that it
 * needs and those that its samples got. `uses` are its first ones.
 */
static bool correct_file(struct ledger *ledger, const struct read_plan *plan,
                         struct series_uses uses, struct factors *factors, struct profile *profile,
                         struct error *error)
{
	const struct job *job = ledger->job;
	struct series_uses all = ledger->uses, again;
	size_t file = uses.items[0].file;
	struct tallies repeated_notes = { 0 };
	struct job quiet = *job;
	bool ok, is_same;

	quiet.notes = &repeated_notes;
	ledger->keeps_files_apart = true;
	ledger->uses = (struct series_uses){ 0 };
	ok = workers_read(&quiet, file, file + 1, plan, ledger, profile, error);
	ledger_sort(ledger);
	set_factors(ledger, factors);
	again = ledger->uses;
	ledger->uses = all;
	is_same = again.count == uses.count;
	for (size_t i = 0; is_same && i < uses.count; i++) {
		is_same = again.items[i].samples == uses.items[i].samples;
		factors->items[again.items[i].series] =
			uses.items[i].factor - factors->items[uses.items[i].series];
	}
	ARRAY_RELEASE(again);
	tallies_release(&repeated_notes);
	return ok &&
	       (is_same ||
	        FAIL(error, "%s: the file changed while it was read; try again once it is complete",
	             job_position(job, file, 0).name));
}

/*
 * Files that share a series nearly always need the same factor, and summing them as they are read
 * saves much time and memory. The rare file that needs another, such as one whose unit line comes
 * last, is corrected afterward.
 */
static bool weigh(struct ledger *ledger, const struct read_plan *plan, struct factors *factors,
                  struct profile *profile, struct error *error)
{
	struct series_uses all = ledger->uses;
	bool is_corrected = false, is_plain = true;

	set_factors(ledger, factors);
	for (size_t first = 0, end = 0; first < all.count; first = end) {
		bool is_wrong = false;

		for (; end < all.count && all.items[end].file == all.items[first].file; end++)
			is_wrong |= all.items[end].samples &&
			            all.items[end].factor != factors->items[all.items[end].series];
		if (is_wrong && !correct_file(ledger, plan,
		                              (struct series_uses){ .items = all.items + first,
		                                                    .count = end - first },
		                              factors, profile, error))
			return false;
		is_corrected |= is_wrong;
	}
	for (size_t i = 0; i < factors->count; i++)
		is_plain &= factors->items[i] == 1;
	if (!is_plain)
		profile_weigh_series(profile, factors->items);
	/* No caller is to see a correction as a stack of its own. */
	if (is_corrected)
		profile_sort_partial(profile);
	return true;
}

bool read_profile(const struct job *job, const struct read_plan *plan, struct profile *profile,
                  struct error *error)
{
	struct factors own_factors = { 0 };
	struct unit unit = { 0 };
	struct ledger ledger;
	bool ok;

	ledger_init(&ledger, job);
	ledger.keeps_files_apart = profile->keeps_order;
	ok = workers_read(job, 0, job->files.count, plan, &ledger, profile, error);
	profile->had_no_input = !ledger_has_good_file(&ledger);
	ledger_sort(&ledger);
	ok = ok && (!profile->had_no_input || job_accept_no_input(job, error)) &&
	     events_choose(&ledger, plan, error) && agree_on_unit(&ledger, &unit, error) &&
	     (!plan->takes_diffs || agree_on_columns(&ledger, profile, error)) &&
	     weigh(&ledger, plan, plan->factors ? plan->factors : &own_factors, profile, error);
	profile->unit = unit;
	ARRAY_RELEASE(own_factors);
	ledger_release(&ledger);
	return ok;
}
