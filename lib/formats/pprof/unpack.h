/* Unpacks a pprof message into protobuf-c's structs. Nothing is checked but its encoding. */
#ifndef FORMATS_PPROF_UNPACK_H
#define FORMATS_PPROF_UNPACK_H

#include "base/arena.h"
#include "profile.pb-c.h"

/* The result lives in `arena`, and is NULL if the bytes are no message. */
Wire__Profile *pprof_unpack(struct span message, struct arena *arena);

#endif
