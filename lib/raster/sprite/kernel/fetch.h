// Bilinear sampling of a mip level. How the texels are fetched suits the instruction set; the sums do not
// depend on it.
#pragma once

#include "raster/sprite/kernel/simd.h"

// For each of a vector of blocks, where the texels around it start in the level.
typedef struct {
    ints_t offsets, columns;
} texel_windows_t;

// A block whose positions span this much of a level's height is tall: it needs more than eight rows.
enum { TALL_SPAN = 6 * TEXEL_ONE };

// What is worth prefetching of a window: in how many more columns and rows a block's samples may start.
typedef struct {
    uint32_t columns, rows, planes;
} window_span_t;

// For each lane, a plane's two texels above the position and its two below.
typedef struct {
    lanes_t above, below;
} texel_taps_t;

#if VECTOR_BYTES == 64

#define FETCH_LAYOUT LAYOUT_STRIPS

INLINE texel_windows_t windows_at(const mip_level_t *level, ints_t columns, ints_t rows) {
    const ints_t strips = (ints_t)scale_down((lanes_t)columns, splat(DIVIDE_UP(1 << 16, STRIP_STEP)));
    return (texel_windows_t){(strips * (int32_t)level->rows + rows) * STRIP_WIDTH, strips * STRIP_STEP};
}

typedef struct {
    const uint8_t *texels;
    size_t plane_bytes;
    texel_taps_t indices;
    bool tall;
} fetched_t;

INLINE lanes_t indices_of(const mip_level_t *level, lanes_t u, lanes_t v) {
    (void)level;
    return (u >> TEXEL_SHIFT) | ((v >> (TEXEL_SHIFT - 4)) & 0xF0);
}

INLINE fetched_t fetch(const mip_level_t *level, const uint8_t *texels, const lanes_t *indices, bool tall,
                       size_t pair_bytes) {
    (void)pair_bytes;
    const unsigned_lanes_t above = (unsigned_lanes_t)*indices * 0x0101 + 0x0100;
    const unsigned_lanes_t below = above + STRIP_WIDTH * 0x0101;
    return (fetched_t){texels, level->plane_bytes, {(lanes_t)above, (lanes_t)below}, tall};
}

INLINE texel_taps_t taps_of(const fetched_t *fetched, size_t plane) {
    const uint8_t *table = fetched->texels + plane * fetched->plane_bytes;
    texel_taps_t taps = {look_up(table, fetched->indices.above), look_up(table, fetched->indices.below)};
    if (fetched->tall)
        taps = (texel_taps_t){look_further(taps.above, table, fetched->indices.above),
                              look_further(taps.below, table, fetched->indices.below)};
    return taps;
}

// A prefetch outside the level does no harm.
INLINE void prefetch_window(const mip_level_t *level, const uint8_t *at, window_span_t span) {
    for (uint32_t plane = 0; plane < span.planes; plane++, at += level->plane_bytes) {
        __builtin_prefetch(at);
        __builtin_prefetch((at + 64));
        __builtin_prefetch((at + 128));
        __builtin_prefetch((at + (span.rows * TEXEL_ONE >= TALL_SPAN ? 192 : 128)));
    }
}

#else

#define FETCH_LAYOUT LAYOUT_PAIRS

INLINE texel_windows_t windows_at(const mip_level_t *level, ints_t columns, ints_t rows) {
    return (texel_windows_t){(columns * (int32_t)level->rows + rows) * (int32_t)level->pair_bytes, columns};
}

// Rows of eight pairs, one for each pixel, a third of the way to being transposed.
typedef struct {
    zipped_t rows[4];
    size_t below; // the pair at which the lower entry begins
} fetched_t;

INLINE lanes_t indices_of(const mip_level_t *level, lanes_t u, lanes_t v) {
    return (u >> TEXEL_SHIFT) * (int16_t)level->rows + (v >> TEXEL_SHIFT);
}

INLINE fetched_t fetch(const mip_level_t *level, const uint8_t *texels, const lanes_t *lanes, bool tall,
                       size_t pair_bytes) {
    (void)level, (void)tall;
    const lane_index_t *indices = (const lane_index_t *)lanes;
    // Hides where they came from: scalar loads are cheaper than the lane extractions that would replace them.
    __asm__("" : "+r"(indices) : "m"(*lanes));
    fetched_t fetched;
    fetched.below = pair_bytes / 2;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        fetched.rows[i] = zip_16(load_rows(texels, indices + 2 * i, pair_bytes),
                                 load_rows(texels, indices + 2 * i + 1, pair_bytes));
    return fetched;
}

INLINE lanes_t half_of(zipped_t zipped, size_t half) {
    return half ? zipped.high : zipped.low;
}

INLINE lanes_t column_of(const fetched_t *fetched, size_t column) {
    const zipped_t *rows = fetched->rows;
    const zipped_t first = zip_32(half_of(rows[0], column & 4), half_of(rows[1], column & 4));
    const zipped_t second = zip_32(half_of(rows[2], column & 4), half_of(rows[3], column & 4));
    return half_of(zip_64(half_of(first, column & 2), half_of(second, column & 2)), column & 1);
}

INLINE texel_taps_t taps_of(const fetched_t *fetched, size_t plane) {
    return (texel_taps_t){column_of(fetched, plane), column_of(fetched, fetched->below + plane)};
}

INLINE void prefetch_window(const mip_level_t *level, const uint8_t *at, window_span_t span) {
    const size_t column = (size_t)level->rows * level->pair_bytes,
                 last = (size_t)(span.rows + 1) * level->pair_bytes;
    for (uint32_t i = 0; i <= span.columns; i++, at += column) {
        __builtin_prefetch(at);
        __builtin_prefetch(at + last);
    }
}

#endif

// Light from 0 to LIGHT_ONE, and cover from 0 to SHARE_ONE.
typedef struct {
    lanes_t light[3], cover;
} texels_t;

// A signed byte can hold -128 but not 128, so the weights across are f - 128 and -f, and the rows are
// negative.
INLINE lanes_t interpolate(texel_taps_t taps, lanes_t across, lanes_t down) {
    const lanes_t above = weigh_pairs(taps.above, across);
    return scale(above - weigh_pairs(taps.below, across), down) - above;
}

// The weights across, for 128ths of the way from one byte of a pair to the other.
INLINE lanes_t pair_weights(lanes_t fractions) {
    return fractions * -255 + 128;
}

INLINE lanes_t light_to_share(lanes_t light) {
    return light + (light >> 8);
}

// Which texels a vector of pixels needs, and how to weigh them.
typedef struct {
    lanes_t indices, across, down;
} texel_address_t;

INLINE void set_address(texel_address_t *address, const mip_level_t *level, lanes_t u, lanes_t v) {
    address->indices = indices_of(level, u, v);
    address->across = pair_weights((u >> (TEXEL_SHIFT - LIGHT_SHIFT)) & 127);
    address->down = (v & (TEXEL_ONE - 1)) << (15 - TEXEL_SHIFT);
}

enum { BATCH_BLOCKS = 16 };

// Some blocks of one quad's samples. All their addresses are worked out before any is read: in one loop, each
// block's chain of steps would be too long for the processor to overlap with the next's.
typedef struct {
    texel_address_t addresses[BATCH_BLOCKS][BLOCK_VECTORS];
    lanes_t shares[BATCH_BLOCKS][BLOCK_VECTORS];  // between a rectangle's edges, where they show
    lanes_t along[BATCH_BLOCKS][BLOCK_VECTORS];   // of a strip, the share of the way from its first joint
    texels_t texels[BATCH_BLOCKS][BLOCK_VECTORS]; // of a shaded quad
    uint32_t offsets[BATCH_BLOCKS];               // of their windows in the level, in bytes
    uint8_t places[BATCH_BLOCKS];                 // in the tile
    uint32_t count;
    window_span_t span;
    uint32_t tall; // a bit for each; see TALL_SPAN
    bool is_strip;
} sample_batch_t;

INLINE uint32_t batch_blocks(const sample_batch_t *batch) {
    return (uint32_t)((UINT64_C(1) << batch->count) - 1);
}

// `planes` is the level's, but at most 3. `fourth` is its fourth, if it has one.
INLINE texels_t texels_of(const lanes_t values[3], uint32_t planes, lanes_t fourth) {
    if (planes == 3)
        return (texels_t){{values[0], values[1], values[2]}, light_to_share(fourth)};
    return (texels_t){{values[0], values[0], values[0]}, light_to_share(values[planes - 1])};
}

INLINE texels_t sample(const mip_level_t *level, const uint8_t *texels, const texel_address_t *address,
                       uint32_t planes, bool tall) {
    const fetched_t fetched =
        fetch(level, texels, &address->indices, tall, planes <= 2 ? GREY_PAIR_BYTES : PAIR_BYTES);
    lanes_t values[3];
#pragma GCC unroll 3
    for (size_t plane = 0; plane < planes; plane++)
        values[plane] = interpolate(taps_of(&fetched, plane), address->across, address->down);
    return texels_of(values, planes,
                     planes == 3 && level->planes == 4
                         ? interpolate(taps_of(&fetched, 3), address->across, address->down)
                         : values[0]);
}
