/* The output of folded-list: source code with each line's weights, or for TSV the weights alone. */
#ifndef REPORT_LISTING_WRITE_H
#define REPORT_LISTING_WRITE_H

#include "io/source_files.h"
#include "ops/listing.h"
#include "report/table.h"

/* The style's rows are functions. TSV leaves the listing with only those that it shows. */
void listing_write(struct listing *listing, struct source_files *sources, struct table_style style,
                   struct output *output);

#endif
