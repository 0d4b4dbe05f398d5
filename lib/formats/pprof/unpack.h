/* Unpacks a pprof message as protobuf-c would, in less time. Nothing is checked but its encoding.
 */
#ifndef FORMATS_PPROF_UNPACK_H
#define FORMATS_PPROF_UNPACK_H

#include "base/arena.h"
#include "profile.pb-c.h"

/* Overwrites the message. The result lives in `arena`, and is NULL if the bytes are no message. */
Wire__Profile *pprof_unpack(char *message, size_t size, struct arena *arena);

#endif
