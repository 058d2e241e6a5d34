// The format of the recipe, the compressed description of the rows that the run-time unroller expands.
#pragma once

#include "c64/codegen/cell.h"

// A byte of a row's recipe is RECIPE_TEMPLATE plus the template to use from here on; or a run of up to
// RECIPE_MAX_CELLS cells and their cooling; or RECIPE_END.
enum { RECIPE_MAX_CELLS = 8, RECIPE_TEMPLATE = 0x80, RECIPE_END = 0xFF };

// The unroller's variable `holes` has a word for each kind of hole. This is its offset there.
static inline uint32_t hole_word(cell_hole_t hole) {
    return 2 * hole;
}
