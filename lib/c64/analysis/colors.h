// When the cells of a fire change colour, for the planner to choose how each one's colour RAM is kept up.
#pragma once

#include "c64/analysis/bounds.h"

// The screen is cut into strips, which can be recoloured from their screen codes after the kernel.
enum { STRIP_CELLS = 4, STRIP_COUNT = SCREEN_CELLS / STRIP_CELLS };

typedef struct {
    // Over every scene, the lowest sum:
    uint32_t first_colored_sum; // that has another colour than the sum 0
    uint32_t first_flipped_sum; // at which bit 7 of the screen code changes
    uint32_t first_untold_sum;  // whose colour that bit does not tell

    uint32_t steps;                                // that the counts are taken over
    uint32_t changes[SCREEN_ROWS][SCREEN_COLUMNS]; // of bit 7

    // The steps of the period on which each strip has to be recoloured, and how many they are. That is 0
    // for a strip that cannot be.
    bool (*due)[STRIP_COUNT];
    uint32_t times_due[STRIP_COUNT];
} colors_t;

// Without `counted`, it finds only the sums.
const colors_t *colors_study(arena_t *arena, const trace_t *trace, const heat_bounds_t *proof, bool counted);

// Fills in the colour of each screen code. Returns the lowest sum that this is wrong for, or RAMP_SUMS.
uint32_t colors_by_code(const ramp_t *ramp, uint8_t colors[RAMP_SUMS]);

static inline uint32_t strip_of(const fire_t *fire, uint32_t x, uint32_t y) {
    return fire_place(fire, x, y) / STRIP_CELLS;
}
