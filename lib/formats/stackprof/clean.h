/* Puts garbage collection and IO wait back under the code that caused them. */
#ifndef FORMATS_STACKPROF_CLEAN_H
#define FORMATS_STACKPROF_CLEAN_H

#include "base/string_list.h"
#include "formats/stackprof/dump.h"

/* CLEAN_AUTO attaches, unless the recording missed the threads that did the work. */
enum clean_action { CLEAN_AUTO, CLEAN_ATTACH, CLEAN_KEEP, CLEAN_DROP };

struct clean_rules {
	unsigned gc, io;              /* each an enum clean_action */
	struct string_list io_frames; /* idle frames besides Puma's */
};

/*
 * Rewrites the runs. Dropped samples leave the timestamps and the totals too. Returns false if
 * CLEAN_AUTO left samples as they were recorded.
 */
bool dump_clean(struct dump *dump, const struct clean_rules *rules);

#endif
