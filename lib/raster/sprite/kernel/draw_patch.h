// Draws a slice of a patch. Each pixel's place in the texture is worked out in floats.
#pragma once

#include "raster/sprite/kernel/large.h"

// A float for each pixel of a block.
enum { BLOCK_FLOATS = BLOCK_PIXELS / FLOAT_LANES };
typedef union {
    floats_t vectors[BLOCK_FLOATS];
    float pixels[BLOCK_PIXELS];
} block_floats_t;

#define ROW_CENTRES 0.5F, 1.5F, 2.5F, 3.5F, 4.5F, 5.5F, 6.5F, 7.5F
static const block_floats_t centre_columns = {.pixels = {ROW_CENTRES, ROW_CENTRES, ROW_CENTRES, ROW_CENTRES}};
static const block_floats_t centre_rows = {
    .pixels = {BLOCK_ROW(0.5F), BLOCK_ROW(1.5F), BLOCK_ROW(2.5F), BLOCK_ROW(3.5F)}};

// Every layout holds a window of this many texels a side.
enum { WINDOW_TEXELS = 10 };

INLINE floats_t line_values(screen_line_t line, floats_t x, floats_t y) {
    return line.at + line.down * y + line.across * x;
}

// Returns those of `blocks` that the patch reaches, and sets those in which its edges do not show.
static uint64_t reach_blocks(const patch_t *patch, const tile_t *tile, uint64_t blocks, uint64_t *inner) {
    uint64_t reached = 0;
    *inner = 0;
    for (int i = first_vector(blocks); i <= last_vector(blocks); i++) {
        const floats_t x = block_columns.vectors[i] * BLOCK_WIDTH + ((float)tile->x + BLOCK_WIDTH / 2.0F),
                       y = block_rows.vectors[i] * BLOCK_HEIGHT + ((float)tile->y + BLOCK_HEIGHT / 2.0F);
        floats_t most = splat_float(1), least = most;
        for (const screen_line_t *edge = patch->edges; edge < patch->edges + PATCH_EDGES; edge++) {
            const float radius =
                fabsf(edge->across) * (BLOCK_WIDTH / 2.0F) + fabsf(edge->down) * (BLOCK_HEIGHT / 2.0F);
            const floats_t centres = line_values(*edge, x, y);
            most = lesser_floats(most, centres + radius);
            least = lesser_floats(least, centres - radius);
        }
        reached |= less_bits(splat_float(0), most) << i * FLOAT_LANES;
        *inner |= less_bits(splat_float(0), least) << i * FLOAT_LANES;
    }
    return blocks & reached;
}

// What all the blocks of a slice share.
typedef struct {
    shader_t shader;
    const patch_t *patch;
    uint64_t inner;
    float texels[2]; // the level's sides, in the units of TEXEL_ONE
    // Of a plane: for each sample in the present row of blocks, its position in the level at the left of the
    // tile, and the step from block to block.
    block_floats_t origins[PATCH_MAX_SAMPLES][2], steps[PATCH_MAX_SAMPLES][2];
    lanes_t tints[2][4]; // of a strip: at its first joint, and the change to its last
} patch_painter_t;

// The rows of a block's samples lie closer than its pixels', so that they fit one window.
INLINE void place_row(patch_painter_t *painter, float left, float top, uint32_t samples) {
    const patch_t *patch = painter->patch;
    const screen_line_t lines[] = {patch->plane.u, patch->plane.v};
    const float spacing = 1 / (float)samples;
    for (uint32_t sample = 0; sample < samples; sample++)
        for (int i = 0; i < BLOCK_FLOATS; i++) {
            const floats_t x = left + centre_columns.vectors[i],
                           y = top + (centre_rows.vectors[i] + (float)(sample * BLOCK_HEIGHT)) * spacing;
            const floats_t inverse =
                1 / greater_floats(line_values(patch->w, x, y), splat_float(patch->least_w / 2));
            for (int axis = 0; axis < 2; axis++) {
                const floats_t scales = inverse * painter->texels[axis];
                painter->origins[sample][axis].vectors[i] =
                    line_values(lines[axis], x, y) * scales + TEXEL_OFFSET * TEXEL_ONE;
                painter->steps[sample][axis].vectors[i] = lines[axis].across * BLOCK_WIDTH * scales;
            }
        }
}

// Returns the first texel that the positions need, and counts them from there.
INLINE int32_t open_window(block_floats_t *positions, float texels, lanes_t lanes[BLOCK_VECTORS]) {
    for (int i = 0; i < BLOCK_FLOATS; i++)
        positions->vectors[i] = clamp_floats(positions->vectors[i], 0, texels - TEXEL_ONE);
    const float *at = positions->pixels;
    const float above = MIN(at[0], at[BLOCK_WIDTH - 1]),
                below = MIN(at[BLOCK_PIXELS - BLOCK_WIDTH], at[BLOCK_PIXELS - 1]);
    const int32_t first = (int32_t)MIN(above, below) & -TEXEL_ONE;
    for (int i = 0; i < BLOCK_VECTORS; i++)
        lanes[i] = lesser(
            to_shares(positions->vectors[2 * i] - (float)first, positions->vectors[2 * i + 1] - (float)first),
            splat(WINDOW_TEXELS * TEXEL_ONE - 1));
    return first >> TEXEL_SHIFT;
}

INLINE void sample_positions(const patch_painter_t *painter, block_floats_t positions[2], uint32_t planes,
                             texels_t texels[BLOCK_VECTORS]) {
    const mip_level_t *level = &painter->shader.level;
    lanes_t u[BLOCK_VECTORS], v[BLOCK_VECTORS];
    const int32_t column = open_window(&positions[0], painter->texels[0], u),
                  row = open_window(&positions[1], painter->texels[1], v);
    const texel_windows_t window = windows_at(level, (ints_t){0} + column, (ints_t){0} + row);
    texel_address_t addresses[BLOCK_VECTORS];
    for (int i = 0; i < BLOCK_VECTORS; i++)
        set_address(&addresses[i], level, u[i] + splat((int64_t)(column - window.columns[0]) * TEXEL_ONE),
                    v[i]);
    if (planes == SHADED_PLANES) {
        shade_texels(texels, painter->shader.quad->level, (size_t)window.offsets[0], addresses, true);
        return;
    }
    for (int i = 0; i < BLOCK_VECTORS; i++)
        texels[i] = sample(level, level->texels + window.offsets[0], &addresses[i], planes, true);
}

typedef int16_t block_row_t __attribute__((vector_size(BLOCK_WIDTH * sizeof(int16_t)), may_alias));

// One channel of each of a block's samples, row by row.
typedef union {
    lanes_t vectors[PATCH_MAX_SAMPLES][BLOCK_VECTORS];
    block_row_t rows[PATCH_MAX_SAMPLES * BLOCK_HEIGHT];
} sample_rows_t;

// Leaves each pixel's mean as the first sample.
INLINE void average_rows(sample_rows_t *channel, uint32_t samples) {
    const int shift = __builtin_ctz(samples);
    for (uint32_t row = 0; row < BLOCK_HEIGHT; row++) {
        block_row_t sum = {0};
        for (uint32_t i = 0; i < samples; i++)
            sum += channel->rows[row * samples + i] >> shift;
        channel->rows[row] = sum;
    }
}

INLINE void sample_plane_once(const patch_painter_t *painter, uint32_t sample, float column, uint32_t planes,
                              texels_t texels[BLOCK_VECTORS]) {
    block_floats_t positions[2];
    for (int axis = 0; axis < 2; axis++)
        for (int i = 0; i < BLOCK_FLOATS; i++)
            positions[axis].vectors[i] =
                painter->origins[sample][axis].vectors[i] + painter->steps[sample][axis].vectors[i] * column;
    sample_positions(painter, positions, planes, texels);
}

INLINE void sample_plane(const patch_painter_t *painter, float column, uint32_t planes,
                         texels_t texels[BLOCK_VECTORS]) {
    const uint32_t samples = painter->shader.quad->patch.samples, colors = planes == 1 || planes == 2 ? 1 : 3;
    sample_rows_t light[3], cover;
    for (uint32_t sample = 0; sample < samples; sample++) {
        sample_plane_once(painter, sample, column, planes, texels);
        if (samples == 1)
            return;
        for (int i = 0; i < BLOCK_VECTORS; i++) {
            for (uint32_t channel = 0; channel < colors; channel++)
                light[channel].vectors[sample][i] = texels[i].light[channel];
            cover.vectors[sample][i] = texels[i].cover;
        }
    }
    for (uint32_t channel = 0; channel < colors; channel++)
        average_rows(&light[channel], samples);
    average_rows(&cover, samples);
    for (int i = 0; i < BLOCK_VECTORS; i++)
        texels[i] = (texels_t){
            {light[0].vectors[0][i], light[colors / 2].vectors[0][i], light[colors - 1].vectors[0][i]},
            cover.vectors[0][i]};
}

// Also sets how far along the strip each pixel is.
INLINE void sample_strip(const patch_painter_t *painter, float left, float top, uint32_t planes,
                         texels_t texels[BLOCK_VECTORS], block_floats_t *along) {
    const strip_mapping_t *strip = &painter->patch->strip;
    block_floats_t positions[2];
    for (int i = 0; i < BLOCK_FLOATS; i++) {
        const floats_t x = left + centre_columns.vectors[i], y = top + centre_rows.vectors[i];
        const floats_t share =
            clamp_floats(line_values(strip->along, x, y) /
                             greater_floats(line_values(strip->length, x, y), splat_float(1e-6F)),
                         0, 1);
        const floats_t widths = strip->widths[0] * (1 - share) + strip->widths[1] * share;
        positions[0].vectors[i] = (strip->u[0] + (strip->u[1] - strip->u[0]) * share) * painter->texels[0] +
                                  TEXEL_OFFSET * TEXEL_ONE;
        positions[1].vectors[i] =
            (line_values(strip->aside, x, y) / widths + 0.5F) * painter->texels[1] + TEXEL_OFFSET * TEXEL_ONE;
        along->vectors[i] = share * SHARE_ONE;
    }
    sample_positions(painter, positions, planes, texels);
}

// The share of each pixel that lies between two opposite edges.
INLINE floats_t between(const screen_line_t edges[2], floats_t x, floats_t y) {
    const floats_t sum = clamp_floats(line_values(edges[0], x, y), -0.5F, 0.5F) +
                         clamp_floats(line_values(edges[1], x, y), -0.5F, 0.5F);
    return greater_floats(sum, splat_float(0));
}

// What the edges, the solids and the camera leave of a vector of pixels, from 0 to SHARE_ONE.
INLINE floats_t patch_share(const patch_painter_t *painter, size_t block, int vector, float left, float top,
                            bool is_near) {
    const patch_t *patch = painter->patch;
    const shader_t *shader = &painter->shader;
    const floats_t x = left + centre_columns.vectors[vector], y = top + centre_rows.vectors[vector];
    floats_t share = splat_float(SHARE_ONE);
    if (is_near || shader->fading >> block & 1) {
        const floats_t depths = line_values(patch->depth, x, y) /
                                clamp_floats(line_values(patch->w, x, y), patch->least_w, patch->most_w);
        if (shader->fading >> block & 1)
            share = clamp_floats(
                (shader->canvas->depth.vectors[block * BLOCK_FLOATS + vector] + patch->sink - depths) *
                    shader->quad->fade_rate,
                0, SHARE_ONE);
        if (is_near) {
            const float *fade = patch->plane.fade;
            const floats_t ahead = clamp_floats((depths - fade[0]) * (1 / (fade[1] - fade[0])), 0, 1);
            share *= ahead * ahead * (3 - 2 * ahead);
        }
    }
    if (!(painter->inner >> block & 1))
        share *= between(&patch->edges[0], x, y) * between(&patch->edges[2], x, y);
    return share;
}

INLINE void draw_patch_blocks(patch_painter_t *painter, const tile_t *tile, uint64_t blocks, uint32_t planes,
                              patch_kind_t kind) {
    const shader_t *shader = &painter->shader;
    const patch_shape_t *shape = &shader->quad->patch;
    const bool is_near = kind == PATCH_PLANE && shape->nearest < painter->patch->plane.fade[1];
    uniforms_t uniforms = shader->uniforms;
    for (size_t placed = BLOCKS_DOWN; blocks; blocks &= blocks - 1) {
        const size_t block = (size_t)__builtin_ctzll(blocks), row = block / BLOCKS_ACROSS;
        const float column = block_columns.blocks[block], left = (float)tile->x + column * BLOCK_WIDTH,
                    top = (float)tile->y + block_rows.blocks[block] * BLOCK_HEIGHT;
        texels_t texels[BLOCK_VECTORS];
        block_floats_t along;
        if (kind == PATCH_PLANE && row != placed)
            place_row(painter, (float)tile->x, top, shape->samples);
        placed = row;
        if (kind == PATCH_PLANE)
            sample_plane(painter, column, planes, texels);
        else
            sample_strip(painter, left, top, planes, texels, &along);
        soft_step_t step = {0};
        if (shader->mode == BLEND_MODE_SOFT)
            step = soft_begin_block(&shader->canvas->soft, block);
        for (int i = 0; i < BLOCK_VECTORS; i++) {
            for (int channel = 0; kind == PATCH_STRIP && channel < 4; channel++)
                uniforms.tint[channel] = painter->tints[0][channel] +
                                         scale(painter->tints[1][channel],
                                               to_shares(along.vectors[2 * i], along.vectors[2 * i + 1]));
            const fragment_t fragment = {
                &uniforms, texels[i], true,
                to_shares(patch_share(painter, block, 2 * i, left, top, is_near),
                          patch_share(painter, block, 2 * i + 1, left, top, is_near))};
            blend_fragment(shader, block * BLOCK_VECTORS + i, &fragment, &step);
        }
        if (shader->mode == BLEND_MODE_SOFT)
            soft_end_block(&shader->canvas->soft, block, &step);
    }
}

INLINE void draw_patch_of_kind(patch_painter_t *painter, const tile_t *tile, uint64_t blocks,
                               patch_kind_t kind) {
    if (painter->shader.planes == 1)
        draw_patch_blocks(painter, tile, blocks, 1, kind);
    else if (painter->shader.planes == SHADED_PLANES)
        draw_patch_blocks(painter, tile, blocks, SHADED_PLANES, kind);
    else if (painter->shader.planes == 2)
        draw_patch_blocks(painter, tile, blocks, 2, kind);
    else
        draw_patch_blocks(painter, tile, blocks, 3, kind);
}

// Returns those of `blocks` that it drew.
static __attribute__((noinline)) uint64_t draw_patch(canvas_t *canvas, const tile_t *tile,
                                                     const sprite_quad_t *quad, blend_mode_t mode,
                                                     uint64_t blocks) {
    const patch_t *patch = quad->patch.patch;
    patch_painter_t painter;
    uint64_t fading = 0;
    if (canvas->has_depth) {
        blocks &= blocks_beyond(&canvas->farthest, quad->patch.nearest - patch->sink);
        fading = ~blocks_beyond(&canvas->nearest,
                                quad->patch.farthest - patch->sink + SHARE_ONE / quad->fade_rate);
    }
    if (!blocks)
        return 0;
    blocks = reach_blocks(patch, tile, blocks, &painter.inner);
    painter.patch = patch;
    painter.shader = (shader_t){.canvas = canvas, .quad = quad, .mode = mode, .fading = fading};
    prepare_shader(&painter.shader, MIN(quad->level->planes, 3));
    painter.texels[0] = quad->level->traits.columns * TEXEL_ONE;
    painter.texels[1] = quad->level->traits.rows * TEXEL_ONE;
    if (patch->kind == PATCH_PLANE) {
        draw_patch_of_kind(&painter, tile, blocks, PATCH_PLANE);
        return blocks;
    }
    for (int channel = 0; channel < 4; channel++) {
        const float tint = quad->tint[channel];
        painter.tints[0][channel] = splat(nearest(tint * patch->strip.tints[0][channel]));
        painter.tints[1][channel] =
            splat(nearest(tint * patch->strip.tints[1][channel])) - painter.tints[0][channel];
    }
    draw_patch_of_kind(&painter, tile, blocks, PATCH_STRIP);
    return blocks;
}
