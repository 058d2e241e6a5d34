// Bloom: a frame's brightest light, spread over several widths at once. It is worked out on cells of a few
// pixels, by halving them again and again and adding the levels back up.
#pragma once

#include "raster/sprite/quad.h"

enum { BLOOM_CELL = 4 }; // pixels a side

// Red, green and blue in the kernels' units of light, and a spare.
typedef float bloom_cell_t __attribute__((vector_size(16)));

typedef struct {
    uint32_t width, height;
    bloom_cell_t *cells;
} bloom_level_t;

enum { BLOOM_MAX_LEVELS = 13, KEPT_TILE_BYTES = TILE_PIXELS * 4 * sizeof(uint16_t) };

// A frame between the drawing of its tiles and their developing.
typedef struct {
    uint32_t columns; // of tiles
    uint8_t *tiles;   // as the kernel keeps them
    uint32_t level_count;
    bloom_level_t levels[BLOOM_MAX_LEVELS]; // the kernel fills the first, and reads it back when it is spread
    bloom_cell_t *spare;                    // for one row
} bloom_t;

bloom_t *bloom_create(arena_t *arena, uint32_t width, uint32_t height);

// What bloom_create takes.
size_t bloom_bytes(uint32_t width, uint32_t height);

void bloom_spread(const bloom_t *bloom, film_t film);

// The edge cells repeat outside the level.
static inline bloom_cell_t *bloom_row(const bloom_level_t *level, int32_t row) {
    return level->cells + (size_t)CLAMP(row, 0, (int32_t)level->height - 1) * level->width;
}
