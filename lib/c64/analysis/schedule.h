// The part of each row that runs on each step. Its two edges follow what the step needs, but only as
// closely as pays: every move of an edge costs cycles and bytes.
#pragma once

#include "c64/analysis/liveness.h"

typedef struct {
    uint32_t count;
    columns_t (*steps)[SCREEN_ROWS];
    uint8_t middle[SCREEN_ROWS];                // between the edges on every step
    uint32_t runs[SCREEN_ROWS][SCREEN_COLUMNS]; // how many of the steps run each cell
    uint32_t cycles; // roughly, that its moves and the calls of the rows take in all
} schedule_t;

// A schedule whose moves take about `bytes` at most, or NULL if it would cost more than it saves.
const schedule_t *schedule_build(arena_t *arena, const trace_t *trace, const liveness_t *needs,
                                 uint32_t bytes);
