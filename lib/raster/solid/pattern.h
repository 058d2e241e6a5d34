// Stores the repeating grey patterns on solids with mip levels, and samples them.
#pragma once

#include "raster/solid/solid.h"
#include "raster/solid/surface.h"

enum { PATTERN_WHITE = 255 << 8 };

// Work is done on runs of this many values, which suits any vector.
enum { SOLID_RUN = 8 };

// In texels of the finest level.
typedef struct {
    float u[SOLID_TILE_WIDTH], v[SOLID_TILE_WIDTH];
    float footprint[SOLID_TILE_WIDTH]; // how many of them a pixel spans
} pattern_places_t;

// Gives trilinear samples, from 0 to 1, at the first `runs` runs of places; also of PATTERN_VEINS, unless
// `veins` is NULL.
void pattern_sample(const solid_patterns_t *patterns, uint32_t pattern, const pattern_places_t *places,
                    uint32_t runs, float *restrict samples, float *restrict veins);

// Evenly spaced places, which cost much less.
typedef struct {
    double u, v, step_u, step_v;
    float footprint;
} pattern_line_t;

enum { LINE_SAMPLES = SOLID_TILE_WIDTH / 2 + 1, MAX_LINES = 8 };

// One line's after another, from 0 to PATTERN_WHITE. The end is room for whole vectors.
enum { MAX_PATTERN_SAMPLES = MAX_LINES * LINE_SAMPLES + 24 };

void pattern_sample_lines(const solid_patterns_t *patterns, uint32_t pattern, const pattern_line_t *lines,
                          size_t count, uint16_t samples[restrict MAX_PATTERN_SAMPLES]);
