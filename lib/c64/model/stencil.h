// The rule that makes heat rise. On each step a cell adds up four heats of the step before, which the
// stencil names, then subtracts its cooling and divides by four. The model, the analyses and the generated
// code all take the rule from here.
#pragma once

#include "base/macros.h"
#include "c64/model/vic.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    STENCIL_TAPS = 4,
    STENCIL_REACH = 1, // no tap is further to the side than this
    STENCIL_LEANS = 2, // on a given step, the wave leans a row by 0 or 1

    // Rows are padded with cold cells to a length that the compiler can vectorise.
    GRID_COLUMNS = 48,
    HEAT_ROW_BYTES = STENCIL_REACH + GRID_COLUMNS + STENCIL_REACH,
};

// A value for each cell: cell x, y is at [y][x].
typedef uint8_t cell_grid_t[SCREEN_ROWS][GRID_COLUMNS];

// Heats, with a cold cell beyond each end of a row: cell x, y is at [y][1 + x]. The source is the row
// below the area.
typedef uint8_t heat_grid_t[SCREEN_ROWS + 1][HEAT_ROW_BYTES];

// A pointer from which the other rows can be reached too.
static inline uint8_t *heat_cell(heat_grid_t grid, uint32_t x, uint32_t y) {
    return (uint8_t *)grid + (size_t)y * HEAT_ROW_BYTES + 1 + x;
}

// One of the heats that a cell reads, as an offset from that cell.
typedef struct {
    int32_t dx;
    uint32_t dy;
    bool leans; // the lean of the reading cell's row is added to dx
} stencil_tap_t;

typedef struct {
    stencil_tap_t taps[STENCIL_TAPS];
} stencil_t;

// The cell itself and the three below it.
static const stencil_t stencil_straight = {{{0, 0, false}, {-1, 1, false}, {0, 1, false}, {1, 1, false}}};

// The cell itself, the one below it twice, and the one to the left (lean 0) or right (lean 1) of that.
static const stencil_t stencil_wave = {{{0, 0, false}, {-1, 1, true}, {0, 1, false}, {0, 1, true}}};

// How many times a sum counts the heat at an offset.
static inline uint32_t stencil_weight(const stencil_t *stencil, uint8_t lean, int32_t dx, uint32_t dy) {
    uint32_t weight = 0;
    for (const stencil_tap_t *tap = stencil->taps; tap < stencil->taps + STENCIL_TAPS; tap++)
        weight += tap->dy == dy && tap->dx + tap->leans * lean == dx;
    return weight;
}

// The heat that a sum leaves in a cell.
static inline uint8_t stencil_cool(uint8_t sum, uint8_t cooling) {
    // Keeping this in a byte lets the compiler work on 16 cells at once.
    const uint8_t left = (uint8_t)(MAX(sum, cooling) - cooling);
    return left / STENCIL_TAPS;
}

// The highest sum that leaves no more than `heat`. It wraps above 255.
static inline uint8_t stencil_max_sum(uint8_t heat, uint8_t cooling) {
    return (uint8_t)(STENCIL_TAPS * heat + STENCIL_TAPS - 1 + cooling);
}

// The taps for one lean, as distances in a heat_grid_t.
typedef struct {
    ptrdiff_t taps[STENCIL_TAPS];
} stencil_offsets_t;

static inline stencil_offsets_t stencil_offsets(const stencil_t *stencil, uint8_t lean) {
    stencil_offsets_t offsets;
    for (uint32_t i = 0; i < STENCIL_TAPS; i++) {
        const stencil_tap_t tap = stencil->taps[i];
        offsets.taps[i] = (ptrdiff_t)tap.dy * HEAT_ROW_BYTES + (tap.dx + tap.leans * lean);
    }
    return offsets;
}

// `heat` is from heat_cell.
static inline uint8_t stencil_sum(stencil_offsets_t offsets, const uint8_t *heat) {
    return (uint8_t)(heat[offsets.taps[0]] + heat[offsets.taps[1]] + heat[offsets.taps[2]] +
                     heat[offsets.taps[3]]);
}
