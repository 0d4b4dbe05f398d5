/* Reads Ruby's Marshal format, version 4.8, as the JSON document that is closest to it. */
#ifndef FORMATS_STACKPROF_MARSHAL_H
#define FORMATS_STACKPROF_MARSHAL_H

#include "formats/stackprof/builder.h"

#define MARSHAL_MAGIC SPAN("\x04\x08")

/* Feeds `bytes`, which start with the magic, to the builder. */
MUST_CHECK bool marshal_read(struct span bytes, struct builder *builder);

#endif
