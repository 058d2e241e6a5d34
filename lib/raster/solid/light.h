// Lights the surfaces of solids: the sun, the sky and point lights.
#pragma once

#include "raster/solid/frame.h"

// The share of a light that is left at a distance, given squared and in its radii, over `divisor`: one
// division serves both.
static inline float light_falloff_over(float squared, float divisor) {
    const float window = MAX(1 - squared, 0);
    return window * window / ((1 + 8 * squared) * divisor);
}

static inline float light_falloff(float squared) {
    return light_falloff_over(squared, 1);
}

// Places on a surface, in view space, with their unit normals and the light on them.
typedef struct {
    _Alignas(32) float x[SOLID_TILE_WIDTH], y[SOLID_TILE_WIDTH], z[SOLID_TILE_WIDTH];
    float normal_x[SOLID_TILE_WIDTH], normal_y[SOLID_TILE_WIDTH], normal_z[SOLID_TILE_WIDTH];
    float r[SOLID_TILE_WIDTH], g[SOLID_TILE_WIDTH], b[SOLID_TILE_WIDTH];
} lit_points_t;

// Sets r, g and b of the first `runs` runs of points, which are seen in `tile`, to what `color` reflects.
void light_points(const solid_frame_t *frame, rgba_t color, pixel_rect_t tile, uint32_t runs,
                  lit_points_t *points);
