// Draws one card on a canvas.
#pragma once

#include "raster/kernel.h"
#include "raster/kernel/canvas.h"

// Fraction bits: of what steps from block to block, and of a lane's distance from the card's centre line.
enum { STEP_SHIFT = 16, EDGE_SHIFT = 10, EDGE_ONE = 1 << EDGE_SHIFT };

// 16 bits reach only 32 pixels, so the middle of a wider card is left out of its distances, and a block
// that lies far outside is moved nearer.
enum { EDGE_MOST_HALF = 15, EDGE_MOST_DISTANCE = 24, TEXEL_MOST_DISTANCE = 10 };

// A card with no more blocks than this is not worth testing them.
enum { FEW_BLOCKS = 6 };

// Something that changes evenly from block to block.
typedef struct {
    int64_t origin, across, down;
} ramp_t;

// One of the card's two axes, as it lies on the tile.
typedef struct {
    lanes_t texel_lanes[BLOCK_VECTORS], edge_lanes[BLOCK_VECTORS]; // added to the block's value
    ramp_t texel;                                                  // the block's least position in the level
    ramp_t edge;                                                   // the distance of its first pixel
    int64_t last_texel, middle;
    int32_t span;
    int16_t reach; // the distance at which nothing is left
} axis_t;

typedef struct {
    axis_t u, v;
    mip_level_t level;
    const card_t *card;
    uint64_t fading; // the blocks in which a solid is near
} stamp_t;

// An axis in floating point, in pixels.
typedef struct {
    float origin; // the distance of the tile's first pixel from the card's centre line
    float across, down, half;
    uint32_t texels;
} line_t;

#define BLOCK_ROW(value) value, value, value, value, value, value, value, value
#define BLOCK_COLUMNS 0, 1, 2, 3, 4, 5, 6, 7
static const union {
    int16_t pixels[BLOCK_PIXELS];
    lanes_t vectors[BLOCK_VECTORS];
} pixel_columns = {{BLOCK_COLUMNS, BLOCK_COLUMNS, BLOCK_COLUMNS, BLOCK_COLUMNS}},
  pixel_rows = {{BLOCK_ROW(0), BLOCK_ROW(1), BLOCK_ROW(2), BLOCK_ROW(3)}};

static const per_block_t block_columns = {.blocks = {BLOCK_ROW(BLOCK_COLUMNS)}};
static const per_block_t block_rows = {.blocks = {BLOCK_ROW(0), BLOCK_ROW(1), BLOCK_ROW(2), BLOCK_ROW(3),
                                                  BLOCK_ROW(4), BLOCK_ROW(5), BLOCK_ROW(6), BLOCK_ROW(7)}};

INLINE int64_t to_steps(float value) {
    return (int64_t)(value * (1 << STEP_SHIFT));
}

INLINE int16_t round_steps(int64_t steps, int shift) {
    return (int16_t)((steps + (1 << (STEP_SHIFT - shift - 1))) >> (STEP_SHIFT - shift));
}

INLINE void set_axis(axis_t *axis, const line_t *line) {
    const float density = (float)line->texels / (2 * line->half);
    const int64_t across = to_steps(line->across * density), down = to_steps(line->down * density);
    const int16_t texel_across = round_steps(across, TEXEL_SHIFT),
                  texel_down = round_steps(down, TEXEL_SHIFT);
    const int16_t least =
        (int16_t)(MIN(texel_across, 0) * (BLOCK_WIDTH - 1) + MIN(texel_down, 0) * (BLOCK_HEIGHT - 1));
    const int64_t origin = to_steps((line->origin + line->half) * density - 0.5F + 0.5F / (1 << LIGHT_SHIFT));
    axis->texel = (ramp_t){origin + least * (1 << (STEP_SHIFT - TEXEL_SHIFT)), across * BLOCK_WIDTH,
                           down * BLOCK_HEIGHT};
    axis->last_texel = (int64_t)(line->texels - 1) * TEXEL_ONE;
    axis->span = abs(texel_across) * (BLOCK_WIDTH - 1) + abs(texel_down) * (BLOCK_HEIGHT - 1);

    const int64_t edge_across = to_steps(line->across), edge_down = to_steps(line->down);
    const int64_t half = to_steps(line->half);
    axis->edge = (ramp_t){to_steps(line->origin), edge_across * BLOCK_WIDTH, edge_down * BLOCK_HEIGHT};
    axis->middle = MAX(half - (EDGE_MOST_HALF << STEP_SHIFT), 0);
    axis->reach = (int16_t)(round_steps(half - axis->middle, EDGE_SHIFT) + EDGE_ONE / 2 + (EDGE_ONE >> 8));
    for (int i = 0; i < BLOCK_VECTORS; i++) {
        const lanes_t columns = pixel_columns.vectors[i], rows = pixel_rows.vectors[i];
        axis->texel_lanes[i] = columns * texel_across + rows * texel_down - least;
        axis->edge_lanes[i] =
            columns * round_steps(edge_across, EDGE_SHIFT) + rows * round_steps(edge_down, EDGE_SHIFT);
    }
}

INLINE int64_t ramp_at(const ramp_t *ramp, int64_t block) {
    return ramp->origin + ramp->across * (block & (BLOCKS_ACROSS - 1)) + ramp->down * (block >> 3);
}

INLINE int64_t least_texel(const axis_t *axis, int64_t block, bool partial) {
    const int64_t least = ramp_at(&axis->texel, block) >> (STEP_SHIFT - TEXEL_SHIFT);
    return partial ? CLAMP(least, -TEXEL_MOST_DISTANCE * TEXEL_ONE, axis->last_texel) : least;
}

INLINE lanes_t edge_distance(const axis_t *axis, int64_t block) {
    int64_t distance = ramp_at(&axis->edge, block);
    distance -= CLAMP(distance, -axis->middle, axis->middle);
    return splat(round_steps(
        CLAMP(distance, -(EDGE_MOST_DISTANCE << STEP_SHIFT), EDGE_MOST_DISTANCE << STEP_SHIFT), EDGE_SHIFT));
}

// How much of each pixel lies between the axis's two edges, from 0 to 128.
INLINE lanes_t edge_share(const axis_t *axis, lanes_t distance, int vector) {
    const lanes_t inside = sub_saturated(splat(axis->reach), magnitude(distance + axis->edge_lanes[vector]));
    return lesser(inside, splat(EDGE_ONE)) >> (EDGE_SHIFT - 7);
}

INLINE lanes_t depth_share(const canvas_t *canvas, const card_t *card, size_t at) {
    const floats_t *depths = &canvas->depth.vectors[2 * at];
    return to_shares((depths[0] - card->depth) * card->fade_rate,
                     (depths[1] - card->depth) * card->fade_rate);
}

// What is constant in a loop over blocks, so that the compiler can make a loop for each case.
typedef struct {
    ink_t ink;
    mip_planes_t planes;
    bool partial; // the blocks may meet the card's edges or a solid
    bool bright;  // the card has doublings, or glows in a soft layer
    int32_t span;
} variant_t;

INLINE void stamp_block(canvas_t *canvas, const stamp_t *stamp, fragment_t *fragment, int64_t block,
                        variant_t variant) {
    const bool partial = variant.partial;
    const int64_t u = least_texel(&stamp->u, block, partial), v = least_texel(&stamp->v, block, partial);
    const int64_t row = (partial ? MAX(v, 0) : v) >> TEXEL_SHIFT;
    const window_t window =
        window_at(&stamp->level, (uint32_t)((partial ? MAX(u, 0) : u) >> TEXEL_SHIFT), (uint32_t)row);
    const lanes_t first_u = splat(u - window.left * TEXEL_ONE), first_v = splat(v - row * TEXEL_ONE);
    const lanes_t distance_u = edge_distance(&stamp->u, block), distance_v = edge_distance(&stamp->v, block);
    lanes_t lag = {0}, gain = {0}, weights = {0};
    if (variant.ink == INK_SOFT) {
        lag = splat((int32_t)(canvas->soft.lag.blocks[block] * UINT16_MAX));
        gain = splat(canvas->soft.gains[block] + canvas->soft.dither);
        canvas->soft.lag.blocks[block] = 1;
    }
    for (int i = 0; i < BLOCK_VECTORS; i++) {
        const size_t at = (size_t)block * BLOCK_VECTORS + i;
        lanes_t us = first_u + stamp->u.texel_lanes[i], vs = first_v + stamp->v.texel_lanes[i];
        if (partial) {
            us = greater(us, splat(0));
            vs = greater(vs, splat(0));
            const lanes_t share = edge_share(&stamp->u, distance_u, i) * edge_share(&stamp->v, distance_v, i);
            fragment->share = share - (share >> 14) + share;
            if (stamp->fading >> block & 1)
                fragment->share = scale(fragment->share, depth_share(canvas, stamp->card, at));
        }
        fragment->texels = sample(&stamp->level, window.texels, us, vs, variant.planes, variant.span);
        switch (variant.ink) {
        case INK_PLAIN: blend_plain(canvas, at, fragment); break;
        case INK_TINTED:
        case INK_SUBTRACT: blend_tinted(canvas, at, fragment, variant.ink == INK_SUBTRACT); break;
        case INK_TWO_PASS: blend_two_pass(canvas, at, fragment); break;
        case INK_SOFT: weights |= blend_soft(canvas, at, fragment, lag, gain, variant.bright); break;
        }
    }
    if (variant.ink == INK_SOFT && any_negative(weights))
        halve_soft_sums(&canvas->soft, (size_t)block);
}

INLINE void stamp_blocks(canvas_t *canvas, const stamp_t *stamp, uint64_t blocks, variant_t variant) {
    const card_t *card = stamp->card;
    fragment_t fragment = {
        .tint = {splat(card->tint[0]), splat(card->tint[1]), splat(card->tint[2]), splat(card->tint[3])},
        .partial = variant.partial,
        .covers = variant.planes != PLANES_GREY && variant.planes != PLANES_RGB,
        .doublings = variant.bright ? card->doublings : 0};
    for (; blocks; blocks &= blocks - 1)
        stamp_block(canvas, stamp, &fragment, __builtin_ctzll(blocks), variant);
}

INLINE void stamp_planes(canvas_t *canvas, const stamp_t *stamp, uint64_t blocks, variant_t variant) {
#define CASE(value)                                                                                          \
    case value:                                                                                              \
        variant.planes = value;                                                                              \
        stamp_blocks(canvas, stamp, blocks, variant);                                                        \
        break
    switch (variant.planes) {
        CASE(PLANES_GREY);
        CASE(PLANES_WHITE);
        CASE(PLANES_GREY_COVER);
        CASE(PLANES_RGB);
        CASE(PLANES_RGB_COVER);
    }
#undef CASE
}

// The blocks of the tile that the card's bounds reach.
INLINE uint64_t bounded_blocks(const card_t *card, const tile_t *tile) {
    const int32_t first = (int32_t)(tile->x / BLOCK_WIDTH);
    const int32_t left = MAX(card->left - first, 0), right = MIN(card->right - first, BLOCKS_ACROSS - 1);
    const uint64_t columns = ((2U << right) - (1U << left)) * 0x0101010101010101U;
    return columns & ((UINT64_C(256) << card->bottom * 8) - (UINT64_C(1) << card->top * 8));
}

INLINE uint64_t blocks_beyond(const per_block_t *depths, float depth) {
    uint64_t blocks = 0;
    for (int i = 0; i < TILE_BLOCKS / FLOAT_LANES; i++)
        blocks |= less_bits(splat_float(depth), depths->vectors[i]) << i * FLOAT_LANES;
    return blocks;
}

INLINE floats_t block_centres(const line_t *line, int vector) {
    const float first =
        line->origin + line->across * (BLOCK_WIDTH - 1) / 2 + line->down * (BLOCK_HEIGHT - 1) / 2;
    return first + block_columns.vectors[vector] * (line->across * BLOCK_WIDTH) +
           block_rows.vectors[vector] * (line->down * BLOCK_HEIGHT);
}

// How far a block's pixels lie from its centre, along the axis.
INLINE float block_radius(const line_t *line) {
    return fabsf(line->across) * (BLOCK_WIDTH - 1) / 2 + fabsf(line->down) * (BLOCK_HEIGHT - 1) / 2;
}

// Returns the blocks that the texture reaches. `inner` gets those that keep away from the card's edges.
INLINE uint64_t covered_blocks(const line_t lines[2], float radius, uint64_t *inner) {
    float outer_limit[2], inner_limit[2], slack[2];
    for (int i = 0; i < 2; i++) {
        const float rim = MAX(lines[i].half / (float)lines[i].texels, 0.5F) + lines[i].half * 0x1p-10F;
        const float limit = MAX(lines[i].half - rim - block_radius(&lines[i]), 0);
        slack[i] = lines[i].half + 0.5F + block_radius(&lines[i]);
        outer_limit[i] = slack[i] * slack[i];
        inner_limit[i] = limit * limit;
    }
    // No pixel of a block is further than this from its centre.
    const float block_reach = 3.81F / MIN(lines[0].half, lines[1].half);
    const floats_t disc = splat_float((radius + block_reach) * (radius + block_reach));
    const float u_scale = 1 / (lines[0].half * lines[0].half), v_scale = 1 / (lines[1].half * lines[1].half);
    uint64_t covered = 0;
    for (int i = 0; i < TILE_BLOCKS / FLOAT_LANES; i++) {
        floats_t u = block_centres(&lines[0], i), v = block_centres(&lines[1], i);
        u *= u;
        v *= v;
        covered |= (less_bits(u, splat_float(outer_limit[0])) & less_bits(v, splat_float(outer_limit[1])) &
                    less_bits(u * u_scale + v * v_scale, disc))
                   << i * FLOAT_LANES;
        *inner |= (less_bits(u, splat_float(inner_limit[0])) & less_bits(v, splat_float(inner_limit[1])))
                  << i * FLOAT_LANES;
    }
    return covered;
}

// Returns the blocks that it drew.
INLINE uint64_t stamp_card(canvas_t *canvas, const tile_t *tile, const card_t *card, ink_t ink) {
    uint64_t blocks = bounded_blocks(card, tile) & canvas->live, inner = 0, fading = 0;
    if (canvas->has_depth) {
        blocks &= blocks_beyond(&canvas->farthest, card->depth);
        fading = ~blocks_beyond(&canvas->nearest, card->depth + SHARE_ONE / card->fade_rate);
    }
    if (!blocks)
        return 0;
    const float x = (float)tile->x + 0.5F - card->x, y = (float)tile->y + 0.5F - card->y;
    const line_t lines[] = {
        {x * card->cosine - y * card->sine, card->cosine, -card->sine, card->half_width, card->level->width},
        {x * card->sine + y * card->cosine, card->sine, card->cosine, card->half_height,
         card->level->height}};
    if (__builtin_popcountll(blocks) > FEW_BLOCKS)
        blocks &= covered_blocks(lines, card->level->radius, &inner);
    inner &= blocks & ~fading;

    stamp_t stamp;
    stamp.level = *card->level;
    stamp.card = card;
    stamp.fading = fading;
    set_axis(&stamp.u, &lines[0]);
    set_axis(&stamp.v, &lines[1]);
    const bool bright = ink == INK_SOFT ? card->glow > 0 : card->doublings > 0;
    if (bright || ink == INK_TINTED || ink == INK_SUBTRACT) {
        stamp_planes(canvas, &stamp, blocks, (variant_t){ink, stamp.level.planes, true, true, TALL_SPAN});
        return blocks;
    }
    if (inner && stamp.v.span < TALL_SPAN)
        stamp_planes(canvas, &stamp, inner, (variant_t){ink, stamp.level.planes, false, false, 0});
    else if (inner)
        stamp_planes(canvas, &stamp, inner, (variant_t){ink, stamp.level.planes, false, false, TALL_SPAN});
    stamp_planes(canvas, &stamp, blocks & ~inner,
                 (variant_t){ink, stamp.level.planes, true, false, TALL_SPAN});
    return blocks;
}
