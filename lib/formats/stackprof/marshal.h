/* Reads Ruby's Marshal format, version 4.8, as the JSON document that is closest to it. */
#ifndef FORMATS_STACKPROF_MARSHAL_H
#define FORMATS_STACKPROF_MARSHAL_H

#include "io/json_paths.h"

#define MARSHAL_MAGIC SPAN("\x04\x08")

#define MARSHAL_NESTING_LIMIT 512

/* Gives the reader the values in `bytes`, which start with the magic, as if they were JSON. */
MUST_CHECK bool marshal_read(struct span bytes, const struct json_reader *reader);

#endif
