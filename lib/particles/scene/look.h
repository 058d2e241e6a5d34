// A look is how a particle type or a glow appears: its settings, with its texture loaded and cut into cells.
#pragma once

#include "graphics/planes.h"
#include "graphics/texel_rect.h"
#include "particles/scene/settings.h"
#include "particles/texture/texture.h"

// One variant or atlas cell, with its blend. The rasteriser gets a texture for each.
typedef struct {
    const char *name;
    const image_t *image;
    texel_rect_t rect;
    blend_t blend;
    bool is_sheet; // of a material: number `sheet` of those that hold `planes`
    plane_set_t planes;
    uint32_t sheet;
} texture_cell_t;

typedef struct {
    const look_settings_t *settings;
    const texture_t *texture;        // for its shape; the pixels are in the cells
    uint32_t first_cell, cell_count; // in the scene's cells
    uint16_t material;               // 1 + its index in the scene's materials, or 0 for a plain look
} look_t;

// Replaces the settings of a look that has its texture by a copy in the one form that later code handles:
// a random size is a fixed one times a random scale, `aspect` is a number, and `color` is mixed channel by
// channel.
void look_resolve(arena_t *arena, look_t *look, place_t place, diag_t *diag);

// For a glow that lasts a whole loop: rounds its churn and its looping animation to whole cycles.
void look_fit_loop(arena_t *arena, look_t *look, double duration);

// A sprite picks from, or plays, the steps of its look: the listed `cells`, or else all that there are.
static inline uint32_t look_steps(const look_settings_t *look, uint32_t cell_count) {
    return look->cells.count ? (uint32_t)look->cells.count : cell_count;
}

static inline uint32_t look_cell(const look_settings_t *look, uint32_t step) {
    return look->cells.count ? look->cells.items[step] : step;
}

// Multiplies a colour's opacity by `fade`, in the way that its blend needs.
static inline color_t color_faded(color_t color, blend_t blend, double fade) {
    const double light = blend_ignores_alpha(blend) ? fade : 1;
    return (color_t){color.r * light, color.g * light, color.b * light, color.a * fade};
}

// The colour at `share` of the way through a look's `tint`, which must have one, as a factor.
color_t look_tint(const look_settings_t *look, double share);

// Its `color` and `alpha` at a point of its life, with the mean of its tints.
color_t look_mean_color(const look_settings_t *look, double at);

static inline rgba_t color_to_rgba(color_t color) {
    return (rgba_t){(float)color.r, (float)color.g, (float)color.b, (float)color.a};
}
