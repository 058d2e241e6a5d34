// Sets of the cells of a row: a run of columns, or a bit for each column.
#pragma once

#include "c64/model/stencil.h"

// The columns from `first` up to but not including `end`.
typedef struct {
    uint8_t first, end;
} columns_t;

static inline bool columns_equal(columns_t a, columns_t b) {
    return a.first == b.first && a.end == b.end;
}

static inline uint64_t columns_bits(columns_t columns) {
    return ((uint64_t)1 << columns.end) - ((uint64_t)1 << columns.first);
}

// From the first of the cells to the last. There must be one.
static inline columns_t columns_around(uint64_t cells) {
    return (columns_t){(uint8_t)__builtin_ctzll(cells), (uint8_t)(64 - __builtin_clzll(cells))};
}

// The leftmost run of neighbouring cells.
static inline uint64_t cells_first_run(uint64_t cells) {
    return cells & ~(cells + (cells & -cells));
}

// Packs a row of 0s and 1s.
static inline uint64_t cells_to_bits(const uint8_t cells[GRID_COLUMNS]) {
    uint64_t bits = 0;
    for (size_t x = 0; x < SCREEN_COLUMNS; x += 8) {
        // The multiplication gathers the low bit of each byte into the top one.
        uint64_t bytes = 0;
        for (size_t i = 0; i < 8; i++)
            bytes |= (uint64_t)cells[x + i] << 8 * i;
        bits |= bytes * 0x0102040810204080U >> 56 << x;
    }
    return bits;
}
