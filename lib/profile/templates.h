/* Drops the `<...>` argument lists of C++ templates and Rust generics from a name. */
#ifndef PROFILE_TEMPLATES_H
#define PROFILE_TEMPLATES_H

#include "base/buffer.h"

/* Appends `name` without its lists. From a list that is never closed, all of it is kept. */
void name_add_without_templates(struct buffer *out, struct span name);

#endif
