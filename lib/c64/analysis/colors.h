// Finds when the cells of a fire change colour, so that the planner can choose the cheapest way to keep
// each one's colour RAM right.
#pragma once

#include "c64/analysis/bounds.h"

// A strip is a few cells side by side. Instead of each writing its colour on every step, they can be
// recoloured together from their screen codes, on just the steps where one changes.
enum { STRIP_CELLS = 4, STRIP_COUNT = SCREEN_CELLS / STRIP_CELLS };

typedef struct {
    // The lowest sum, in any scene's ramp, of each kind. RAMP_SUMS if there is none.
    uint32_t first_colored_sum;   // its colour differs from that of the sum 0
    uint32_t first_flipped_sum;   // bit 7 of its screen code differs from that of the sum 0
    uint32_t first_ambiguous_sum; // a lower sum has the same bit 7 but another colour

    uint32_t steps;                                // the number of steps that the counts below cover
    uint32_t changes[SCREEN_ROWS][SCREEN_COLUMNS]; // how often bit 7 of each cell's screen code changes

    // Whether a strip has to be recoloured on each step of the period, and on how many steps in all. A strip
    // that cannot be recoloured from its screen codes is never due.
    bool (*due)[STRIP_COUNT];
    uint32_t times_due[STRIP_COUNT];
} colors_t;

// Without `with_counts`, it finds only the three sums and `steps`.
const colors_t *colors_analyze(arena_t *arena, const trace_t *trace, const heat_bounds_t *bounds,
                               bool with_counts);

// Fills in a table of the colour that goes with each screen code. Two sums can share a code and differ in
// colour: returns the lowest sum for which the table is wrong, or RAMP_SUMS.
uint32_t colors_by_code(const ramp_t *ramp, uint8_t colors[RAMP_SUMS]);

static inline uint32_t strip_of(const fire_t *fire, uint32_t x, uint32_t y) {
    return fire_screen_offset(fire, x, y) / STRIP_CELLS;
}
