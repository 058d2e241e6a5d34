// Chooses holes: runs of dead cells inside a row's span, such as the gap between two flames, to jump over.
#pragma once

#include "c64/analysis/columns.h"

// One step of one row.
typedef struct {
    uint64_t dead;      // the cells that a hole may cover, with a bit for each column
    uint32_t weight;    // what skipping one of them gains
    uint32_t move_cost; // of starting a hole here
    columns_t hole;     // the result; {0, 0} for none
    uint32_t since;     // the first step of that hole, in the best choice for the steps up to this one
} hole_step_t;

// Only cells in `counted` gain anything, and a hole must end at a column in `entries`. A hole stays the same
// while it lasts.
void holes_choose(hole_step_t *steps, uint32_t count, uint64_t counted, uint64_t entries);
