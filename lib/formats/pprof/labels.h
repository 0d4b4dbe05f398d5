/* Selects samples by their labels, and turns labels into frames. */
#ifndef FORMATS_PPROF_LABELS_H
#define FORMATS_PPROF_LABELS_H

#include "base/string_list.h"
#include "formats/pprof/decode.h"
#include "read/sink.h"

struct label_options {
	struct string_list roots; /* keys whose labels become root frames */
	struct string_list where; /* KEY=VALUE; a sample must match one for each key */
	bool lists;               /* labels_add_each() is to be used */
};

struct label_key {
	bool is_met;       /* some sample has it */
	bool is_tested;    /* `where` names it */
	bool takes_absent; /* with the value (none) */
};

struct known_label {
	uint32_t key;
	uint32_t frame;               /* KEY=VALUE */
	uint32_t key_frame;           /* only for a listing */
	bool is_absent, is_wanted;    /* it has no value; `where` has its value */
	const Wire__Sample *last_use; /* only for a listing */
};

struct labels {
	const struct label_options *options;
	struct interner keys; /* those that the options name come first */
	ARRAY(struct label_key) key_states;
	uint32_t named_keys;
	struct frames root_keys;
	bool has_samples;

	/* These are about the profile being read. */
	const Wire__Profile *wire;
	struct profile *profile;
	uint32_t *string_keys;           /* for each string, its index as a key, or NO_ID */
	struct interner distinct;        /* labels of the keys that matter */
	ARRAY(struct known_label) known; /* for each of them */
	struct frames absent_frames;     /* KEY=(none), for each root */
	struct frames current;           /* indexes into `known`, for the last sample */
	struct buffer text;
};

static inline bool labels_are_used(const struct label_options *options)
{
	return options->roots.count || options->where.count || options->lists;
}

/* Starts on a profile. `labels` is all zeros before the first, and the options never change. */
void labels_start(struct labels *labels, const struct label_options *options,
                  const Wire__Profile *wire, struct profile *profile);

/* Reads a sample's labels, for the next two functions. Returns true if the sample is selected. */
bool labels_select(struct labels *labels, const Wire__Sample *sample);

/* Appends the root frames. */
void labels_add_roots(const struct labels *labels, struct frames *frames);

/* Adds `value` to the sink once for each label, as the stack KEY;KEY=VALUE. */
void labels_add_each(struct labels *labels, struct sink *sink, const Wire__Sample *sample,
                     weight value);

/* Fails, listing the keys, if there were samples but the options name a key that none had. */
MUST_CHECK bool labels_check_keys(const struct labels *labels, struct error *error);

void labels_release(struct labels *labels);

#endif
