// Upper bounds on the sums that a fire's cells can ever have. They are exact when the trace holds every
// step. Otherwise they hold whatever the host writes to the source, and whenever it cues.
#pragma once

#include "c64/analysis/envelope.h"
#include "c64/model/display.h"

typedef struct {
    const envelope_t *envelope; // step by step; NULL if the show is too large to have one
    cell_grid_t hottest;
    cell_grid_t hottest_at_ramp_change; // on any step after which the ramp changes
    cell_grid_t color_sums;             // the highest display_color_sum
    cell_grid_t heated;                 // from fire_mark_heated
    bool cold_at_ramp_changes;          // every sum is 0 on such a step, and on the one after it

    // The highest sum at which a cell still looks unlit, in every scene. Up to there it is "dark".
    cell_grid_t dark;
} heat_bounds_t;

const heat_bounds_t *bounds_build(arena_t *arena, const fire_t *fire, const trace_t *trace);

// Whether the cell is ever seen to be lit.
static inline bool bounds_shows(const heat_bounds_t *bounds, const fire_t *fire, uint32_t x, uint32_t y) {
    return !fire->masked[y][x] &&
           display_light_sum(fire, (const uint8_t *)bounds->hottest, x, y) > bounds->dark[y][x];
}
