#include "formats/pprof/mix.h"

#include "formats/pprof/merge.h"

/* If no factor is off by more than this, no share is off by 0.1%. */
#define TOLERANCE 0.00049

/* A part's samples, which are consecutive, and what is known about one of their columns. */
struct portion {
	const struct mix_part *part;
	uint32_t first, end;
	double total; /* of absolute values */
	double ratio; /* of the factor that it needs to the smallest that any part needs */
};

struct mixer {
	struct pprof *pprof;
	struct portion *portions;
	size_t count;
	struct error *error;
};

static int64_t *value_at(const struct pprof *pprof, uint32_t sample, size_t column)
{
	return &pprof->values.items[sample * pprof->types.count + column];
}

static void sum_column(const struct pprof *pprof, struct portion *portion, size_t column)
{
	weight total = 0;

	for (uint32_t i = portion->first; i < portion->end; i++)
		total += weight_abs(*value_at(pprof, i, column));
	portion->total = (double)total;
}

static double ratio_of(const struct portion *portion, const struct portion *base)
{
	return base->total / portion->total *
	       ((double)portion->part->share / (double)base->part->share);
}

static void set_ratios(struct mixer *mixer, size_t column)
{
	const struct portion *base = NULL;

	for (struct portion *it = mixer->portions; it < mixer->portions + mixer->count; it++) {
		sum_column(mixer->pprof, it, column);
		if (it->total > 0 && (!base || ratio_of(it, base) < 1))
			base = it;
	}
	for (struct portion *it = mixer->portions; it < mixer->portions + mixer->count; it++)
		it->ratio = base && it->total > 0 ? ratio_of(it, base) : 0;
}

/* Stops at the largest that fits, which then overflows the values. */
static int64_t nearest_whole(double factor)
{
	return factor < (double)INT64_MAX ? (int64_t)(factor + 0.5) : INT64_MAX;
}

static bool rounds_well(const struct mixer *mixer, unsigned multiplier)
{
	for (size_t i = 0; i < mixer->count; i++) {
		double exact = mixer->portions[i].ratio * multiplier;
		double off = (double)nearest_whole(exact) - exact;

		if (exact < 1 / TOLERANCE && MAX(off, -off) > exact * TOLERANCE)
			return false;
	}
	return true;
}

/* Takes the smallest factors that are close enough. No ratio is under 1, so the search is short. */
static bool scale_column(struct mixer *mixer, size_t column)
{
	unsigned multiplier = 1;
	weight size = 0;

	set_ratios(mixer, column);
	while (!rounds_well(mixer, multiplier))
		multiplier++;
	for (struct portion *it = mixer->portions; it < mixer->portions + mixer->count; it++) {
		int64_t factor = nearest_whole(it->ratio * multiplier);

		for (uint32_t i = it->first; i < it->end; i++) {
			int64_t *value = value_at(mixer->pprof, i, column);

			size += weight_abs((weight)*value * factor);
			if (size >= INT64_MAX)
				return FAIL(
					mixer->error,
					"%s: scaled to its share, it overflows the 64-bit integers of pprof; use shares that are nearer to the totals, or keep a coarser sample type with --type",
					it->part->name);
			*value *= factor;
		}
	}
	return true;
}

static bool has_weight(const struct pprof *pprof, const struct portion *portion)
{
	for (size_t i = portion->first * pprof->types.count; i < portion->end * pprof->types.count;
	     i++)
		if (pprof->values.items[i])
			return true;
	return false;
}

static bool read_parts(struct mixer *mixer, const struct mix_part *parts,
                       const struct string_list *types)
{
	struct pprof *pprof = mixer->pprof;
	struct merger *merger = merger_new(pprof, types);
	bool ok = true;

	for (size_t i = 0; ok && i < mixer->count; i++) {
		struct portion *portion = &mixer->portions[i];

		portion->part = &parts[i];
		portion->first = interner_count(&pprof->samples);
		ok = pprof_read(&parts[i].job, merger_add, merger, mixer->error);
		portion->end = interner_count(&pprof->samples);
		pprof_seal_samples(pprof);
		if (ok && !has_weight(pprof, portion))
			ok = FAIL(mixer->error,
			          "%s: it has no samples, so it cannot have a share; leave it out",
			          parts[i].name);
	}
	merger_finish(merger);
	return ok;
}

static bool join_parts(struct pprof *pprof, struct error *error)
{
	struct pprof_samples old = pprof_take_samples(pprof);
	bool ok = true;

	for (uint32_t i = 0; ok && i < interner_count(&old.records); i++)
		ok = pprof_add_sample(pprof, interner_get(&old.records, i),
		                      old.values + i * pprof->types.count, error);
	pprof_samples_release(&old);
	return ok;
}

bool pprof_mix(const struct mix_part *parts, size_t count, const struct string_list *types,
               struct pprof *pprof, struct error *error)
{
	struct mixer mixer = { pprof, memory_zeroed(count, sizeof(struct portion)), count, error };
	bool ok = read_parts(&mixer, parts, types);

	for (size_t column = 0; ok && column < pprof->types.count; column++)
		ok = scale_column(&mixer, column);
	free(mixer.portions);
	return ok && join_parts(pprof, error);
}
