// What can be proved about the sums that a fire's cells will ever have: from a trace that holds every
// step, or else from bounds that hold whatever the host writes and whenever it cues.
#pragma once

#include "c64/analysis/trace.h"

typedef struct {
    uint8_t hottest[SCREEN_ROWS][BURN_COLUMNS];
    uint8_t carried[SCREEN_ROWS][BURN_COLUMNS]; // the hottest on the step before the ramp changes
    bool changes_cold; // every sum is 0 on each step that changes the ramp, and on the one before

    // A cell whose sum is no higher looks as it did before the fire was lit, in every scene.
    uint8_t dark[SCREEN_ROWS][BURN_COLUMNS];
} heat_bounds_t;

const heat_bounds_t *bounds_build(arena_t *arena, const fire_t *fire, const trace_t *trace);

static inline bool bounds_shows(const heat_bounds_t *proof, const fire_t *fire, uint32_t x, uint32_t y) {
    return !fire->masked[y][x] && proof->hottest[y][x] > proof->dark[y][x];
}

// Whether two ramps give the same screen codes, colours and backgrounds.
bool ramps_equal(const ramp_t *a, const ramp_t *b);

// Whether the show has more than one.
bool ramps_vary(const fire_t *fire);
