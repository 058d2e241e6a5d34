// Square grids of numbers that wrap at their edges: what textures and surface patterns are sculpted from.
#pragma once

#include "base/arena.h"

#include <stdint.h>

enum { RELIEF_MAX_SIDE = 512 };

typedef struct {
    uint32_t side; // a power of two
    float *values;
} relief_t;

// All zero.
relief_t relief_create(arena_t *arena, uint32_t side);

typedef struct {
    uint32_t first, last; // the cells a side of the coarsest and the finest octave; powers of two
    float gain;           // each octave's strength against the one before
    float creases;        // 0 rolls smoothly; 1 has round lumps with sharp creases between them
} noise_desc_t;

// Fractal noise with a mean near 0. The first octave spans about -1 to 1.
relief_t relief_noise(arena_t *arena, uint32_t side, noise_desc_t desc, uint64_t seed);

// The mean of the square that reaches `reach` values each way.
relief_t relief_blur(arena_t *arena, relief_t source, uint32_t reach);

static inline float *relief_at(relief_t relief, int32_t x, int32_t y) {
    const uint32_t mask = relief.side - 1;
    return relief.values + (((uint32_t)y & mask) * relief.side + ((uint32_t)x & mask));
}

static inline float mix(float from, float to, float share) {
    return from + (to - from) * share;
}

static inline float saturate(float value) {
    const float floored = value > 0 ? value : 0;
    return floored < 1 ? floored : 1;
}

static inline uint32_t unit_byte(float value) {
    return (uint32_t)(int32_t)(saturate(value) * 255 + 0.5F);
}

// Eases from 0 at `from` to 1 at `to`, which may be the lower.
static inline float ease(float from, float to, float value) {
    const float share = saturate((value - from) * (1 / (to - from)));
    return share * share * (3 - 2 * share);
}

// Interpolates between values, which lie at whole coordinates. Neither may be below -RELIEF_MAX_SIDE.
static inline float relief_sample(relief_t relief, float x, float y) {
    const int32_t left = (int32_t)(x + RELIEF_MAX_SIDE) - RELIEF_MAX_SIDE;
    const int32_t top = (int32_t)(y + RELIEF_MAX_SIDE) - RELIEF_MAX_SIDE;
    const float across = x - (float)left;
    return mix(mix(*relief_at(relief, left, top), *relief_at(relief, left + 1, top), across),
               mix(*relief_at(relief, left, top + 1), *relief_at(relief, left + 1, top + 1), across),
               y - (float)top);
}
