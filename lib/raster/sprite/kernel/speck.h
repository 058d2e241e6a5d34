// Draws a speck, at any angle, from a level that is looked up in registers.
#pragma once

#include "raster/sprite/kernel/speck_canvas.h"

INLINE lanes_t tiny_plane(const mip_level_t *level, size_t plane, const texel_address_t *address) {
    const uint8_t *table = level->tiny->planes[plane];
    return interpolate((texel_taps_t){pairs_within(table, address->indices),
                                      pairs_within(table + level->width, address->indices)},
                       address->across, address->down);
}

INLINE texels_t sample_tiny(const mip_level_t *level, lanes_t u, lanes_t v, uint32_t planes) {
    u = lesser(greater(u, splat(0)), spread(level->tiny->last[0]));
    v = lesser(greater(v, splat(0)), spread(level->tiny->last[1]));
    texel_address_t address;
    set_address(&address, level, u, v);
    address.indices = (v >> TEXEL_SHIFT) * spread(level->tiny->width) + (u >> TEXEL_SHIFT);
    lanes_t values[MIP_MAX_PLANES];
#pragma GCC unroll 4
    for (size_t plane = 0; plane < planes; plane++)
        values[plane] = tiny_plane(level, plane, &address);
    return texels_of(values, MIN(planes, 3), values[planes - 1]);
}

// Draws a block's width of a speck, from a column of the tile.
INLINE void draw_speck_part(speck_canvas_t *restrict canvas, const sprite_quad_t *quad,
                            const uniforms_t *uniforms, int32_t left, uint32_t planes) {
    const small_shape_t *shape = &quad->small;
    const unsigned_lanes_t lanes =
        (unsigned_lanes_t)(pixel_rows.vectors[0] * BLOCK_WIDTH + pixel_columns.vectors[0]);
    const unsigned_lanes_t x = lanes / VECTOR_ROWS + (uint16_t)(left - small_left(shape, canvas->x)),
                           y = lanes % VECTOR_ROWS;
    unsigned_lanes_t ramps[RAMP_COUNT], steps[RAMP_COUNT];
#pragma GCC unroll 4
    for (int ramp = 0; ramp < RAMP_COUNT; ramp++) {
        const unsigned_lanes_t down = (unsigned_lanes_t)splat(shape->down[ramp]);
        ramps[ramp] = (uint16_t)shape->origins[ramp] + x * (uint16_t)shape->across[ramp] + y * down;
        steps[ramp] = down * VECTOR_ROWS;
    }
    const lanes_t reaches[] = {splat(shape->reaches[0]), splat(shape->reaches[1])};
    const mip_level_t level = *quad->level;
    const size_t end = window_start(0, DIVIDE_UP((size_t)shape->bottom, VECTOR_ROWS) * VECTOR_ROWS);
    size_t at = window_start(left, shape->top);
    do {
        blend_speck(
            canvas, at,
            &(fragment_t){
                uniforms,
                sample_tiny(&level, (lanes_t)ramps[RAMP_TEXEL_U], (lanes_t)ramps[RAMP_TEXEL_V], planes), true,
                edge_share((lanes_t[]){(lanes_t)ramps[RAMP_EDGE_U], (lanes_t)ramps[RAMP_EDGE_V]}, reaches)});
#pragma GCC unroll 4
        for (int ramp = 0; ramp < RAMP_COUNT; ramp++)
            ramps[ramp] += steps[ramp];
    } while ((at += STRIP_LANES) < end);
}

INLINE void draw_speck(speck_canvas_t *canvas, const sprite_quad_t *quad, uint32_t planes, bool covers) {
    const uniforms_t uniforms = speck_uniforms(canvas, quad, covers);
    const int32_t right = small_right(&quad->small, canvas->x);
    int32_t left = MAX(small_left(&quad->small, canvas->x), 0);
    do
        draw_speck_part(canvas, quad, &uniforms, left, planes);
    while (__builtin_expect((left += BLOCK_WIDTH) < right, 0));
}
