// Draws a dot. It is upright and its level is separated, so each term is sampled once for each column and
// once for each row, and a pixel takes only their product.
#pragma once

#include "raster/sprite/kernel/speck_canvas.h"

INLINE unsigned_lanes_t pair_at(const int16_t *pair) {
    int32_t both;
    memcpy(&both, pair, sizeof both);
    return (unsigned_lanes_t)spread(both);
}

// Both axes are sampled at once, in pairs of lanes: a column's, and then a row's.
typedef struct {
    lanes_t indices, weights;
    lanes_t shares; // between the edges. Negative, as weigh_pairs is, so that it can be a whole 2^15
} dot_axes_t;

// For a vector of columns and rows, from a pixel that counts from the dot's first.
INLINE dot_axes_t dot_axes(const sprite_quad_t *quad, size_t x, size_t y) {
    const small_shape_t *shape = &quad->small;
    const unsigned_lanes_t lanes = (unsigned_lanes_t)(pixel_rows.vectors[0] * BLOCK_WIDTH +
                                                      pixel_columns.vectors[0]),
                           places = (unsigned_lanes_t)spread((int32_t)(x | y << 16)) + lanes / 2;
    // u has no step down, and v none across.
    const unsigned_lanes_t steps =
        pair_at(&shape->across[RAMP_TEXEL_U]) | pair_at(&shape->down[RAMP_TEXEL_U]);
    const lanes_t texels = (lanes_t)(pair_at(&shape->origins[RAMP_TEXEL_U]) + places * steps),
                  at = lesser(greater(texels, splat(0)), spread(quad->level->separated->last));
    const lanes_t distances = (lanes_t)(pair_at(&shape->origins[RAMP_EDGE_U]) + places * EDGE_ONE);
    return (dot_axes_t){(at >> TEXEL_SHIFT) + (lanes_t)(lanes % 2 * SEPARATED_MAX_SIDE),
                        pair_weights((at >> (TEXEL_SHIFT - LIGHT_SHIFT)) & 127),
                        edge_inside(distances, (lanes_t)pair_at(shape->reaches)) * -256};
}

// A block's width of a dot and a height of up to PAIRED_ROWS, from such a pixel.
typedef struct {
    uint32_t x, y;
    size_t height;
} dot_part_t;

INLINE void draw_dot_part(speck_canvas_t *restrict canvas, const sprite_quad_t *quad,
                          const uniforms_t *uniforms, dot_part_t part, uint32_t planes, uint32_t terms) {
    const separated_level_t *level = quad->level->separated;
    dot_axes_t axes[PAIRED_VECTORS];
#pragma GCC unroll 2
    for (size_t i = 0; i < PAIRED_VECTORS; i++)
        axes[i] = dot_axes(quad, part.x + i * LANES / 2, part.y + i * LANES / 2);
    // Both are doubled, and unsigned, so their product has the units of light.
    lanes_t columns[MIP_MAX_PLANES][SEPARATED_MAX_TERMS], rows[SEPARATED_MAX_TERMS][PAIRED_VECTORS];
#pragma GCC unroll 24
    for (size_t n = 0; n < planes * terms; n++) {
        const size_t plane = n / terms, term = n % terms;
        lanes_t pairs[PAIRED_VECTORS];
#pragma GCC unroll 2
        for (size_t i = 0; i < PAIRED_VECTORS; i++) {
            pairs[i] =
                scale(weigh_pairs(pairs_at(level->terms[plane][term], axes[i].indices), axes[i].weights),
                      axes[i].shares);
            pairs[i] = add_saturated(pairs[i], pairs[i]);
            if (plane == 0)
                rows[term][i] = odds_first(pairs[i]);
        }
        columns[plane][term] = repeat_evens(pairs);
    }
    size_t row = 0,
           at = window_start(small_left(&quad->small, canvas->x) + (int32_t)part.x, quad->small.top + part.y);
    do {
        lanes_t values[MIP_MAX_PLANES] = {0};
#pragma GCC unroll 24
        for (size_t n = 0; n < planes * terms; n++)
            values[n / terms] += scale_down(columns[n / terms][n % terms],
                                            repeat_column((const lane_index_t *)rows[n % terms] + 2 * row));
        blend_speck(
            canvas, at,
            &(fragment_t){uniforms, texels_of(values, MIN(planes, 3), values[planes - 1]), .partial = false});
        at += STRIP_LANES;
    } while ((row += VECTOR_ROWS) < part.height);
}

INLINE void draw_short_dot(speck_canvas_t *canvas, const sprite_quad_t *quad, uint32_t planes, bool covers) {
    const uniforms_t uniforms = speck_uniforms(canvas, quad, covers);
    const dot_part_t whole = {.height = (size_t)quad->small.bottom - quad->small.top};
    if (planes == 1 && quad->level->traits.terms == MIRRORED_TERMS)
        draw_dot_part(canvas, quad, &uniforms, whole, planes, MIRRORED_TERMS);
    else
        draw_dot_part(canvas, quad, &uniforms, whole, planes, FEW_TERMS);
}

INLINE void draw_dot(speck_canvas_t *canvas, const sprite_quad_t *quad, uint32_t planes, bool covers) {
    const small_shape_t *shape = &quad->small;
    const uniforms_t uniforms = speck_uniforms(canvas, quad, covers);
    const int32_t left = small_left(shape, canvas->x);
    const uint32_t width = (uint32_t)(small_right(shape, canvas->x) - left),
                   height = (uint32_t)shape->bottom - shape->top;
    for (uint32_t y = 0; y < height; y += PAIRED_ROWS)
        for (uint32_t x = (uint32_t)MAX(-left, 0); x < width; x += BLOCK_WIDTH)
            draw_dot_part(canvas, quad, &uniforms, (dot_part_t){x, y, MIN(height - y, PAIRED_ROWS)}, planes,
                          SEPARATED_MAX_TERMS);
}
