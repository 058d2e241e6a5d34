// Square grids of numbers that wrap at their edges: the built-in textures and the patterns on solids are made
// from them.
#pragma once

#include "base/arena.h"
#include "graphics/shader_math.h"

#include <stdint.h>

enum { HEIGHTMAP_MAX_SIDE = 512 };

typedef struct {
    uint32_t side; // a power of two
    float *values;
} heightmap_t;

// All zero.
heightmap_t heightmap_create(arena_t *arena, uint32_t side);

typedef struct {
    uint32_t first, last; // the cells a side of the coarsest and the finest octave; powers of two
    float gain;           // each octave's strength against the one before
    float creases;        // 0 rolls smoothly; 1 has round lumps with sharp creases between them
} noise_desc_t;

// Fractal noise with a mean near 0. The first octave spans about -1 to 1.
heightmap_t heightmap_noise(arena_t *arena, uint32_t side, noise_desc_t desc, uint64_t seed);

// The mean of the square that reaches `reach` values each way.
heightmap_t heightmap_blur(arena_t *arena, heightmap_t source, uint32_t reach);

static inline float *heightmap_at(heightmap_t map, int32_t x, int32_t y) {
    const uint32_t mask = map.side - 1;
    return map.values + (((uint32_t)y & mask) * map.side + ((uint32_t)x & mask));
}

// Copies a row, starting from `x` and wrapping round.
void heightmap_read_row(heightmap_t map, int32_t x, int32_t y, float *row);

// Interpolates between values, which lie at whole coordinates. Neither may be below -HEIGHTMAP_MAX_SIDE.
static inline float heightmap_sample(heightmap_t map, float x, float y) {
    const int32_t left = (int32_t)(x + HEIGHTMAP_MAX_SIDE) - HEIGHTMAP_MAX_SIDE;
    const int32_t top = (int32_t)(y + HEIGHTMAP_MAX_SIDE) - HEIGHTMAP_MAX_SIDE;
    const float across = x - (float)left;
    return mix(mix(*heightmap_at(map, left, top), *heightmap_at(map, left + 1, top), across),
               mix(*heightmap_at(map, left, top + 1), *heightmap_at(map, left + 1, top + 1), across),
               y - (float)top);
}
