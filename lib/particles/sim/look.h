// How particles and glows appear: their pictures, and their size, colour and turn over a life.
#pragma once

#include "particles/sim/batch.h"
#include "particles/texture/texture.h"

// One variant or atlas cell, with its blend. The rasteriser gets a texture for each.
typedef struct {
    const char *name;
    const image_t *image;
    texel_rect_t cell;
    blend_t blend;
} picture_t;

typedef struct look {
    const look_settings_t *settings;
    const texture_t *texture;
    uint32_t first_picture, picture_count;
} look_t;

double curve_number(number_curve_t curve, double at);
color_t curve_color(color_curve_t curve, double at);

// Degrees a second.
double look_spin(const look_settings_t *look, uint64_t key);

// Sets size, angle, colour and picture from look, key, age, life and fade.
void look_apply(batch_t *batch);

static inline color_t color_faded(color_t color, blend_t blend, double fade) {
    const double light = blend_ignores_alpha(blend) ? fade : 1;
    return (color_t){color.r * light, color.g * light, color.b * light, color.a * fade};
}

static inline solid_color_t color_narrowed(color_t color) {
    return (solid_color_t){(float)color.r, (float)color.g, (float)color.b, (float)color.a};
}
