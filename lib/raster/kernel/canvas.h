// A tile's running sums, and how a sprite's pixels are blended into them. Sprites come near to far: each
// adds its light, dimmed by the share of the view that is still clear, and then lessens that share. So light
// only grows, saturating it is the same as clamping once at the end, and hidden blocks can be skipped.
#pragma once

#include "raster/kernel/fetch.h"

// A value for each pixel of a tile, block by block.
typedef union {
    lanes_t vectors[TILE_PIXELS / LANES];
    uint16_t pixels[TILE_PIXELS];
} plane_t;

typedef union {
    floats_t vectors[TILE_BLOCKS / FLOAT_LANES];
    float blocks[TILE_BLOCKS];
} per_block_t;

enum { SOFT_MOST_DITHER = 15 };

// A soft layer weighs each sprite by `visible`, which follows the layer's `clear` with a lag in depth.
// Sprites at one depth then get one weight, whichever comes first.
typedef struct {
    plane_t visible, weight, light[3];
    per_block_t lag;            // how much of the gap between the two is left since the block was last drawn
    int16_t gains[TILE_BLOCKS]; // halved, with the sums, whenever a block's weight is about to overflow
    // Added to the gain, and changed for each sprite, so that the roundings of a crowd of like ones cancel.
    int16_t dither;
} soft_sums_t;

typedef struct {
    plane_t light[3];
    plane_t clear[3]; // the first stands for all until a sprite subtracts
    bool tinted;
    uint64_t live; // the blocks that can still change

    plane_t layer_clear; // within a two-pass or soft layer
    uint64_t touched;    // by that layer
    soft_sums_t soft;

    bool has_depth;
    per_block_t nearest, farthest;
    union {
        floats_t vectors[TILE_PIXELS / FLOAT_LANES];
        float pixels[TILE_PIXELS];
    } depth;
} canvas_t;

typedef enum {
    INK_PLAIN,  // sorted, on a canvas that is not tinted
    INK_TINTED, // sorted
    INK_SUBTRACT,
    INK_TWO_PASS,
    INK_SOFT,
} ink_t;

// A sprite's part in one vector of pixels.
typedef struct {
    texels_t texels;
    lanes_t tint[4];
    lanes_t share; // what its edges and the solids leave of it, if `partial`
    bool partial, covers;
    uint32_t doublings;
} fragment_t;

INLINE lanes_t shown(const fragment_t *fragment, lanes_t value) {
    return fragment->partial ? scale(value, fragment->share) : value;
}

INLINE lanes_t doubled(lanes_t light, uint32_t doublings) {
    for (; __builtin_expect(doublings > 0, 0); doublings--)
        light = add_saturated(light, light);
    return light;
}

INLINE void add_light(canvas_t *canvas, size_t at, const fragment_t *fragment, int channel, lanes_t clear) {
    const lanes_t light = scale(scale(fragment->texels.light[channel], clear), fragment->tint[channel]);
    lanes_t *sum = &canvas->light[channel].vectors[at];
    *sum = add_saturated(*sum, doubled(light, fragment->doublings));
}

INLINE lanes_t cover_of(const fragment_t *fragment) {
    return scale(fragment->texels.cover, fragment->tint[3]);
}

INLINE void blend_plain(canvas_t *canvas, size_t at, const fragment_t *fragment) {
    const lanes_t clear = canvas->clear[0].vectors[at], seen = shown(fragment, clear);
    add_light(canvas, at, fragment, 0, seen);
    add_light(canvas, at, fragment, 1, seen);
    add_light(canvas, at, fragment, 2, seen);
    if (fragment->covers)
        canvas->clear[0].vectors[at] = clear - scale(seen, cover_of(fragment));
}

INLINE void blend_tinted(canvas_t *canvas, size_t at, const fragment_t *fragment, bool subtracts) {
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++) {
        lanes_t *clear = &canvas->clear[channel].vectors[at];
        const lanes_t seen = shown(fragment, *clear), texel = fragment->texels.light[channel];
        if (subtracts) {
            *clear -= scale(seen, scale(texel + (texel >> 8), fragment->tint[channel]));
            continue;
        }
        add_light(canvas, at, fragment, channel, seen);
        if (fragment->covers)
            *clear -= scale(seen, cover_of(fragment));
    }
}

INLINE lanes_t clear_for(const canvas_t *canvas, size_t at, int channel) {
    return canvas->clear[canvas->tinted ? channel : 0].vectors[at];
}

// Both passes at once: the base colour is laid under the light when the layer ends.
INLINE void blend_two_pass(canvas_t *canvas, size_t at, const fragment_t *fragment) {
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++)
        add_light(canvas, at, fragment, channel, shown(fragment, clear_for(canvas, at, channel)));
    lanes_t *clear = &canvas->layer_clear.vectors[at];
    if (fragment->covers)
        *clear -= scale(shown(fragment, *clear), cover_of(fragment));
}

// Returns the new weights. Only a sprite that `glows` has light beyond its cover.
INLINE lanes_t blend_soft(canvas_t *canvas, size_t at, const fragment_t *fragment, lanes_t lag, lanes_t gain,
                          bool glows) {
    soft_sums_t *soft = &canvas->soft;
    const lanes_t clear = canvas->layer_clear.vectors[at];
    const lanes_t visible = clear + scale_down(soft->visible.vectors[at] - clear, lag);
    const lanes_t seen = shown(fragment, visible), weight = scale(seen, gain);
    const lanes_t cover = fragment->covers ? cover_of(fragment) : splat(0);
    soft->visible.vectors[at] = visible;
    canvas->layer_clear.vectors[at] = clear - scale(shown(fragment, clear), cover);
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++) {
        lanes_t matte = scale(fragment->texels.light[channel], fragment->tint[channel]);
        if (glows) {
            // Both are in the units of the light before it is doubled.
            const lanes_t most = (cover - (cover >> 8)) >> (int)fragment->doublings;
            const lanes_t glow =
                scale(sub_saturated(matte, most), scale(seen, clear_for(canvas, at, channel)));
            lanes_t *sum = &canvas->light[channel].vectors[at];
            *sum = add_saturated(*sum, doubled(glow, fragment->doublings));
            matte = doubled(lesser(matte, most), fragment->doublings);
        }
        lanes_t *sum = &soft->light[channel].vectors[at];
        *sum = add_saturated(*sum, scale(matte, weight));
    }
    return soft->weight.vectors[at] = add_saturated(soft->weight.vectors[at], scale(cover, weight));
}

static void halve_soft_sums(soft_sums_t *soft, size_t block) {
    soft->gains[block] = (int16_t)((soft->gains[block] + 1) / 2);
    for (size_t i = block * BLOCK_PIXELS; i < (block + 1) * BLOCK_PIXELS; i++) {
        soft->weight.pixels[i] /= 2;
        for (int channel = 0; channel < 3; channel++)
            soft->light[channel].pixels[i] /= 2;
    }
}
