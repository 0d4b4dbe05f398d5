/* A line on the terminal that says how far the reading has come, once it has taken a second. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <stdint.h>

/* Does nothing unless stderr is a terminal. `total_bytes` is 0 if it is not known. */
void progress_start(const char *program, uint64_t total_bytes);

/* Erases the line, and shows no more. */
void progress_stop(void);

#endif
