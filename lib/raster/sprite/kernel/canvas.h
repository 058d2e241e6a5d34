// A tile's running sums, and how a sprite's pixels are blended into them. Sprites come near to far: each
// adds its light, dimmed by the share of the view that is still clear, and then lessens that share. So light
// only grows, saturating it is the same as clamping once at the end, and hidden blocks can be skipped.
#pragma once

#include "raster/sprite/kernel/fetch.h"

// A value for each pixel of a tile, block by block.
typedef union {
    lanes_t vectors[TILE_PIXELS / LANES];
    uint16_t pixels[TILE_PIXELS];
} pixel_plane_t;

typedef union {
    floats_t vectors[TILE_BLOCKS / FLOAT_LANES];
    float blocks[TILE_BLOCKS];
} per_block_t;

// Where a canvas's samples lie, in units that make a block BLOCK_WIDTH by BLOCK_HEIGHT.
typedef struct {
    const per_block_t *columns, *rows; // of each block
    float scale;                       // units to a pixel
    float across, down;                // from sample to sample
    float radius;                      // no sample of a block is further than this from its centre
} sample_grid_t;

enum { SOFT_MAX_DITHER = 15, SOFT_FIRST_GAIN = SHARE_ONE - SOFT_MAX_DITHER };

// Red, green and blue, and then the weight.
enum { SOFT_WEIGHT = 3, SOFT_SUMS };

// A run of a soft layer's sprites is weighted by the layer's transmittance in front of it, and by what
// `visible` then had in excess of that. These are its sums for the excess, which only fades.
typedef struct {
    pixel_plane_t sums[SOFT_SUMS], glow[3];
    per_block_t shares; // what is left of the excess
} soft_carry_t;

// A soft layer's colour is a mean of its sprites, each weighted by `visible`. That falls towards the layer's
// transmittance only as the depth grows, so sprites at one depth get the same weight, whichever comes first.
typedef struct {
    pixel_plane_t visible, sums[SOFT_SUMS];
    per_block_t lag;            // what is left of the gap between the two since the block was drawn, of 2^16
    int16_t gains[TILE_BLOCKS]; // halved, with the sums, whenever a block's weight is about to overflow
    // Added to the gain, and changed for each sprite, so that the roundings of many similar sprites cancel.
    int16_t dither;
    soft_carry_t *carry; // NULL on a canvas that does not hold runs
    bool carries;        // the present quad adds to it
} soft_sums_t;

typedef struct {
    const sample_grid_t *grid;
    pixel_plane_t light[3];
    pixel_plane_t clear[3]; // transmittance; only the first is used until a sprite subtracts
    bool tinted;
    uint32_t headroom; // `light` is halved this many times, for a film
    uint64_t live;     // the blocks that can still change
    uint64_t changed;  // those drawn in since finished blocks were last looked for

    pixel_plane_t layer_clear; // the transmittance of the present two-pass or soft layer alone
    uint64_t touched;          // the blocks that this layer has drawn in
    soft_sums_t soft;

    bool has_depth;
    per_block_t nearest, farthest;
    float nearest_of_all;
    union {
        floats_t vectors[TILE_PIXELS / FLOAT_LANES];
        float pixels[TILE_PIXELS];
    } depth;
} canvas_t;

// How a kernel blends. A sorted layer is plain until a sprite subtracts. From then on it is tinted: each
// channel has its own transmittance.
typedef enum { BLEND_MODE_PLAIN, BLEND_MODE_TINTED, BLEND_MODE_TWO_PASS, BLEND_MODE_SOFT } blend_mode_t;

// What all of a quad's pixels share.
typedef struct {
    lanes_t tint[4];
    uint32_t doublings;
    int32_t gain; // the doublings less the canvas's headroom
    bool covers, glows, subtracts;
} uniforms_t;

// A quad's samples for one vector of pixels.
typedef struct {
    const uniforms_t *uniforms;
    texels_t texels;
    bool partial;
    lanes_t share; // what its edges and the solids leave of it, if `partial`
} fragment_t;

INLINE lanes_t shown(const fragment_t *fragment, lanes_t value) {
    return fragment->partial ? scale(value, fragment->share) : value;
}

INLINE lanes_t cover_of(const fragment_t *fragment) {
    return scale(fragment->texels.cover, fragment->uniforms->tint[3]);
}

INLINE lanes_t clear_for(const canvas_t *canvas, size_t at, int channel) {
    return canvas->clear[canvas->tinted ? channel : 0].vectors[at];
}

// `times` is above 0.
INLINE lanes_t halved(lanes_t light, uint32_t times) {
    return scale(light, splat((SHARE_ONE + 1) >> times));
}

INLINE void double_light(lanes_t light[3], int32_t doublings) {
    if (__builtin_expect(doublings != 0, 0)) {
        for (; doublings > 0; doublings--) {
#pragma GCC unroll 3
            for (int channel = 0; channel < 3; channel++)
                light[channel] = add_saturated(light[channel], light[channel]);
        }
        if (doublings < 0) {
            light[0] = halved(light[0], (uint32_t)-doublings);
            light[1] = halved(light[1], (uint32_t)-doublings);
            light[2] = halved(light[2], (uint32_t)-doublings);
        }
    }
}

INLINE void add_to(pixel_plane_t planes[3], size_t at, lanes_t light[3], int32_t doublings) {
    double_light(light, doublings);
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++)
        planes[channel].vectors[at] = add_saturated(planes[channel].vectors[at], light[channel]);
}

INLINE void find_light(lanes_t light[3], const fragment_t *fragment, const lanes_t seen[3]) {
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++)
        light[channel] =
            scale(scale(fragment->texels.light[channel], seen[channel]), fragment->uniforms->tint[channel]);
}

INLINE void add_light(canvas_t *canvas, size_t at, const fragment_t *fragment, const lanes_t seen[3]) {
    lanes_t light[3];
    find_light(light, fragment, seen);
    add_to(canvas->light, at, light, fragment->uniforms->gain);
}

INLINE void blend_plain(canvas_t *canvas, size_t at, const fragment_t *fragment) {
    const lanes_t clear = canvas->clear[0].vectors[at], seen = shown(fragment, clear);
    add_light(canvas, at, fragment, (lanes_t[]){seen, seen, seen});
    if (fragment->uniforms->covers)
        canvas->clear[0].vectors[at] = clear - scale(seen, cover_of(fragment));
}

INLINE void blend_tinted(canvas_t *canvas, size_t at, const fragment_t *fragment) {
    const uniforms_t *uniforms = fragment->uniforms;
    lanes_t seen[3];
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++) {
        const lanes_t texel = fragment->texels.light[channel];
        seen[channel] = shown(fragment, canvas->clear[channel].vectors[at]);
        canvas->clear[channel].vectors[at] -=
            scale(seen[channel], uniforms->subtracts ? scale(texel + (texel >> 8), uniforms->tint[channel])
                                                     : cover_of(fragment));
    }
    if (!uniforms->subtracts)
        add_light(canvas, at, fragment, seen);
}

// Both passes at once: the base colour is laid under the light when the layer ends.
INLINE void blend_two_pass(canvas_t *canvas, size_t at, const fragment_t *fragment) {
    lanes_t seen[3];
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++)
        seen[channel] = shown(fragment, clear_for(canvas, at, channel));
    add_light(canvas, at, fragment, seen);
    lanes_t *clear = &canvas->layer_clear.vectors[at];
    *clear -= scale(shown(fragment, *clear), cover_of(fragment));
}

// One quad's visit to one block of a soft layer.
typedef struct {
    lanes_t lag, gain, weights;
    soft_carry_t *carry;
    lanes_t carried;
} soft_step_t;

INLINE soft_step_t soft_begin_block(soft_sums_t *soft, size_t block) {
    const int32_t lag = (int32_t)soft->lag.blocks[block];
    soft->lag.blocks[block] = UINT16_MAX;
    soft_step_t step = {.lag = splat(lag),
                        .gain = splat(soft->gains[block] + soft->dither),
                        .carry = soft->carries ? soft->carry : NULL};
    if (step.carry)
        step.carried = splat((int32_t)step.carry->shares.blocks[block]);
    return step;
}

// Returns the sum of the weights.
INLINE lanes_t add_weighted(pixel_plane_t sums[SOFT_SUMS], size_t at, const lanes_t matte[SOFT_SUMS],
                            lanes_t weight) {
#pragma GCC unroll 4
    for (int i = 0; i < SOFT_SUMS; i++)
        sums[i].vectors[at] = add_saturated(sums[i].vectors[at], scale(matte[i], weight));
    return sums[SOFT_WEIGHT].vectors[at];
}

INLINE void blend_soft(canvas_t *canvas, size_t at, const fragment_t *fragment, soft_step_t *step) {
    soft_sums_t *soft = &canvas->soft;
    const uniforms_t *uniforms = fragment->uniforms;
    const lanes_t clear = canvas->layer_clear.vectors[at];
    const lanes_t visible = clear + scale_down(soft->visible.vectors[at] - clear, step->lag);
    const lanes_t seen = shown(fragment, visible), cover = cover_of(fragment);
    soft->visible.vectors[at] = visible;
    canvas->layer_clear.vectors[at] = clear - scale(shown(fragment, clear), cover);

    lanes_t matte[SOFT_SUMS] = {[SOFT_WEIGHT] = cover};
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++)
        matte[channel] = scale(fragment->texels.light[channel], uniforms->tint[channel]);
    if (uniforms->glows) {
        // The cover, in the units of light that is yet to be doubled.
        const lanes_t most = (cover - (cover >> 8)) >> (int)uniforms->doublings;
        lanes_t beyond[3], glow[3];
#pragma GCC unroll 3
        for (int channel = 0; channel < 3; channel++) {
            beyond[channel] = sub_saturated(matte[channel], most);
            glow[channel] = scale(beyond[channel], scale(seen, clear_for(canvas, at, channel)));
            matte[channel] = lesser(matte[channel], most) << (int)uniforms->doublings;
        }
        add_to(canvas->light, at, glow, uniforms->gain);
        if (step->carry) {
#pragma GCC unroll 3
            for (int channel = 0; channel < 3; channel++)
                glow[channel] = scale(beyond[channel], shown(fragment, step->carried));
            add_to(step->carry->glow, at, glow, uniforms->gain);
        }
    }
    if (!uniforms->covers)
        return;
    step->weights |= add_weighted(soft->sums, at, matte, scale(seen, step->gain));
    if (step->carry)
        add_weighted(step->carry->sums, at, matte, scale(shown(fragment, step->carried), step->gain));
}

INLINE void halve_sums(pixel_plane_t sums[SOFT_SUMS], size_t block) {
    for (size_t at = block * BLOCK_VECTORS; at < (block + 1) * BLOCK_VECTORS; at++)
#pragma GCC unroll 4
        for (int i = 0; i < SOFT_SUMS; i++)
            sums[i].vectors[at] = (lanes_t)((unsigned_lanes_t)sums[i].vectors[at] >> 1);
}

INLINE void soft_halve(soft_sums_t *soft, size_t block) {
    soft->gains[block] /= 2;
    halve_sums(soft->sums, block);
    if (soft->carry)
        halve_sums(soft->carry->sums, block);
}

INLINE void soft_end_block(soft_sums_t *soft, size_t block, const soft_step_t *step) {
    if (__builtin_expect(any_negative(step->weights), 0))
        soft_halve(soft, block);
}
