// Draws a slice of a patch.
#pragma once

#include "raster/sprite/kernel/place_patch.h"

// A float for each pixel of a block.
enum { BLOCK_FLOATS = BLOCK_PIXELS / FLOAT_LANES };
typedef union {
    floats_t vectors[BLOCK_FLOATS];
    float pixels[BLOCK_PIXELS];
} block_floats_t;

static const block_floats_t float_columns = {
    .pixels = {BLOCK_COLUMNS, BLOCK_COLUMNS, BLOCK_COLUMNS, BLOCK_COLUMNS}};
static const block_floats_t float_rows = {.pixels = {BLOCK_ROW(0), BLOCK_ROW(1), BLOCK_ROW(2), BLOCK_ROW(3)}};

_Static_assert(BATCH_BLOCKS % PATCH_MAX_SAMPLES == 0, "a batch holds all the sets of a block");

// An edge's distance within a block, and what turns that into its part of a pixel's share.
typedef struct {
    lanes_t lanes[BLOCK_VECTORS], limit, gain;
} edge_lanes_t;

// What all the blocks of a slice share.
typedef struct {
    const tile_t *tile;
    const patch_t *patch;
    patch_placement_t placement;
    edge_lanes_t edges[PATCH_EDGES];
    lanes_t tints[2][4]; // of a strip: at its first joint, and the change to its last
} patch_painter_t;

INLINE lanes_t block_lanes(const block_ints_t *origins, const block_steps_t *steps, size_t rank, int vector) {
    return splat_pair(origins, rank) + pixel_columns.vectors[vector] * splat_pair(&steps->across, rank) +
           pixel_rows.vectors[vector] * splat_pair(&steps->down, rank);
}

// How far each pixel of a strip is from its first joint to its second.
INLINE lanes_t share_along(const patch_placement_t *placement, size_t rank, int vector) {
    const lanes_t along = block_lanes(&placement->along, &placement->along_steps, rank, vector);
    return lesser(greater(along, splat(0)), splat(ALONG_ONE - 1)) << (15 - ALONG_SHIFT);
}

INLINE void locate_set(sample_batch_t *restrict batch, size_t index, const shader_t *shader,
                       const sample_set_t *set, size_t rank) {
    set_window(batch, index, shader, set->windows.blocks[rank]);
#pragma GCC unroll 2
    for (int i = 0; i < BLOCK_VECTORS; i++)
        set_address(&batch->addresses[index][i], &shader->level,
                    greater(block_lanes(&set->origins[0], &set->steps[0], rank, i), splat(0)),
                    greater(block_lanes(&set->origins[1], &set->steps[1], rank, i), splat(0)));
}

// Fills a batch with the sets of the first of some blocks, and returns those that are left.
INLINE uint64_t locate_sets(sample_batch_t *restrict batch, const shader_t *shader,
                            const patch_placement_t *placement, uint64_t ranks, uint32_t samples) {
    uint32_t count = 0, tall = 0;
    batch->span = span_of(shader, (BLOCK_WIDTH - 1) * TEXEL_ONE, BLOCK_HEIGHT * TEXEL_ONE);
    for (; ranks && count < BATCH_BLOCKS; ranks &= ranks - 1) {
        const size_t rank = (size_t)__builtin_ctzll(ranks);
        tall |= (uint32_t)(placement->tall >> rank & 1) * ((1U << samples) - 1) << count;
        for (int i = 0; batch->is_strip && i < BLOCK_VECTORS; i++)
            batch->along[count][i] = share_along(placement, rank, i);
#pragma GCC unroll 2
        for (uint32_t i = 0; i < samples; i++)
            locate_set(batch, count++, shader, &placement->samples[i], rank);
    }
    batch->count = count;
    batch->tall = tall;
    return ranks;
}

INLINE lanes_t mean_of_rows(lanes_t a, lanes_t b) {
    const zipped_t pairs = unzip_rows(a, b);
    return (lanes_t)(((unsigned_lanes_t)pairs.low + (unsigned_lanes_t)pairs.high) >> 1);
}

// The mean of each pair of rows in two blocks of samples.
INLINE void halve_rows(texels_t mean[BLOCK_VECTORS], const texels_t rows[2 * BLOCK_VECTORS], bool is_grey) {
#pragma GCC unroll 2
    for (size_t i = 0; i < BLOCK_VECTORS; i++) {
        const texels_t a = rows[2 * i], b = rows[2 * i + 1];
        const lanes_t first = mean_of_rows(a.light[0], b.light[0]);
        mean[i] = (texels_t){{first, is_grey ? first : mean_of_rows(a.light[1], b.light[1]),
                              is_grey ? first : mean_of_rows(a.light[2], b.light[2])},
                             mean_of_rows(a.cover, b.cover)};
    }
}

INLINE void sample_pair(const shader_t *shader, const sample_batch_t *batch, size_t first,
                        texels_t texels[BLOCK_VECTORS]) {
    texels_t rows[2 * BLOCK_VECTORS];
    sample_block(rows, shader, batch, first);
    sample_block(rows + BLOCK_VECTORS, shader, batch, first + 1);
    halve_rows(texels, rows, shader->planes == 1 || shader->planes == 2);
}

INLINE void sample_many(const shader_t *shader, const sample_batch_t *batch, size_t index, uint32_t samples,
                        texels_t texels[BLOCK_VECTORS]) {
    texels_t rows[PATCH_MAX_SAMPLES / 2 * BLOCK_VECTORS];
    for (uint32_t first = 0; first < samples; first += 2) {
        sample_pair(shader, batch, index + first, texels);
        if (samples == 2)
            return;
        memcpy(&rows[(size_t)first / 2 * BLOCK_VECTORS], texels, BLOCK_VECTORS * sizeof *texels);
    }
    for (size_t left = samples / 4; left > 0; left /= 2)
        for (size_t i = 0; i < left; i++)
            halve_rows(&rows[i * BLOCK_VECTORS], &rows[2 * i * BLOCK_VECTORS], false);
    // cppcheck-suppress uninitvar ; there are at least two samples
    memcpy(texels, rows, BLOCK_VECTORS * sizeof *texels);
}

// How much of each pixel lies within the edges. Two that are less than a pixel apart leave only their gap.
INLINE lanes_t share_within(const patch_painter_t *painter, size_t rank, int vector) {
    lanes_t parts[PATCH_EDGES];
#pragma GCC unroll 4
    for (size_t i = 0; i < PATCH_EDGES; i++) {
        const edge_lanes_t *edge = &painter->edges[i];
        const lanes_t distances = splat_pair(&painter->placement.edges[i], rank) + edge->lanes[vector];
        parts[i] =
            lesser(greater(distances, i % 2 ? -edge->limit : splat(0)), i % 2 ? splat(0) : edge->limit) *
            edge->gain;
    }
    const lanes_t along = greater(parts[0] + parts[1], splat(0)),
                  across = greater(parts[2] + parts[3], splat(0));
    return scale(along - (along >> 14) + along, across - (across >> 14) + across);
}

// What the solids and the camera leave of half a vector of pixels, from 0 to SHARE_ONE.
INLINE floats_t share_by_depth(const shader_t *shader, const patch_painter_t *painter, size_t block,
                               int half) {
    const patch_t *patch = painter->patch;
    const floats_t x = float_columns.vectors[half] +
                       ((float)painter->tile->x + block_columns.blocks[block] * BLOCK_WIDTH + 0.5F),
                   y = float_rows.vectors[half] +
                       ((float)painter->tile->y + block_rows.blocks[block] * BLOCK_HEIGHT + 0.5F);
    const floats_t depths = line_values(patch->depth, x, y) /
                            clamp_floats(line_values(patch->w, x, y), patch->least_w, patch->most_w);
    floats_t share = splat_float(SHARE_ONE);
    if (shader->fading >> block & 1)
        share =
            clamp_floats((shader->canvas->depth.vectors[block * BLOCK_FLOATS + half] + patch->sink - depths) *
                             shader->quad->fade_rate,
                         0, SHARE_ONE);
    if (!shader->quad->patch.is_near)
        return share;
    const float *fade = patch->plane.fade;
    const floats_t ahead = clamp_floats((depths - fade[0]) * (1 / (fade[1] - fade[0])), 0, 1);
    return share * (ahead * ahead * (3 - 2 * ahead));
}

INLINE void tint_along(uniforms_t *uniforms, const patch_painter_t *painter, lanes_t share) {
#pragma GCC unroll 4
    for (int channel = 0; channel < 4; channel++)
        uniforms->tint[channel] = painter->tints[0][channel] + scale(painter->tints[1][channel], share);
}

INLINE void draw_patch_block(shader_t *shader, const patch_painter_t *painter, size_t rank,
                             const sample_batch_t *batch, size_t index, uint32_t samples) {
    const patch_placement_t *placement = &painter->placement;
    const size_t block = (size_t)placement->blocks.blocks[rank];
    const bool is_deep = shader->quad->patch.is_near || (shader->fading >> block & 1);
    texels_t texels[BLOCK_VECTORS];
    if (samples == 1)
        sample_block(texels, shader, batch, index);
    else
        sample_many(shader, batch, index, samples, texels);
    soft_step_t step = {0};
    if (shader->mode == BLEND_MODE_SOFT)
        step = soft_begin_block(&shader->canvas->soft, block);
#pragma GCC unroll 2
    for (int i = 0; i < BLOCK_VECTORS; i++) {
        if (batch->is_strip)
            tint_along(&shader->uniforms, painter, batch->along[index][i]);
        lanes_t share = placement->inner >> rank & 1 ? splat(SHARE_ONE) : share_within(painter, rank, i);
        if (is_deep)
            share = scale(share, to_shares(share_by_depth(shader, painter, block, 2 * i),
                                           share_by_depth(shader, painter, block, 2 * i + 1)));
        blend_fragment(shader, block * BLOCK_VECTORS + i,
                       &(fragment_t){&shader->uniforms, texels[i], true, share}, &step);
    }
    if (shader->mode == BLEND_MODE_SOFT)
        soft_end_block(&shader->canvas->soft, block, &step);
}

// `planes` is a constant, as are the rest in the commonest cases.
INLINE void draw_patch_blocks(shader_t shader, const patch_painter_t *painter, uint32_t planes,
                              blend_mode_t mode, uint32_t samples) {
    shader.mode = mode;
    prepare_shader(&shader, planes);
    sample_batch_t batch;
    batch.is_strip = painter->patch->kind == PATCH_STRIP;
    for (uint64_t ranks = painter->placement.shown; ranks;) {
        const uint64_t left = locate_sets(&batch, &shader, &painter->placement, ranks, samples);
        // A clear set may share a pixel with one that is not.
        for (uint32_t clear = batch_blocks(&batch) & ~prepare_batch(&batch, &shader); clear;
             clear &= clear - 1)
            memset(batch.texels[__builtin_ctz(clear)], 0, sizeof batch.texels[0]);
        for (size_t index = 0; ranks != left; ranks &= ranks - 1, index += samples)
            draw_patch_block(&shader, painter, (size_t)__builtin_ctzll(ranks), &batch, index, samples);
    }
}

INLINE void draw_patch_planes(const shader_t *shader, const patch_painter_t *painter, uint32_t planes) {
    const uint32_t samples = shader->quad->patch.samples;
    if (shader->mode == BLEND_MODE_PLAIN && samples == 1)
        draw_patch_blocks(*shader, painter, planes, BLEND_MODE_PLAIN, 1);
    else if (shader->mode == BLEND_MODE_PLAIN && samples == 2)
        draw_patch_blocks(*shader, painter, planes, BLEND_MODE_PLAIN, 2);
    else
        draw_patch_blocks(*shader, painter, planes, shader->mode, samples);
}

// Two segments see the same distances to their joint, with opposite signs, and a pixel that lies on it
// goes to the earlier. Of two opposite edges, the first adds a share and the second takes one away.
INLINE void prepare_edges(patch_painter_t *painter) {
    for (size_t i = 0; i < PATCH_EDGES; i++) {
        const screen_line_t line = painter->patch->edges[i];
        const int32_t limit = painter->patch->is_joint[i] ? 1 : EDGE_ONE;
        edge_lanes_t *edge = &painter->edges[i];
        for (int j = 0; j < BLOCK_VECTORS; j++)
            edge->lanes[j] =
                pixel_columns.vectors[j] *
                    nearest(line.across * painter->placement.spacing.across * EDGE_ONE) +
                pixel_rows.vectors[j] * nearest(line.down * painter->placement.spacing.down * EDGE_ONE) +
                splat(i % 2 ? -limit / 2 : limit / 2);
        edge->limit = splat(limit);
        edge->gain = splat((SHARE_ONE + 1) / 2 / limit);
    }
}

// The patches of a busy band do not all fit in the cache.
INLINE void prefetch_patch(const sprite_quad_t *quad) {
    for (size_t at = 0; quad->form == QUAD_PATCH && at < offsetof(patch_t, depth) + 64; at += 64)
        __builtin_prefetch((const uint8_t *)quad->patch.patch + at);
}

// Returns those of `blocks` that it drew.
static __attribute__((noinline)) uint64_t draw_patch(canvas_t *canvas, const tile_t *tile,
                                                     const sprite_quad_t *quad, blend_mode_t mode,
                                                     uint64_t blocks, uint64_t fading) {
    const patch_t *patch = quad->patch.patch;
    patch_painter_t painter;
    place_patch(&painter.placement, canvas->grid, quad, tile, blocks);
    blocks = 0;
    for (uint64_t ranks = painter.placement.shown; ranks; ranks &= ranks - 1)
        blocks |= UINT64_C(1) << painter.placement.blocks.blocks[__builtin_ctzll(ranks)];
    if (!blocks)
        return 0;
    painter.tile = tile;
    painter.patch = patch;
    if (painter.placement.shown & ~painter.placement.inner)
        prepare_edges(&painter);
    for (int channel = 0; patch->kind == PATCH_STRIP && channel < 4; channel++) {
        const float tint = quad->tint[channel];
        painter.tints[0][channel] = splat(nearest(tint * patch->strip.tints[0][channel]));
        painter.tints[1][channel] =
            splat(nearest(tint * patch->strip.tints[1][channel])) - painter.tints[0][channel];
    }
    const shader_t shader = {.canvas = canvas, .quad = quad, .mode = mode, .fading = fading};
    switch (quad->level->planes) {
    case SHADED_PLANES: draw_patch_planes(&shader, &painter, SHADED_PLANES); break;
    case 1: draw_patch_planes(&shader, &painter, 1); break;
    case 2: draw_patch_planes(&shader, &painter, 2); break;
    default: draw_patch_planes(&shader, &painter, 3);
    }
    return blocks;
}
