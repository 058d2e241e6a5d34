// A sloped cell runs from the sum of the cell above, at its top, to its own at its bottom. Its screen code is
// looked up by its own sum, in a page for the level of the sum above.
#pragma once

#include "c64/model/ramp.h"
#include "c64/model/stencil.h"

// With no sloped cells, it is all 0.
typedef struct {
    cell_grid_t cells; // 255 for a cell that is sloped

    // Level 0 has the sums that look unlit in every scene. A cell's code does not tell those apart.
    uint32_t level_count;
    uint8_t levels[RAMP_SUMS];
    uint8_t middles[RAMP_SUMS]; // the middle of each sum's level; for level 0, its highest sum

    // Whether each background has one foreground in every ramp. A cell can then take the colours that suit
    // its middle. Otherwise it has the foreground of its own sum.
    bool colors_by_code;
} slopes_t;

// The sum whose foreground, and bit 7 of whose screen code, a sloped cell has. It rises with both sums.
static inline uint8_t slopes_color_sum(const slopes_t *slopes, uint8_t above, uint8_t own) {
    return slopes->colors_by_code ? (uint8_t)((slopes->middles[above] + MAX(own, slopes->middles[0]) + 1) / 2)
                                  : own;
}
