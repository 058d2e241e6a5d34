// Finds which of a list of things lie in a tile, 64 at a time, without looking at the others.
#pragma once

#include "base/arena.h"
#include "raster/solid/solid.h"

// Pixels from left and top up to, but not including, right and bottom.
typedef struct {
    int32_t left, top, right, bottom;
} pixel_rect_t;

// Each row and each column of tiles has a bit for each thing that reaches into it.
typedef struct {
    size_t words;
    uint64_t *rows, *columns;
} tile_sieve_t;

tile_sieve_t sieve_create(arena_t *arena, const camera_view_t *view, size_t count);

// The rectangle lies in the view, and is not empty.
void sieve_add(const tile_sieve_t *sieve, size_t index, pixel_rect_t rect);

// Bit i is for thing 64 * word + i.
static inline uint64_t sieve_word(const tile_sieve_t *sieve, pixel_rect_t tile, size_t word) {
    return sieve->rows[(size_t)tile.top / SOLID_TILE_HEIGHT * sieve->words + word] &
           sieve->columns[(size_t)tile.left / SOLID_TILE_WIDTH * sieve->words + word];
}
