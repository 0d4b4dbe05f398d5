/* How much CPU time a sample of `cpu` mode stands for. */
#ifndef FORMATS_STACKPROF_PERIOD_H
#define FORMATS_STACKPROF_PERIOD_H

#include "formats/stackprof/dump.h"

/*
 * In microseconds: the interval, or the kernel's tick if the times of the samples show a longer
 * one. The dump must not have been cleaned.
 */
int64_t dump_cpu_period(const struct dump *dump);

#endif
