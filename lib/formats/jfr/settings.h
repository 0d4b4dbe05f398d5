/* What a recording's settings say about its samples: their periods, and what they are samples of.
 */
#ifndef FORMATS_JFR_SETTINGS_H
#define FORMATS_JFR_SETTINGS_H

#include "formats/jfr/chunk.h"

/* All zeros knows nothing. */
struct jfr_settings {
	bool is_async_profiler;
	int64_t period;         /* of an ExecutionSample, in nanoseconds for CPU time; or 0 */
	int64_t datadog_period; /* likewise */
	int64_t wall_period;    /* of a wall-clock sample; or 0 */

	/* async-profiler writes whatever it samples as ExecutionSample. */
	char event[48];  /* empty for CPU time; else "wall", "page-faults" and so on */
	bool mixes_wall; /* those that have a thread state are wall-clock samples */
};

/* Reads the settings of an indexed chunk. One that states none keeps those of the one before. */
void jfr_settings_update(struct jfr_settings *settings, const struct jfr_chunk *chunk);

#endif
