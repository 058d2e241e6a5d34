// Keeps track of how much can still show in each part of a tile, and spends no more on a quad than that is
// worth: it is skipped where it is hidden, and drawn coarsely where its detail is.
#pragma once

#include "raster/sprite/kernel/coarse.h"

// Looking for hidden blocks costs about as much as drawing four, so it waits for this many.
enum { BLOCKS_BETWEEN_SWEEPS = 320 };

// A block is dropped when all that lies behind it would add less than this: half a step of an 8-bit colour.
enum { HIDDEN_SHARE = (SHARE_ONE + 1) / 512 };

// In a soft layer several hidden sprites can each still add colour, so the threshold is this many times
// lower.
enum { SOFT_MARGIN = 8 };

// Merging a run costs as much as drawing a quad in full, so it takes this many to be worth it. It ends when
// it lets less than RUN_MIN_SHARE through, as faint sprites would take nothing from so small a number.
enum { RUN_MIN_QUADS = 3 };
#define RUN_MIN_SHARE (1 / 256.0F)

// How wrong a sprite may be when it is drawn coarsely, as a share of white. The estimate of that is several
// times the mean error, which comes to about one level in the worst tiles.
#define COARSE_TOLERANCE 0.05F
#define FAINTEST_SHARE (1 / 32.0F)

typedef struct {
    canvas_t *canvas;
    coarse_t *coarse;
    const tile_t *tile;
    bool exact;            // the image is measured or has over 8 bits, so no detail may be lost
    double glow;           // of the quads still to come
    double glow_behind;    // of those behind the present ones of a two-pass layer
    uint32_t blocks_drawn; // since drop_finished_blocks last ran
    const layer_t *open;   // the two-pass or soft layer that is being drawn, or NULL
    float depth;           // of the last quad of a soft layer
} tile_pass_t;

INLINE void merge_coarse(tile_pass_t *pass, coarse_mask_t blocks) {
    if (pass->coarse->drawn & blocks)
        merge_runs(pass->canvas, pass->coarse, pass->coarse->drawn & blocks);
}

// The share of the next sprite that could show in a vector of pixels.
INLINE lanes_t visible_at(const canvas_t *canvas, size_t at, blend_mode_t mode) {
    lanes_t clear = canvas->clear[0].vectors[at];
    if (canvas->tinted)
        clear = greater(clear, greater(canvas->clear[1].vectors[at], canvas->clear[2].vectors[at]));
    return mode == BLEND_MODE_SOFT ? scale(clear, canvas->soft.visible.vectors[at]) : clear;
}

// The share of the next sprite's cover that could show, where `visible` of its light could.
INLINE lanes_t uncovered_at(const canvas_t *canvas, size_t at, blend_mode_t mode, lanes_t visible) {
    return mode == BLEND_MODE_TWO_PASS ? scale(visible, canvas->layer_clear.vectors[at]) : visible;
}

// Negative in the lanes that are.
INLINE lanes_t short_of_white(const canvas_t *canvas, size_t at) {
    return ~(canvas->light[0].vectors[at] & canvas->light[1].vectors[at] & canvas->light[2].vectors[at]);
}

INLINE float greatest_share(lanes_t shares) {
    return (float)greatest_lane(shares) * (1.0F / SHARE_ONE);
}

// Looks at the blocks under a coarse one, and notes the most that can show in them.
INLINE void drop_under(const tile_pass_t *pass, size_t coarse, int16_t threshold, blend_mode_t mode) {
    canvas_t *canvas = pass->canvas;
    const bool needs_cover = pixels_have_alpha(pass->tile->image->format);
    lanes_t uncovered = {0};
#pragma GCC unroll 4
    for (size_t part = 0; part < COARSE_PARTS; part++) {
        const size_t block = part_of(coarse, part);
        if (!(canvas->live >> block & 1))
            continue;
        lanes_t visible = {0}, dim = splat(needs_cover ? -1 : 0);
        for (size_t at = block * BLOCK_VECTORS; at < (block + 1) * BLOCK_VECTORS; at++) {
            visible = greater(visible, visible_at(canvas, at, mode));
            uncovered = greater(uncovered, uncovered_at(canvas, at, mode, visible_at(canvas, at, mode)));
            dim |= short_of_white(canvas, at);
        }
        const uint64_t hidden = !any_negative(threshold - visible), white = !any_negative(dim);
        canvas->live &= ~((hidden | white) << block);
    }
    pass->coarse->visible.blocks[coarse] = pass->coarse->before_run.blocks[coarse] =
        greatest_share(uncovered);
}

INLINE void drop_in_mode(tile_pass_t *pass, blend_mode_t mode) {
    canvas_t *canvas = pass->canvas;
    coarse_t *coarse = pass->coarse;
    const float threshold = (float)((pass->exact ? 1 : HIDDEN_SHARE) / (1 + MAX(pass->glow, 0))) /
                            (mode == BLEND_MODE_SOFT ? SOFT_MARGIN : 1);
    const coarse_mask_t changed = coarse_over(canvas->changed);
    for (coarse_mask_t blocks = changed; blocks; blocks &= blocks - 1)
        drop_under(pass, (size_t)__builtin_ctz(blocks), (int16_t)threshold, mode);
    coarse_mask_t ended = 0;
    for (coarse_mask_t blocks = (changed | (coarse_mask_t)coarse->canvas.changed) & coarse->drawn; blocks;
         blocks &= blocks - 1) {
        const size_t block = (size_t)__builtin_ctz(blocks);
        const canvas_t *own = &coarse->canvas;
        lanes_t visible = {0}, dim = {0};
        for (size_t at = block * BLOCK_VECTORS; at < (block + 1) * BLOCK_VECTORS; at++) {
            visible = greater(visible, uncovered_at(own, at, mode, visible_at(own, at, mode)));
            dim |= short_of_white(own, at);
        }
        const float share = greatest_share(visible);
        coarse->visible.blocks[block] = coarse->before_run.blocks[block] * share;
        ended |= (coarse_mask_t)((mode != BLEND_MODE_TWO_PASS && share < RUN_MIN_SHARE) || !any_negative(dim))
                 << block;
    }
    canvas->changed = coarse->canvas.changed = 0;
    pass->blocks_drawn = 0;
    if (mode != BLEND_MODE_TWO_PASS)
        canvas->live &= ~blocks_under(coarse_below(&coarse->visible, MAX(threshold, 0.5F) / SHARE_ONE));
    merge_coarse(pass, ended & coarse_over(canvas->live));
}

// Drops the blocks that are hidden, or so bright that they can only be white.
static void drop_finished_blocks(tile_pass_t *pass, blend_mode_t mode) {
    if (mode == BLEND_MODE_SOFT)
        drop_in_mode(pass, BLEND_MODE_SOFT);
    else if (mode == BLEND_MODE_TWO_PASS)
        drop_in_mode(pass, BLEND_MODE_TWO_PASS);
    else
        drop_in_mode(pass, BLEND_MODE_PLAIN);
}

// How much an error in a sprite's light or cover counts. Those of faint sprites mostly cancel, but not all.
INLINE float strength_of(float share) {
    return share > 1 ? share : sqrtf(MAX(share, FAINTEST_SHARE));
}

// Bright light shows through more smoke.
INLINE float gain_of(double glow) {
    return sqrtf(1 + (float)CLAMP(glow, 0, SPRITE_MAX_BRIGHTNESS));
}

// The coarse blocks in which a quad's detail could not be seen.
INLINE coarse_mask_t hides_detail(const tile_pass_t *pass, const sprite_quad_t *quad, blend_mode_t mode) {
    if (quad->coarse_error == NEVER_COARSE)
        return 0;
    const float error = (float)quad->coarse_error * (1 / (COARSE_TOLERANCE * COARSE_ERROR_ONE));
    const float of_light = error * strength_of(quad->glow),
                of_cover = error * strength_of((float)quad->tint[3] * (1.0F / SHARE_ONE));
    if (MAX(of_light, of_cover) <= 1)
        return ALL_COARSE;
    const float gain = gain_of(pass->glow);
    const coarse_t *coarse = pass->coarse;
    if (mode != BLEND_MODE_TWO_PASS)
        return coarse_below(&coarse->visible, 1 / (gain * MAX(of_light, of_cover)));
    // A two-pass layer does not hide its own light, so that does not show through its cover either.
    return (of_light <= 1 ? ALL_COARSE : coarse_below(&coarse->front, 1 / (gain * of_light))) &
           coarse_below(&coarse->visible, 1 / (gain_of(pass->glow_behind) * of_cover));
}

// Where to draw the first of some quads coarsely. A run begins only if those that follow can join it.
INLINE coarse_mask_t coarse_blocks_for(const tile_pass_t *pass, const uint32_t *first, const uint32_t *end,
                                       blend_mode_t mode, quad_reach_t reach) {
    const sprite_quad_t *quads = pass->tile->quads;
    const coarse_mask_t drawn = pass->coarse->drawn;
    coarse_mask_t blocks = coarse_over(reach.blocks) & ~coarse_over(reach.fading & pass->canvas->live) &
                           hides_detail(pass, &quads[*first], mode);
    if (end - first < RUN_MIN_QUADS)
        return blocks & drawn;
    for (int i = 1; i < RUN_MIN_QUADS && mode != BLEND_MODE_TWO_PASS && (blocks & ~drawn); i++)
        if (!is_small(&quads[first[i]]))
            blocks &= drawn | hides_detail(pass, &quads[first[i]], mode);
    return blocks;
}

INLINE bool is_before_solids(const canvas_t *canvas, const sprite_quad_t *quad) {
    return !canvas->has_depth || quad->depth + SHARE_ONE / quad->fade_rate < canvas->nearest_of_all;
}

INLINE void fade_blocks(per_block_t *values, size_t blocks, float share) {
    // The small term keeps subnormal numbers, which are slow, out of the blocks that nothing reaches.
    for (size_t i = 0; i < blocks / FLOAT_LANES; i++)
        values->vectors[i] = values->vectors[i] * share + 1e-12F;
}

// Moves a soft layer on to the first of some quads.
INLINE void reach_depth(tile_pass_t *pass, const uint32_t *first, const uint32_t *end) {
    soft_sums_t *soft = &pass->canvas->soft, *coarse = &pass->coarse->canvas.soft;
    const float depth = pass->tile->quads[*first].depth;
    const float lag =
        depth > pass->depth ? (float)exp((double)((pass->depth - depth) / pass->open->blur)) : 1;
    fade_blocks(&soft->lag, TILE_BLOCKS, lag);
    fade_blocks(&coarse->lag, COARSE_BLOCKS, lag);
    fade_blocks(&pass->coarse->carry.shares, COARSE_BLOCKS, lag);
    pass->depth = depth;
    soft->dither = coarse->dither = (int16_t)((end - first) & SOFT_MAX_DITHER);
}

// Draws the first of some quads.
INLINE void draw_quad(tile_pass_t *pass, const uint32_t *first, const uint32_t *end, blend_mode_t mode) {
    const sprite_quad_t *quad = &pass->tile->quads[*first];
    canvas_t *canvas = pass->canvas;
    if (quad->form == QUAD_PATCH && end - first > 2)
        prefetch_patch(&pass->tile->quads[first[2]]);
    quad_reach_t reach = reach_of(canvas, pass->tile, quad);
    if (mode != BLEND_MODE_TINTED && quad->coarse_error != NEVER_COARSE && reach.blocks && !pass->exact) {
        const coarse_mask_t coarse = coarse_blocks_for(pass, first, end, mode, reach);
        if (coarse)
            pass->blocks_drawn += (uint32_t)__builtin_popcount(
                draw_coarse(canvas, pass->coarse, pass->tile, quad, mode, coarse));
        reach.blocks &= ~blocks_under(coarse);
    }
    if (reach.blocks) {
        // The order of a two-pass layer's sprites makes no difference.
        if (mode != BLEND_MODE_TWO_PASS && pass->coarse->drawn)
            merge_coarse(pass, coarse_over(reach.blocks));
        const uint64_t blocks = draw_quad_blocks(canvas, pass->tile, quad, mode, reach);
        canvas->touched |= blocks;
        canvas->changed |= blocks;
        pass->blocks_drawn += (uint32_t)__builtin_popcountll(blocks);
    }
    pass->glow -= quad->glow;
    if (pass->blocks_drawn >= BLOCKS_BETWEEN_SWEEPS)
        drop_finished_blocks(pass, mode);
}

static __attribute__((noinline)) void draw_plain(tile_pass_t *pass, const uint32_t *first,
                                                 const uint32_t *end) {
    draw_quad(pass, first, end, BLEND_MODE_PLAIN);
}
