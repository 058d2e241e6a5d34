// A sprite's shading in the form that the kernels read.
#pragma once

#include "raster/sprite/kernel.h"

// The `planes` of a level that stands in a shaded_level_t.
enum { SHADED_PLANES = 0 };

// A 16-bit value in both halves of a word, which a kernel spreads over its lanes with a mere load.
typedef int32_t lane_pair_t;

// In shares. The sum of the first five is how much of the colour a pixel takes.
typedef struct {
    lane_pair_t level, x, y, slope, thin; // times 1, the normal's x and y, their squares, and 1 - the cover
    lane_pair_t color[3];
} quad_lamp_t;

// What changes with a sprite's age, and so along a strip.
typedef struct {
    lane_pair_t cooling, heat, cut;
} quad_ageing_t;

// A shaded quad's level points at one of these. Its colours are shares of the quad's tint.
typedef struct {
    mip_level_t level;                    // the shape that all its sheets share, and how far they reach
    const uint8_t *sheets[2][MAX_SHEETS]; // NULL where the first cell's serves alone
    bool prefetches;                      // as the many cells of an animation do not all fit in the cache
    const heat_ramp_t *ramp;
    plane_set_t planes;  // without noise while nothing is eroded
    bool cools_to_black; // so that the ramp does nothing to a pixel with no heat
    uint8_t lamp_count;
    lane_pair_t mix, color[3], glow[3];
    lane_pair_t boost; // a whole number, by which the part of the ramp that it reaches can be multiplied
    quad_ageing_t ageing, first_ageing; // the latter only of a strip, at its first joint
    // What is kept, as a light: half the noise, less `cut`, times the share `slope`, up to `edge`, times
    // `sharpness`. Halving leaves room for a cut that is below 0.
    lane_pair_t slope, edge, sharpness;
    quad_lamp_t lamps[SHADING_LAMPS];
} shaded_level_t;

// As the kernel's make_quads, for a frame in which sprites may have materials. The quads last as long as
// what it puts in the arena.
void make_shaded_quads(const raster_kernel_t *kernel, const sprite_run_t *run, uint32_t band,
                       sprite_quad_t *quads, bin_span_t *tiles, arena_t *arena);
