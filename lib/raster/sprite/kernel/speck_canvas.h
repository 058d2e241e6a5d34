// Blocks are too large for specks and dots, so a crowd of them is drawn on a canvas of its own, in windows
// that can start at any column.
#pragma once

#include "raster/sprite/kernel/shade.h"

// Each plane is cut into strips a vector high, which are stored column by column. A window may overhang them
// at either end, into a margin that each shares with the next.
enum {
    STRIPS = TILE_HEIGHT / VECTOR_ROWS,
    STRIP_LANES = (TILE_WIDTH + BLOCK_WIDTH) * VECTOR_ROWS,
    SPECK_LANES = STRIPS * STRIP_LANES + LANES
};

typedef struct {
    _Alignas(VECTOR_BYTES) int16_t light[3][SPECK_LANES];
    int16_t clear[SPECK_LANES];
    uint32_t x, headroom; // of the tile
    float glow;           // of the quads so far
    bool covers;          // some of them may have
} speck_canvas_t;

typedef int16_t window_t __attribute__((vector_size(VECTOR_BYTES), aligned(2), may_alias));

INLINE window_t *window_at(int16_t *plane, size_t at) {
    return (window_t *)(plane + at);
}

// Where a window starts in a plane. The row is the first of its strip.
INLINE size_t window_start(int32_t column, size_t row) {
    return row * (STRIP_LANES / VECTOR_ROWS) + (size_t)(column + BLOCK_WIDTH) * VECTOR_ROWS;
}

INLINE uniforms_t speck_uniforms(const speck_canvas_t *canvas, const sprite_quad_t *quad, bool covers) {
    return (uniforms_t){
        .tint = {splat(quad->tint[0]), splat(quad->tint[1]), splat(quad->tint[2]), splat(quad->tint[3])},
        .gain = quad->doublings - (int32_t)canvas->headroom,
        .covers = covers};
}

INLINE void blend_speck(speck_canvas_t *canvas, size_t at, const fragment_t *fragment) {
    const lanes_t clear = *window_at(canvas->clear, at), seen = shown(fragment, clear);
    lanes_t light[3];
    find_light(light, fragment, (lanes_t[]){seen, seen, seen});
    double_light(light, fragment->uniforms->gain);
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++)
        *window_at(canvas->light[channel], at) =
            add_saturated(*window_at(canvas->light[channel], at), light[channel]);
    if (fragment->uniforms->covers)
        *window_at(canvas->clear, at) = clear - scale(seen, cover_of(fragment));
}

// Which vector of a tile's canvas starts a strip. The rest follow a block apart.
INLINE size_t first_in_strip(size_t strip) {
    return strip / BLOCK_VECTORS * BLOCKS_ACROSS * BLOCK_VECTORS + strip % BLOCK_VECTORS;
}

INLINE void begin_specks(speck_canvas_t *specks, const canvas_t *canvas, uint32_t x) {
    memset(specks->light, 0, sizeof specks->light);
    *window_at(specks->clear, 0) = splat(0);
    for (size_t strip = 0; strip < STRIPS; strip++) {
        const lanes_t *clear = &canvas->clear[0].vectors[first_in_strip(strip)];
        int16_t *to = &specks->clear[window_start(0, strip * VECTOR_ROWS)];
#pragma GCC unroll 8
        for (size_t block = 0; block < BLOCKS_ACROSS; block++)
            *window_at(to, block * LANES) = by_columns(clear[block * BLOCK_VECTORS]);
        *window_at(to, BLOCKS_ACROSS * LANES) = splat(0);
    }
    specks->x = x;
    specks->headroom = canvas->headroom;
    specks->glow = 0;
    specks->covers = false;
}

INLINE void merge_specks(canvas_t *canvas, speck_canvas_t *specks) {
    for (size_t strip = 0; strip < STRIPS; strip++) {
        const size_t from = window_start(0, strip * VECTOR_ROWS), to = first_in_strip(strip);
#pragma GCC unroll 8
        for (size_t block = 0; block < BLOCKS_ACROSS; block++) {
            lanes_t light[3];
#pragma GCC unroll 3
            for (int channel = 0; channel < 3; channel++)
                light[channel] = by_rows(*window_at(specks->light[channel], from + block * LANES));
            add_to(canvas->light, to + block * BLOCK_VECTORS, light, 0);
        }
        for (size_t block = 0; specks->covers && block < BLOCKS_ACROSS; block++)
            canvas->clear[0].vectors[to + block * BLOCK_VECTORS] =
                by_rows(*window_at(specks->clear, from + block * LANES));
    }
    canvas->changed = canvas->live;
}
