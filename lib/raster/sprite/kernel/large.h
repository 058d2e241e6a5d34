// Draws a quad of any size. Each block gets its own window in the level, and 16-bit lanes count from there.
#pragma once

#include "raster/sprite/gaps.h"
#include "raster/sprite/kernel.h"
#include "raster/sprite/kernel/shade.h"

// 16 bits reach only 32 pixels or 16 texels, so the middle of a wider quad is left out of its distances, and
// a block that lies far outside is moved nearer.
enum { EDGE_MAX_HALF = 15, EDGE_MAX_DISTANCE = 24, TEXEL_MAX_DISTANCE = 10 };

// No pixel of a block is further than this from its centre.
#define BLOCK_RADIUS 3.81F

static const per_block_t block_columns = {.blocks = {BLOCK_ROW(BLOCK_COLUMNS)}};
static const per_block_t block_rows = {.blocks = {BLOCK_ROW(0), BLOCK_ROW(1), BLOCK_ROW(2), BLOCK_ROW(3),
                                                  BLOCK_ROW(4), BLOCK_ROW(5), BLOCK_ROW(6), BLOCK_ROW(7)}};

#define COARSE_COLUMNS 0, 1, 2, 3
#define COARSE_ROW(value) value, value, value, value
static const per_block_t coarse_columns = {.blocks = {COARSE_ROW(COARSE_COLUMNS)}};
static const per_block_t coarse_rows = {
    .blocks = {COARSE_ROW(0), COARSE_ROW(1), COARSE_ROW(2), COARSE_ROW(3)}};

static const sample_grid_t pixel_grid = {&block_columns, &block_rows, 1, 1, 1, BLOCK_RADIUS};
static const sample_grid_t coarse_grid = {&coarse_columns, &coarse_rows, 0.5F, 15 / 14.0F, 7 / 6.0F, 4.14F};

typedef union {
    ints_t vectors[TILE_BLOCKS / FLOAT_LANES];
    int32_t blocks[TILE_BLOCKS];
} block_ints_t;

// An axis in a grid's units, measured from the quad's centre line.
typedef struct {
    float first;        // the distance of the tile's first pixel
    float across, down; // from unit to unit
    float half;
} axis_line_t;

// One of a quad's two axes, as it lies on a tile. A pixel's value is its block's plus its lane's.
typedef struct {
    block_ints_t texels, distances; // each in both halves of its word, for splat_pair
    lanes_t texel_lanes[BLOCK_VECTORS], distance_lanes[BLOCK_VECTORS];
    axis_line_t line;
    int32_t span;  // of texel_lanes, which start from 0
    int32_t reach; // the distance at which nothing is left
} axis_t;

typedef struct {
    axis_t u, v;
    block_ints_t windows; // offsets in the level
    uint64_t inner;       // the blocks in which the quad's edges do not show
    bool has_edges;       // place_edges has been called
} quad_placement_t;

INLINE int16_t nearest(float value) {
    return (int16_t)(int32_t)(value + ROUNDER - ROUNDER);
}

INLINE ints_t twice_over(ints_t values) {
    return (ints_t)(((words_t)values & UINT16_MAX) | (words_t)values << 16);
}

INLINE int first_vector(uint64_t blocks) {
    return __builtin_ctzll(blocks) / FLOAT_LANES;
}

INLINE int last_vector(uint64_t blocks) {
    return (TILE_BLOCKS - 1 - __builtin_clzll(blocks)) / FLOAT_LANES;
}

// Of the first pixels of a vector of blocks.
INLINE floats_t block_distances(const sample_grid_t *grid, const axis_line_t *line, int vector) {
    return line->first + grid->columns->vectors[vector] * (line->across * BLOCK_WIDTH) +
           grid->rows->vectors[vector] * (line->down * BLOCK_HEIGHT);
}

// Constants that take a block's distance along one axis to its texel position, and to whether the quad
// reaches it.
typedef struct {
    axis_line_t line;
    float to_centre, radius, inverse_half;
    float density, to_least_position, last_position; // in the units of TEXEL_ONE
} axis_transform_t;

INLINE axis_transform_t set_axis(axis_t *axis, const sample_grid_t *grid, axis_line_t line, float texels) {
    const float middle = texels * (TEXEL_ONE / 2.0F), inverse_half = 1 / line.half,
                density = middle * inverse_half;
    const float steps[] = {line.across * grid->across, line.down * grid->down};
    const int16_t across = nearest(steps[0] * density), down = nearest(steps[1] * density);
    axis->line = line;
    axis->span = abs(across) * (BLOCK_WIDTH - 1) + abs(down) * (BLOCK_HEIGHT - 1);
    const int16_t least =
        (int16_t)((across * (BLOCK_WIDTH - 1) + down * (BLOCK_HEIGHT - 1) - axis->span) >> 1);
    for (int i = 0; i < BLOCK_VECTORS; i++)
        axis->texel_lanes[i] = pixel_columns.vectors[i] * across + pixel_rows.vectors[i] * down - least;
    const float sideways = steps[0] * ((BLOCK_WIDTH - 1) / 2.0F),
                downwards = steps[1] * ((BLOCK_HEIGHT - 1) / 2.0F);
    return (axis_transform_t){.line = line,
                              .to_centre = sideways + downwards,
                              .radius = fabsf(sideways) + fabsf(downwards),
                              .inverse_half = inverse_half,
                              .density = density,
                              .to_least_position = middle + TEXEL_OFFSET * TEXEL_ONE + (float)least,
                              .last_position = 2 * middle - TEXEL_ONE};
}

// One axis of a vector of blocks.
typedef struct {
    uint64_t reached, inner;
    floats_t centres; // where 1 is the quad's edge
    ints_t positions; // the block's lowest texel position in the level
} axis_blocks_t;

INLINE axis_blocks_t cross_blocks(const sample_grid_t *grid, const axis_transform_t *transform, int vector) {
    const floats_t distances = block_distances(grid, &transform->line, vector),
                   centres = absolute(distances + transform->to_centre);
    const floats_t positions = clamp_floats(distances * transform->density + transform->to_least_position,
                                            -TEXEL_MAX_DISTANCE * TEXEL_ONE, transform->last_position);
    return (axis_blocks_t){
        .reached = less_bits(centres, splat_float(transform->line.half + 0.5F + transform->radius)),
        .inner = less_bits(centres, splat_float(transform->line.half - 0.5F - transform->radius)),
        .centres = centres * transform->inverse_half,
        .positions = __builtin_convertvector(positions, ints_t)};
}

INLINE ints_t whole_texels(ints_t positions) {
    // The result fits 16 bits, so the lanes' own maximum serves.
    return (ints_t)greater((lanes_t)(positions >> TEXEL_SHIFT), splat(0));
}

// Where a vector of blocks starts in a map of gaps, and how large a gap there would hold all that it samples.
typedef struct {
    ints_t first, cells;
} gap_span_t;

INLINE gap_span_t gap_span(ints_t positions, int32_t span) {
    const ints_t first = whole_texels(positions) >> GAP_SHIFT;
    return (gap_span_t){first, ((whole_texels(positions + span) + 1) >> GAP_SHIFT) - first + 1};
}

INLINE uint64_t blocks_in_gaps(const mip_level_t *level, const block_ints_t *places,
                               const block_ints_t *sides, uint64_t blocks) {
    uint64_t found = 0;
    for (; blocks; blocks &= blocks - 1) {
        const size_t block = (size_t)__builtin_ctzll(blocks), place = (size_t)places->blocks[block];
        found |= (uint64_t)(MIN(level->gaps[0][place], level->gaps[1][place]) >= sides->blocks[block])
                 << block;
    }
    return found;
}

// Returns those of `blocks` that the quad's texture reaches.
static uint64_t place_large(quad_placement_t *restrict placement, const sample_grid_t *grid,
                            const sprite_quad_t *quad, const tile_t *tile, uint64_t blocks) {
    const large_shape_t *shape = &quad->large;
    const mip_level_t level = *quad->level;
    const float x = ((float)tile->x + 0.5F - shape->x) * grid->scale,
                y = ((float)tile->y + 0.5F - shape->y) * grid->scale;
    const float cosine = shape->cosine, sine = shape->sine;
    const axis_transform_t u_transform =
        set_axis(&placement->u, grid,
                 (axis_line_t){x * cosine - y * sine, cosine, -sine, shape->half_width * grid->scale},
                 level.traits.columns);
    const axis_transform_t v_transform =
        set_axis(&placement->v, grid,
                 (axis_line_t){x * sine + y * cosine, sine, cosine, shape->half_height * grid->scale},
                 level.traits.rows);
    const float disc = level.radius + grid->radius * MAX(u_transform.inverse_half, v_transform.inverse_half);
    uint64_t reached = 0, inner = level.has_rim ? 0 : UINT64_MAX;
    block_ints_t gap_places, gap_sides;
    for (int i = first_vector(blocks); i <= last_vector(blocks); i++) {
        const axis_blocks_t u = cross_blocks(grid, &u_transform, i), v = cross_blocks(grid, &v_transform, i);
        const uint64_t in_disc =
            less_bits(u.centres * u.centres + v.centres * v.centres, splat_float(disc * disc));
        reached |= (u.reached & v.reached & in_disc) << i * FLOAT_LANES;
        inner |= (u.inner & v.inner) << i * FLOAT_LANES;
        const ints_t rows = whole_texels(v.positions);
        const texel_windows_t windows = windows_at(&level, whole_texels(u.positions), rows);
        placement->windows.vectors[i] = windows.offsets;
        placement->u.texels.vectors[i] = twice_over(u.positions - windows.columns * TEXEL_ONE);
        placement->v.texels.vectors[i] = twice_over(v.positions - rows * TEXEL_ONE);
        if (!level.gaps[0])
            continue;
        const gap_span_t across = gap_span(u.positions, placement->u.span),
                         down = gap_span(v.positions, placement->v.span);
        gap_places.vectors[i] = down.first * (int32_t)gaps_along(level.width) + across.first;
        gap_sides.vectors[i] = (ints_t)greater((lanes_t)across.cells, (lanes_t)down.cells);
    }
    placement->inner = inner;
    blocks &= reached;
    return level.gaps[0] ? blocks & ~blocks_in_gaps(&level, &gap_places, &gap_sides, blocks) : blocks;
}

// Sets what draw_large needs for partial blocks.
static void place_edges(axis_t *axis, const sample_grid_t *grid, uint64_t blocks) {
    const axis_line_t line = axis->line;
    const float half = MIN(line.half, EDGE_MAX_HALF), middle = line.half - half;
    axis->reach = nearest(half * EDGE_ONE) + EDGE_MARGIN;
    for (int i = 0; i < BLOCK_VECTORS; i++)
        axis->distance_lanes[i] = pixel_columns.vectors[i] * nearest(line.across * grid->across * EDGE_ONE) +
                                  pixel_rows.vectors[i] * nearest(line.down * grid->down * EDGE_ONE);
    for (int i = first_vector(blocks); i <= last_vector(blocks); i++) {
        floats_t distances = block_distances(grid, &line, i);
        distances = clamp_floats(distances - clamp_floats(distances, -middle, middle), -EDGE_MAX_DISTANCE,
                                 EDGE_MAX_DISTANCE);
        axis->distances.vectors[i] = twice_over((ints_t)(distances * EDGE_ONE + ROUNDER));
    }
}

// Spreading 32 bits from memory takes only a load, where 16 take a shuffle as well.
INLINE lanes_t splat_pair(const block_ints_t *pairs, size_t block) {
    const ints_t zero = {0};
    return (lanes_t)(zero + pairs->blocks[block]);
}

INLINE void locate_block(sample_batch_t *restrict batch, size_t index, const shader_t *shader,
                         const quad_placement_t *placement, size_t block, bool partial) {
    const axis_t *u = &placement->u, *v = &placement->v;
    batch->places[index] = (uint8_t)block;
    set_window(batch, index, shader, placement->windows.blocks[block]);
#pragma GCC unroll 2
    for (int i = 0; i < BLOCK_VECTORS; i++) {
        set_address(&batch->addresses[index][i], &shader->level,
                    greater(splat_pair(&u->texels, block) + u->texel_lanes[i], splat(0)),
                    greater(splat_pair(&v->texels, block) + v->texel_lanes[i], splat(0)));
        if (partial)
            batch->shares[index][i] =
                !placement->has_edges
                    ? splat(SHARE_ONE)
                    : edge_share((lanes_t[]){splat_pair(&u->distances, block) + u->distance_lanes[i],
                                             splat_pair(&v->distances, block) + v->distance_lanes[i]},
                                 (lanes_t[]){splat(u->reach), splat(v->reach)});
    }
}

INLINE void draw_large(const shader_t *shader, const quad_placement_t *placement, uint64_t blocks,
                       bool partial) {
    sample_batch_t batch;
    batch.tall = placement->v.span >= TALL_SPAN ? UINT32_MAX : 0;
    batch.span = span_of(shader, placement->u.span, placement->v.span);
    while (blocks) {
        uint32_t count = 0;
        for (; blocks && count < BATCH_BLOCKS; blocks &= blocks - 1)
            locate_block(&batch, count++, shader, placement, (size_t)__builtin_ctzll(blocks), partial);
        batch.count = count;
        draw_batch(shader, &batch, partial);
    }
}
