// Bilinear sampling of a mip level. How the texels are fetched suits the instruction set; the sums do not
// depend on it.
#pragma once

#include "raster/kernel/simd.h"

// Positions in a level are in texels from the centre of the first, with this many fraction bits.
enum { TEXEL_SHIFT = 11, TEXEL_ONE = 1 << TEXEL_SHIFT };

// The texels around a block, and where they start.
typedef struct {
    const uint8_t *texels;
    int64_t left;
} window_t;

// For each plane and lane, the two texels above the position and the two below it.
typedef struct {
    lanes_t above[MIP_MOST_PLANES], below[MIP_MOST_PLANES];
} taps_t;

#if VECTOR_BYTES == 64

#define FETCH_LAYOUT LAYOUT_STRIPS

// A block that spans this much of a level's height needs more than eight rows.
enum { TALL_SPAN = 6 * TEXEL_ONE };

INLINE window_t window_at(const mip_level_t *level, uint32_t column, uint32_t row) {
    const uint32_t strip = column / STRIP_STEP;
    return (window_t){level->texels + (size_t)(strip * level->rows + row) * STRIP_WIDTH, strip * STRIP_STEP};
}

INLINE taps_t fetch(const mip_level_t *level, const uint8_t *texels, lanes_t u, lanes_t v, uint32_t planes,
                    int32_t span) {
    const lanes_t index = (u >> TEXEL_SHIFT) | ((v >> (TEXEL_SHIFT - 4)) & 0xF0);
    const lanes_t above = multiply_add_wrapped(index, 0x0101, 0x0100);
    const lanes_t below = multiply_add_wrapped(index, 0x0101, 0x0100 + STRIP_WIDTH * 0x0101);
    taps_t taps = {0};
#pragma GCC unroll 4
    for (uint32_t plane = 0; plane < planes; plane++) {
        const uint8_t *table = texels + (size_t)plane * level->plane_bytes;
        taps.above[plane] = look_up(table, above, span >= TALL_SPAN);
        taps.below[plane] = look_up(table, below, span >= TALL_SPAN);
    }
    return taps;
}

#else

#define FETCH_LAYOUT LAYOUT_PAIRS

enum { TALL_SPAN = 0 };

INLINE window_t window_at(const mip_level_t *level, uint32_t column, uint32_t row) {
    return (window_t){level->texels + (size_t)(column * level->rows + row) * PAIR_BYTES, column};
}

// Loads each pixel's taps as a row of eight pairs, and transposes the rows.
INLINE taps_t fetch(const mip_level_t *level, const uint8_t *texels, lanes_t u, lanes_t v, uint32_t planes,
                    int32_t span) {
    (void)planes, (void)span;
    _Alignas(lanes_t) uint16_t indices[LANES];
    *(lanes_t *)indices = (u >> TEXEL_SHIFT) * (int16_t)level->rows + (v >> TEXEL_SHIFT);
    // Scalar loads are cheaper than the lane extractions that the compiler would put in their place.
    __asm__("" : "+m"(indices));
    zipped_t rows[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        rows[i] = zip_16(load_rows(texels, indices + 2 * i), load_rows(texels, indices + 2 * i + 1));
    const zipped_t above[] = {zip_32(rows[0].low, rows[1].low), zip_32(rows[2].low, rows[3].low)};
    const zipped_t below[] = {zip_32(rows[0].high, rows[1].high), zip_32(rows[2].high, rows[3].high)};
    const zipped_t a01 = zip_64(above[0].low, above[1].low), a23 = zip_64(above[0].high, above[1].high);
    const zipped_t b01 = zip_64(below[0].low, below[1].low), b23 = zip_64(below[0].high, below[1].high);
    return (taps_t){{a01.low, a01.high, a23.low, a23.high}, {b01.low, b01.high, b23.low, b23.high}};
}

#endif

// Light from 0 to LIGHT_ONE, and cover from 0 to SHARE_ONE.
typedef struct {
    lanes_t light[3], cover;
} texels_t;

// `u` and `v` count from the window's corner. `span` is how far `v` ranges in the block.
INLINE texels_t sample(const mip_level_t *level, const uint8_t *texels, lanes_t u, lanes_t v,
                       mip_planes_t planes, int32_t span) {
    const uint32_t count = mip_plane_count(planes);
    const taps_t taps = fetch(level, texels, u, v, count, span);
    // A signed byte can hold -128 but not 128, so the weights are f - 128 and -f and the rows are negative.
    const lanes_t across =
        multiply_add_wrapped((u >> (TEXEL_SHIFT - LIGHT_SHIFT)) & 127, (uint16_t)-255, 128);
    const lanes_t down = (v & (TEXEL_ONE - 1)) << (15 - TEXEL_SHIFT);
    lanes_t values[MIP_MOST_PLANES] = {0};
#pragma GCC unroll 4
    for (uint32_t plane = 0; plane < count; plane++) {
        const lanes_t above = weigh_pairs(taps.above[plane], across);
        values[plane] = scale(above - weigh_pairs(taps.below[plane], across), down) - above;
    }
    const bool colored = planes >= PLANES_RGB;
    const lanes_t cover = values[count - 1];
    return (texels_t){{values[0], values[colored], values[2 * colored]}, cover + (cover >> 8)};
}
