// Liveness: which cells have to be computed, and on which steps, for every pixel to come out right.
#pragma once

#include "c64/analysis/bounds.h"
#include "c64/analysis/columns.h"

typedef struct {
    bool cells[SCREEN_ROWS][SCREEN_COLUMNS]; // live on some step; the others are left out and read as 0

    // Each span covers its row's live cells and the span of the row above. Rows above `top` have no live
    // cell.
    columns_t rows[SCREEN_ROWS];
    uint32_t top;

    // From liveness_by_step: the live cells on each step of the envelope, with a bit for each column.
    const envelope_t *envelope;
    uint64_t (*steps)[SCREEN_ROWS];
} liveness_t;

// Every cell is live.
const liveness_t *liveness_all(arena_t *arena, const fire_t *fire);

// For a kernel that computes the same cells on every step.
const liveness_t *liveness_fixed(arena_t *arena, const fire_t *fire, const trace_t *trace,
                                 const heat_bounds_t *bounds);

// For a kernel that may skip a cell on some steps, so that it keeps its old heat. The bounds must have an
// envelope.
const liveness_t *liveness_by_step(arena_t *arena, const trace_t *trace, const heat_bounds_t *bounds);
