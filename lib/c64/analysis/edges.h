// Chooses where one edge of a row lies on each step.
#pragma once

#include "c64/analysis/columns.h"

// The edge's reach is its distance from the middle of the row.
typedef struct {
    uint8_t needed;     // the least reach that covers the live cells
    uint8_t reach;      // the result
    uint32_t cell_cost; // of each cell that runs
    uint32_t move_cost; // of a move into this step
    uint32_t since;     // the last move, in the best choice for the steps up to this one
} edge_step_t;

// Finds the reaches with the lowest cost, by the Viterbi algorithm.
void edge_choose(edge_step_t *steps, uint32_t count);
