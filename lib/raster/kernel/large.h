// Draws a card of any size. Each block finds its own window in the level, and 16-bit lanes count from there.
#pragma once

#include "raster/kernel.h"
#include "raster/kernel/brush.h"

// The fraction bits of what steps from block to block.
enum { STEP_SHIFT = 16 };

// 16 bits reach only 32 pixels, so the middle of a wider card is left out of its distances, and a block
// that lies far outside is moved nearer.
enum { EDGE_MOST_HALF = 15, EDGE_MOST_DISTANCE = 24, TEXEL_MOST_DISTANCE = 10 };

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

// An axis in floating point, in pixels.
typedef struct {
    float origin; // the distance of the tile's first pixel from the card's centre line
    float across, down, half;
    uint32_t texels;
} line_t;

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
    const int64_t origin = to_steps((line->origin + line->half) * density + TEXEL_OFFSET);
    axis->texel = (ramp_t){origin + least * (1 << (STEP_SHIFT - TEXEL_SHIFT)), across * BLOCK_WIDTH,
                           down * BLOCK_HEIGHT};
    axis->last_texel = (int64_t)(line->texels - 1) * TEXEL_ONE;
    axis->span = abs(texel_across) * (BLOCK_WIDTH - 1) + abs(texel_down) * (BLOCK_HEIGHT - 1);

    const int64_t edge_across = to_steps(line->across), edge_down = to_steps(line->down);
    const int64_t half = to_steps(line->half);
    axis->edge = (ramp_t){to_steps(line->origin), edge_across * BLOCK_WIDTH, edge_down * BLOCK_HEIGHT};
    axis->middle = MAX(half - (EDGE_MOST_HALF << STEP_SHIFT), 0);
    axis->reach = (int16_t)(round_steps(half - axis->middle, EDGE_SHIFT) + EDGE_MARGIN);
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
    float outer_limit[2], inner_limit[2];
    for (int i = 0; i < 2; i++) {
        const float rim = MAX(lines[i].half / (float)lines[i].texels, 0.5F) + lines[i].half * 0x1p-10F;
        const float limit = MAX(lines[i].half - rim - block_radius(&lines[i]), 0);
        const float outer = lines[i].half + 0.5F + block_radius(&lines[i]);
        outer_limit[i] = outer * outer;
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

// A card as it lies on a tile.
typedef struct {
    axis_t u, v;
    uint64_t inner; // the blocks that keep away from its edges
} placement_t;

// Returns those of `blocks` that the card reaches.
static uint64_t place_large(placement_t *placement, const card_t *card, const tile_t *tile, uint64_t blocks) {
    const large_shape_t *shape = &card->large;
    const float x = (float)tile->x + 0.5F - shape->x, y = (float)tile->y + 0.5F - shape->y;
    const line_t lines[] = {{x * shape->cosine - y * shape->sine, shape->cosine, -shape->sine,
                             shape->half_width, card->level->width},
                            {x * shape->sine + y * shape->cosine, shape->sine, shape->cosine,
                             shape->half_height, card->level->height}};
    uint64_t inner = 0;
    blocks &= covered_blocks(lines, card->level->radius, &inner);
    if (blocks) {
        set_axis(&placement->u, &lines[0]);
        set_axis(&placement->v, &lines[1]);
    }
    placement->inner = inner;
    return blocks;
}

INLINE void stamp_large(const brush_t *brush, const placement_t *restrict placement, uint64_t blocks,
                        bool partial) {
    const axis_t *across = &placement->u, *down = &placement->v;
    const lanes_t reaches[] = {splat(across->reach), splat(down->reach)};
    for (; blocks; blocks &= blocks - 1) {
        const int64_t block = __builtin_ctzll(blocks);
        const int64_t u = least_texel(across, block, partial), v = least_texel(down, block, partial);
        const int64_t column = (partial ? MAX(u, 0) : u) >> TEXEL_SHIFT,
                      row = (partial ? MAX(v, 0) : v) >> TEXEL_SHIFT;
        const window_t window = window_at(&brush->level, (uint32_t)column, (uint32_t)row);
        const lanes_t first_u = splat(u - window.left * TEXEL_ONE), first_v = splat(v - row * TEXEL_ONE);
        const lanes_t distance_u = edge_distance(across, block), distance_v = edge_distance(down, block);
        spot_t spot = {.texels = window.texels, .tall = down->span >= TALL_SPAN, .partial = partial};
        for (int i = 0; i < BLOCK_VECTORS; i++) {
            spot.u[i] = first_u + across->texel_lanes[i];
            spot.v[i] = first_v + down->texel_lanes[i];
            if (!partial)
                continue;
            spot.u[i] = greater(spot.u[i], splat(0));
            spot.v[i] = greater(spot.v[i], splat(0));
            spot.shares[i] = edge_share(
                (lanes_t[]){distance_u + across->edge_lanes[i], distance_v + down->edge_lanes[i]}, reaches);
        }
        brush_block(brush, (size_t)block, &spot);
    }
}
