/* Corrects the JDK's samples of memory, which depend on what came earlier in the recording. */
#ifndef FORMATS_JFR_MEMORY_H
#define FORMATS_JFR_MEMORY_H

#include "formats/jfr/events.h"

/* What the earlier chunks of a recording had. All zeros is its start. */
struct jfr_memory {
	struct id_map threads;       /* those whose first allocation sample is past */
	struct id_map old_objects;   /* by the time of their allocation */
	int64_t statistics_ticks;    /* when the totals were taken */
	bool has_statistics;         /* the JVM said what its threads had allocated at the start */
	ARRAY(uint64_t) allocated;   /* those amounts, */
	struct id_map by_thread;     /* and for each thread an index into them */
	ARRAY(uint64_t) by_carriers; /* the amounts of threads that may carry virtual ones */
};

/* Corrects the weights of the next chunk's samples, and may sort them. */
void jfr_memory_correct(struct jfr_memory *memory, const struct jfr_chunk *chunk,
                        struct jfr_samples *samples);

void jfr_memory_release(struct jfr_memory *memory);

#endif
