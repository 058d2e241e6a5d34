// The fragment shader: samples a quad's texture at a block of pixels and blends it into the canvas.
#pragma once

#include "raster/sprite/kernel/canvas.h"
#include "raster/sprite/kernel/material.h"

#define BLOCK_ROW(value) value, value, value, value, value, value, value, value
#define BLOCK_COLUMNS 0, 1, 2, 3, 4, 5, 6, 7
static const block_pixels_t pixel_columns = {
    .pixels = {BLOCK_COLUMNS, BLOCK_COLUMNS, BLOCK_COLUMNS, BLOCK_COLUMNS}};
static const block_pixels_t pixel_rows = {.pixels = {BLOCK_ROW(0), BLOCK_ROW(1), BLOCK_ROW(2), BLOCK_ROW(3)}};

// `mode` and `planes` are constants wherever speed matters, so each pair gets a loop of its own.
typedef struct {
    canvas_t *canvas;
    const sprite_quad_t *quad;
    blend_mode_t mode;
    uint32_t planes; // 1, 2, 3 for colour with or without cover, or SHADED_PLANES
    uint64_t fading; // the blocks in which a solid is near
    mip_level_t level;
    uniforms_t uniforms;
} shader_t;

INLINE void prepare_shader(shader_t *shader, uint32_t planes) {
    const sprite_quad_t *quad = shader->quad;
    shader->planes = planes;
    shader->level = *quad->level;
    shader->uniforms = (uniforms_t){
        .tint = {splat(quad->tint[0]), splat(quad->tint[1]), splat(quad->tint[2]), splat(quad->tint[3])},
        .doublings = quad->doublings,
        .gain = quad->doublings - (int32_t)shader->canvas->headroom,
        .covers = quad->tint[3] != 0,
        .glows = quad->glow > 0,
        .subtracts = quad->level->subtracts};
}

INLINE uint64_t blocks_beyond(const per_block_t *depths, float depth) {
    uint64_t blocks = 0;
    for (int i = 0; i < TILE_BLOCKS / FLOAT_LANES; i++)
        blocks |= less_bits(splat_float(depth), depths->vectors[i]) << i * FLOAT_LANES;
    return blocks;
}

// How many 128ths of each pixel lie between two edges, from its distance to the line between them.
INLINE lanes_t edge_inside(lanes_t distance, lanes_t reach) {
    return lesser(sub_saturated(reach, magnitude(distance)), splat(EDGE_ONE)) >> (EDGE_SHIFT - 7);
}

// How much of each pixel lies on the quad, from its distances to the two centre lines.
INLINE lanes_t edge_share(const lanes_t distances[2], const lanes_t reaches[2]) {
    const lanes_t share = edge_inside(distances[0], reaches[0]) * edge_inside(distances[1], reaches[1]);
    return share - (share >> 14) + share;
}

INLINE lanes_t depth_share(const canvas_t *canvas, const sprite_quad_t *quad, size_t at) {
    const floats_t *depths = &canvas->depth.vectors[2 * at];
    return to_shares((depths[0] - quad->depth) * quad->fade_rate,
                     (depths[1] - quad->depth) * quad->fade_rate);
}

INLINE void blend_fragment(const shader_t *shader, size_t at, const fragment_t *fragment, soft_step_t *step) {
    switch (shader->mode) {
    case BLEND_MODE_PLAIN: blend_plain(shader->canvas, at, fragment); break;
    case BLEND_MODE_TINTED: blend_tinted(shader->canvas, at, fragment); break;
    case BLEND_MODE_TWO_PASS: blend_two_pass(shader->canvas, at, fragment); break;
    case BLEND_MODE_SOFT: blend_soft(shader->canvas, at, fragment, step); break;
    }
}

// Of the first sheet, for blocks whose positions span this much.
INLINE window_span_t span_of(const shader_t *shader, int32_t across, int32_t down) {
    const uint32_t planes = shader->planes == SHADED_PLANES
                                ? planes_count(((const shaded_level_t *)shader->quad->level)->planes)
                                : shader->planes;
    return (window_span_t){(uint32_t)(across + TEXEL_ONE / 2) / TEXEL_ONE,
                           (uint32_t)(down + TEXEL_ONE / 2) / TEXEL_ONE, MIN(planes, SHEET_PLANES)};
}

INLINE void set_window(sample_batch_t *batch, size_t index, const shader_t *shader, int32_t offset) {
    batch->offsets[index] = (uint32_t)offset;
    // A coloured sprite's pairs do not stay in the cache from tile to tile, nor do the cells of an animation.
    if (shader->planes == SHADED_PLANES || (VECTOR_BYTES < 64 && shader->planes > 2))
        prefetch_window(&shader->level, shader->level.texels + offset, batch->span);
}

// Returns the blocks of a batch that may show.
INLINE uint32_t prepare_batch(sample_batch_t *batch, const shader_t *shader) {
    return shader->planes == SHADED_PLANES ? shade_batch(batch, shader->quad->level) : batch_blocks(batch);
}

INLINE void sample_block(texels_t texels[BLOCK_VECTORS], const shader_t *shader, const sample_batch_t *batch,
                         size_t index) {
#pragma GCC unroll 2
    for (int i = 0; i < BLOCK_VECTORS; i++)
        if (shader->planes == SHADED_PLANES)
            texels[i] = batch->texels[index][i];
        else
            texels[i] = sample(&shader->level, shader->level.texels + batch->offsets[index],
                               &batch->addresses[index][i], shader->planes, batch->tall >> index & 1);
}

// `shares` is NULL if the block meets neither the quad's edges nor a solid.
INLINE void blend_block(const shader_t *shader, size_t block, const texels_t texels[BLOCK_VECTORS],
                        const lanes_t *shares) {
    canvas_t *canvas = shader->canvas;
    soft_step_t step = {0};
    if (shader->mode == BLEND_MODE_SOFT)
        step = soft_begin_block(&canvas->soft, block);
#pragma GCC unroll 2
    for (int i = 0; i < BLOCK_VECTORS; i++) {
        const size_t at = block * BLOCK_VECTORS + i;
        fragment_t fragment = {&shader->uniforms, texels[i], .partial = shares != NULL};
        if (shares)
            fragment.share = shader->fading >> block & 1
                                 ? scale(shares[i], depth_share(canvas, shader->quad, at))
                                 : shares[i];
        blend_fragment(shader, at, &fragment, &step);
    }
    if (shader->mode == BLEND_MODE_SOFT)
        soft_end_block(&canvas->soft, block, &step);
}

// Draws a batch of a rectangle's blocks. It is `partial` if they meet its edges or a solid.
INLINE void draw_batch(const shader_t *shader, sample_batch_t *batch, bool partial) {
    batch->is_strip = false;
    for (uint32_t left = prepare_batch(batch, shader); left; left &= left - 1) {
        const size_t index = (size_t)__builtin_ctz(left);
        texels_t texels[BLOCK_VECTORS];
        sample_block(texels, shader, batch, index);
        blend_block(shader, batch->places[index], texels, partial ? batch->shares[index] : NULL);
    }
}
