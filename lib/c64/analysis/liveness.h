// Which cells have to be computed, and on which steps, for every pixel to come out right.
#pragma once

#include "c64/analysis/bounds.h"

// The columns from `first` up to but not including `end`.
typedef struct {
    uint8_t first, end;
} columns_t;

typedef struct {
    bool cells[SCREEN_ROWS][SCREEN_COLUMNS]; // the others can be left out, and read as 0

    // Each holds its row's cells, and the span of the row above. Rows above `top` have none.
    columns_t rows[SCREEN_ROWS];
    uint32_t top;

    // From liveness_by_step: the cells that each step of the period needs, a bit a column.
    uint64_t (*steps)[SCREEN_ROWS];
} liveness_t;

const liveness_t *liveness_all(arena_t *arena, const fire_t *fire);

// For a kernel that computes the same cells on every step.
const liveness_t *liveness_fixed(arena_t *arena, const fire_t *fire, const trace_t *trace,
                                 const heat_bounds_t *proof);

// For a kernel that may pass over a cell, which then keeps the heat that it had. Needs a trace with a period.
const liveness_t *liveness_by_step(arena_t *arena, const trace_t *trace, const heat_bounds_t *proof);
