/* How much of the machine this process may use. */
#ifndef BASE_SYSTEM_H
#define BASE_SYSTEM_H

#include <stdint.h>

/* The CPUs in the affinity mask, or fewer if the control group has a quota. At least 1. */
unsigned system_cpus(void);

/* How many files may be open at once. */
unsigned system_descriptors(void);

/* Bytes: the least of physical memory, the resource limits and the control group's limits. */
uint64_t system_memory(void);

#endif
