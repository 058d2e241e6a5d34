// Draws a card of any size. Each block gets its own window in the level, and 16-bit lanes count from there.
#pragma once

#include "raster/kernel.h"
#include "raster/kernel/brush.h"

// 16 bits reach only 32 pixels or 16 texels, so the middle of a wider card is left out of its distances, and
// a block that lies far outside is moved nearer.
enum { EDGE_MOST_HALF = 15, EDGE_MOST_DISTANCE = 24, TEXEL_MOST_DISTANCE = 10 };

// No pixel of a block is further than this from its centre.
#define BLOCK_RADIUS 3.81F

static const per_block_t block_columns = {.blocks = {BLOCK_ROW(BLOCK_COLUMNS)}};
static const per_block_t block_rows = {.blocks = {BLOCK_ROW(0), BLOCK_ROW(1), BLOCK_ROW(2), BLOCK_ROW(3),
                                                  BLOCK_ROW(4), BLOCK_ROW(5), BLOCK_ROW(6), BLOCK_ROW(7)}};

typedef union {
    ints_t vectors[TILE_BLOCKS / FLOAT_LANES];
    int32_t blocks[TILE_BLOCKS];
} block_ints_t;

// One of a card's two axes, as it lies on a tile. A pixel's value is its block's plus its lane's.
typedef struct {
    block_ints_t texels, distances; // each twice over, for splat_pair
    lanes_t texel_lanes[BLOCK_VECTORS], distance_lanes[BLOCK_VECTORS];
    int32_t span;  // of texel_lanes, which start from 0
    int32_t reach; // the distance at which nothing is left
} axis_t;

typedef struct {
    axis_t u, v;
    block_ints_t windows; // offsets in the level
    uint64_t inner;       // the blocks that keep away from the card's edges
} placement_t;

// An axis in pixels, measured from the card's centre line.
typedef struct {
    float first;        // the distance of the tile's first pixel
    float across, down; // from pixel to pixel
    float half, inverse_half, texels;
} line_t;

INLINE int16_t nearest(float value) {
    return (int16_t)(int32_t)(value + ROUNDER - ROUNDER);
}

// Returns what the lanes' positions count from, in texels.
INLINE float set_lanes(axis_t *axis, const line_t *line) {
    const float density = line->texels * line->inverse_half * (TEXEL_ONE / 2.0F);
    const int16_t across = nearest(line->across * density), down = nearest(line->down * density);
    const int16_t least = (int16_t)(MIN(across, 0) * (BLOCK_WIDTH - 1) + MIN(down, 0) * (BLOCK_HEIGHT - 1));
    for (int i = 0; i < BLOCK_VECTORS; i++) {
        const lanes_t columns = pixel_columns.vectors[i], rows = pixel_rows.vectors[i];
        axis->texel_lanes[i] = columns * across + rows * down - least;
        axis->distance_lanes[i] =
            columns * nearest(line->across * EDGE_ONE) + rows * nearest(line->down * EDGE_ONE);
    }
    axis->span = abs(across) * (BLOCK_WIDTH - 1) + abs(down) * (BLOCK_HEIGHT - 1);
    axis->reach = (int32_t)(MIN(line->half, EDGE_MOST_HALF) * EDGE_ONE + (EDGE_MARGIN + 0.5F));
    return (float)least * (1.0F / TEXEL_ONE) + TEXEL_OFFSET;
}

INLINE ints_t twice_over(ints_t values) {
    return (ints_t)(((words_t)values & UINT16_MAX) | (words_t)values << 16);
}

// One axis of a vector of blocks.
typedef struct {
    uint64_t reached, inner;
    floats_t centres; // where 1 is the card's edge
    ints_t positions; // the least in the level
} crossing_t;

INLINE crossing_t cross_blocks(axis_t *axis, const line_t *line, float texel_offset, int vector) {
    const floats_t distances = line->first + block_columns.vectors[vector] * (line->across * BLOCK_WIDTH) +
                               block_rows.vectors[vector] * (line->down * BLOCK_HEIGHT);
    const float across = line->across * ((BLOCK_WIDTH - 1) / 2.0F),
                down = line->down * ((BLOCK_HEIGHT - 1) / 2.0F);
    const floats_t centres = absolute(distances + (across + down));
    const float radius = fabsf(across) + fabsf(down), middle = line->half - MIN(line->half, EDGE_MOST_HALF);
    const floats_t near = clamp_floats(distances - clamp_floats(distances, -middle, middle),
                                       -EDGE_MOST_DISTANCE, EDGE_MOST_DISTANCE);
    axis->distances.vectors[vector] = twice_over((ints_t)(near * EDGE_ONE + ROUNDER));

    const floats_t texels =
        distances * (line->inverse_half * line->texels / 2) + (line->texels / 2 + texel_offset);
    return (crossing_t){
        .reached = less_bits(centres, splat_float(line->half + 0.5F + radius)),
        .inner =
            less_bits(centres, splat_float(line->half - 0.5F - radius)) & less_bits(splat_float(0), texels),
        .centres = centres * line->inverse_half,
        .positions = __builtin_convertvector(
            clamp_floats(texels, -TEXEL_MOST_DISTANCE, line->texels - 1) * TEXEL_ONE, ints_t)};
}

INLINE ints_t whole_texels(ints_t positions) {
    return (positions & (positions > 0)) >> TEXEL_SHIFT;
}

// Returns those of `blocks` that the card's texture reaches.
static uint64_t place_large(placement_t *restrict placement, const card_t *card, const tile_t *tile,
                            uint64_t blocks) {
    const large_shape_t shape = card->large;
    const mip_level_t level = *card->level;
    const float x = (float)tile->x + 0.5F - shape.x, y = (float)tile->y + 0.5F - shape.y;
    const line_t u_line = {
        x * shape.cosine - y * shape.sine, shape.cosine,        -shape.sine, shape.half_width,
        shape.inverse_half_width,          level.traits.columns};
    const line_t v_line = {
        x * shape.sine + y * shape.cosine, shape.sine,       shape.cosine, shape.half_height,
        shape.inverse_half_height,         level.traits.rows};
    const float u_offset = set_lanes(&placement->u, &u_line), v_offset = set_lanes(&placement->v, &v_line);
    const float disc = level.radius + BLOCK_RADIUS * MAX(u_line.inverse_half, v_line.inverse_half);
    uint64_t reached = 0, inner = 0;
    const int end = (TILE_BLOCKS - 1 - __builtin_clzll(blocks)) / FLOAT_LANES + 1;
    for (int i = __builtin_ctzll(blocks) / FLOAT_LANES; i < end; i++) {
        const crossing_t u = cross_blocks(&placement->u, &u_line, u_offset, i);
        const crossing_t v = cross_blocks(&placement->v, &v_line, v_offset, i);
        const uint64_t in_disc =
            less_bits(u.centres * u.centres + v.centres * v.centres, splat_float(disc * disc));
        reached |= (u.reached & v.reached & in_disc) << i * FLOAT_LANES;
        inner |= (u.inner & v.inner) << i * FLOAT_LANES;
        const ints_t rows = whole_texels(v.positions);
        const windows_t windows = windows_at(&level, whole_texels(u.positions), rows);
        placement->windows.vectors[i] = windows.offsets;
        placement->u.texels.vectors[i] = twice_over(u.positions - windows.columns * TEXEL_ONE);
        placement->v.texels.vectors[i] = twice_over(v.positions - rows * TEXEL_ONE);
    }
    placement->inner = inner;
    return blocks & reached;
}

// Spreading 32 bits from memory takes only a load, where 16 take a shuffle as well.
INLINE lanes_t splat_pair(const block_ints_t *pairs, size_t block) {
    const ints_t zero = {0};
    return (lanes_t)(zero + pairs->blocks[block]);
}

INLINE void stamp_large(const brush_t *brush, const placement_t *placement, uint64_t blocks, bool partial) {
    const axis_t *u = &placement->u, *v = &placement->v;
    const lanes_t reaches[] = {splat(u->reach), splat(v->reach)};
    const bool tall = v->span >= TALL_SPAN;
    for (; blocks; blocks &= blocks - 1) {
        const size_t block = (size_t)__builtin_ctzll(blocks);
        spot_t spots[BLOCK_VECTORS];
        for (int i = 0; i < BLOCK_VECTORS; i++) {
            spots[i].u = splat_pair(&u->texels, block) + u->texel_lanes[i];
            spots[i].v = splat_pair(&v->texels, block) + v->texel_lanes[i];
            if (!partial)
                continue;
            spots[i].u = greater(spots[i].u, splat(0));
            spots[i].v = greater(spots[i].v, splat(0));
            spots[i].share = edge_share((lanes_t[]){splat_pair(&u->distances, block) + u->distance_lanes[i],
                                                    splat_pair(&v->distances, block) + v->distance_lanes[i]},
                                        reaches);
        }
        brush_block(brush, block,
                    (window_t){brush->level.texels + placement->windows.blocks[block], tall, partial}, spots);
    }
}
