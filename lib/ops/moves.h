/* Tells growth from work that only moved: code that was renamed, or is no longer inlined. */
#ifndef OPS_MOVES_H
#define OPS_MOVES_H

#include "ops/trial.h"

/* Removes the findings that moves explain, and returns how many there were. */
size_t discount_moves(struct trial *trial, struct findings *findings);

#endif
