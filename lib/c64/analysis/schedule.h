// Chooses the span of each row that runs on each step. The span's two edges follow the live cells, but only
// as closely as pays, since every move of an edge costs cycles and bytes.
#pragma once

#include "c64/analysis/liveness.h"

typedef struct {
    uint32_t count;
    columns_t (*steps)[SCREEN_ROWS];
    uint8_t middle[SCREEN_ROWS];                // a column that is between the edges on every step
    uint32_t runs[SCREEN_ROWS][SCREEN_COLUMNS]; // how many of the steps run each cell
    uint32_t cycles;                            // an estimate for all its moves and calls of rows
} schedule_t;

// A schedule whose moves take about `bytes` at most, or NULL if it would cost more than it saves.
const schedule_t *schedule_build(arena_t *arena, const trace_t *trace, const liveness_t *liveness,
                                 uint32_t bytes);
