/* Profiles that no program here reads, named so that the user knows what to do. */
#ifndef FORMATS_UNREAD_H
#define FORMATS_UNREAD_H

#include "read/probe.h"

#define LZ4_BYTES "\x04\x22\x4d\x18"

struct guess test_unread(struct span head);

#endif
