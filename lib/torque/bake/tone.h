// A tone is a look in the engine's terms: texels and colour keys in linear light. Its keys run from black to
// white, and its tint is in its texels, since seven bits of linear light cannot hold a dark colour.
#pragma once

#include "particles/scene/scene.h"
#include "torque/bake/keys.h"

// How the engine draws a pool. With L for the light of a sprite, c for its cover and D for what lies behind:
typedef enum {
    STYLE_SUBTRACTIVE,   // D(1-L)
    STYLE_TWO_PASS,      // every cover in the base colour, and then every light
    STYLE_PREMULTIPLIED, // L + D(1-c)
    STYLE_ADDITIVE,      // L + D
} draw_style_t;

enum { TONE_KNOTS = 8, TONE_LEVELS = 256 };

// The light that a texel adds, and the share of what lies behind that it hides.
typedef struct {
    float light[3], cover;
} light_texel_t;

typedef struct {
    const look_t *look;
    const particle_settings_t *kind; // NULL for a glow
    const pool_t *pool;
    draw_style_t style;

    // Overlapping sprites add up differently in linear light. These make up for it; see exposure.h.
    double gain[TONE_KNOTS][3]; // over the life, at the places that tone_knot gives
    double contrast;            // the power of a texel's strength; 1 is right for a sprite on its own
    double pallor;              // multiplies the weaker channels of a ramp's texels

    // The rest follows from those.
    double peak[3], peak_alpha;   // the colour and alpha that the texels are made for
    double typical[3], strongest; // of its texels
    double darkness;              // 1 for black smoke, and 0 from middle grey up
    double scale[3];              // the gain that is moved from the keys to the texels
    float shaped[TONE_LEVELS + 1], covers[TONE_LEVELS + 1], lights[3][TONE_LEVELS + 1];
} tone_t;

// Fills in a tone whose look, kind, pool and style are set.
void tone_start(tone_t *tone, const scene_t *scene);

// Call it after changing gain or contrast.
void tone_update(tone_t *tone);

// Where a share of the life lies among the knots, from 0 to TONE_KNOTS - 1. Most changes come early.
double tone_knot(double at);

// A texel as the preview blends it. Outside the cell it is clear.
static inline light_texel_t texel_read(const texture_cell_t *cell, int32_t x, int32_t y) {
    if ((uint32_t)x >= cell->rect.width || (uint32_t)y >= cell->rect.height)
        return (light_texel_t){0};
    const uint8_t *rgba = image_pixel(cell->image, cell->rect.x + x, cell->rect.y + y);
    const float alpha = rgba[3] * (1.0F / 255), unit = (blend_ignores_alpha(cell->blend) ? 1 : alpha) / 255;
    return (light_texel_t){{rgba[0] * unit, rgba[1] * unit, rgba[2] * unit},
                           blend_covers(cell->blend) ? alpha : 0};
}

// From 0 to 1: how far a texel of the preview is into the body of the sprite.
float tone_strength(const tone_t *tone, light_texel_t texel);

// A texel of the preview as the engine needs it.
light_texel_t tone_texel(const tone_t *tone, light_texel_t texel);

// The value of a wrapper's fade that looks like this one of the preview's.
double tone_fade(const tone_t *tone, double fade);

// Fills `samples`, which has room for KEY_STEPS + 1, with the look's colour and size. Returns how many.
size_t tone_sample(const tone_t *tone, particle_key_t *samples);

static inline bool style_multiplies_alpha(draw_style_t style) {
    return style == STYLE_ADDITIVE || style == STYLE_TWO_PASS;
}

// The channel whose gain this one takes.
size_t tone_gain_channel(const tone_t *tone, size_t channel);
