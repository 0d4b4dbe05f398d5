#include "formats/table.h"

#define FORMAT_OF(name) &name##_format,

const struct format *const all_formats[] = { FORMATS(FORMAT_OF) NULL };
