// Where a mip level is clear. A puff fills only two thirds of its disc, and a ring far less, so a kernel
// looks here before it samples a block.
#pragma once

#include "image/image.h"

// A map has a cell for each square of 2^GAP_SHIFT texels a side.
enum { GAP_SHIFT = 1 };

static inline uint32_t gaps_along(uint32_t texels) {
    return DIVIDE_UP(texels, 1U << GAP_SHIFT);
}

// `texels` repeats the last column and row of the level's `width` by `height`. `shown` has the bits of a
// texel that count, and all past `radius` are clear, where 1 is half a side.
typedef struct {
    const image_t *texels;
    uint32_t width, height, shown;
    float radius;
} gaps_desc_t;

// For each cell, row by row, the side in cells of the largest clear square that has it at its top left, up to
// 255. NULL if the disc has too few gaps to be worth looking for.
const uint8_t *gaps_map(arena_t *arena, arena_t *scratch, const gaps_desc_t *desc);
