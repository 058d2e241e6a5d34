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

// Gives trilinear samples, from 0 to 1, at the first `runs` runs of places.
void pattern_sample(const solid_patterns_t *patterns, uint32_t pattern, const pattern_places_t *places,
                    uint32_t runs, float *restrict samples);

// Evenly spaced places, which cost much less.
typedef struct {
    double u, v, step_u, step_v;
    float footprint;
} pattern_line_t;

// Gives samples from 0 to PATTERN_WHITE.
void pattern_sample_line(const solid_patterns_t *patterns, uint32_t pattern, pattern_line_t line,
                         size_t count, uint16_t *restrict samples);
