// Vectors of VECTOR_BYTES, which the including file sets. The compiler supplies the operators; the few
// operations that C lacks come from the instruction set's header, and mean the same in each:
//
//     lesser, greater, magnitude       of signed lanes
//     add_saturated, sub_saturated     of unsigned lanes
//     scale(a, share)                  (a * share + 2^14) >> 15, signed
//     scale_down(a, b)                 a * b >> 16, unsigned
//     weigh_pairs(pairs, weights)      a lane's two unsigned bytes times its two signed ones, summed
//     pairs_at(table, indices)         for each index up to 14, that byte of 16 and the next
//     pairs_within(table, indices)     the same for indices up to 30, in TINY_BYTES
//     any_negative(a)                  whether a lane's top bit is set
//     lesser_floats, greater_floats    of floats that are not NaN
//     less_bits(a, b)                  a bit for each lane of two float vectors, set where a < b
//     to_shares(low, high)             two float vectors, truncated and clamped to 0..SHARE_ONE
//     zip_16, zip_32, zip_64           two vectors' lanes interleaved, within each 16 bytes
//     unzip_rows(a, b)                 the even rows of 16 bytes in two vectors, and the odd ones
//     zip_rows(even, odd)              the reverse
//     rows_after(a, b, rows)           a's rows of 16 bytes and then b's, less the first 1 or VECTOR_ROWS - 1
//     by_columns(a), by_rows(a)        its rows of 16 bytes interleaved, lane by lane; and the reverse
//     repeat_evens(pairs)              the first 8 even lanes of PAIRED_VECTORS, each VECTOR_ROWS times
//     odds_first(a)                    of each 2 x VECTOR_ROWS lanes, the odd ones moved to the start
//     lanes_before, lanes_after        each lane's neighbour within its 16 bytes, or 0
//     drop_alphas(pixels)              RGBA pixels packed as RGB, at the start of each 16 bytes
//     load_rows(entries, indices, size) 16 bytes from the entry at every eighth index
#pragma once

#include "raster/sprite/quad.h"

#include <stdlib.h>
#include <string.h>

// Inlining makes a loop for each kind of sprite, which would take a sanitiser minutes to compile. At -O0
// no copy shares its variables' room with another, and together they would overflow a thread's stack.
#if defined(SANITIZED) || !defined(__OPTIMIZE__)
#define INLINE static inline
#else
#define INLINE static inline __attribute__((always_inline))
#endif

typedef int16_t lanes_t __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef uint16_t unsigned_lanes_t __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef int32_t ints_t __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef uint32_t words_t __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef uint16_t lane_index_t __attribute__((may_alias)); // one lane
typedef float floats_t __attribute__((vector_size(VECTOR_BYTES), may_alias));

enum { LANES = VECTOR_BYTES / 2, FLOAT_LANES = VECTOR_BYTES / 4, BLOCK_VECTORS = BLOCK_PIXELS / LANES };

enum { VECTOR_ROWS = LANES / BLOCK_WIDTH };

// These hold a pair of lanes for each column of a block, and as many rows or more.
enum { PAIRED_VECTORS = DIVIDE_UP(2 * BLOCK_WIDTH, LANES), PAIRED_ROWS = PAIRED_VECTORS * LANES / 2 };

typedef union {
    int16_t pixels[BLOCK_PIXELS];
    lanes_t vectors[BLOCK_VECTORS];
} block_pixels_t;

typedef struct {
    lanes_t low, high;
} zipped_t;

INLINE lanes_t splat(int64_t value) {
    return (lanes_t){0} + (int16_t)value;
}

INLINE floats_t splat_float(float value) {
    return value - (floats_t){0};
}

#define RGB_ORDER                                                                                            \
    { 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14 }

#if defined __x86_64__
#include "raster/sprite/kernel/simd_x86.h"
#elif defined __aarch64__
#include "raster/sprite/kernel/simd_neon.h"
#else
#error "the rasteriser needs x86-64 or arm64"
#endif

INLINE floats_t choose(ints_t condition, floats_t yes, floats_t no) {
    return (floats_t)((condition & (ints_t)yes) | (~condition & (ints_t)no));
}

INLINE floats_t clamp_floats(floats_t values, float low, float high) {
    return lesser_floats(greater_floats(values, splat_float(low)), splat_float(high));
}

INLINE floats_t absolute(floats_t values) {
    return (floats_t)((ints_t)values & INT32_MAX);
}

// VECTOR_ROWS lanes, over and over.
INLINE lanes_t repeat_column(const lane_index_t *lanes) {
#if VECTOR_BYTES == 64
    typedef uint64_t lane_group_t;
#elif VECTOR_BYTES == 32
    typedef uint32_t lane_group_t;
#else
    typedef uint16_t lane_group_t;
#endif
    lane_group_t column;
    memcpy(&column, lanes, sizeof column);
    return (lanes_t)((lane_group_t __attribute__((vector_size(VECTOR_BYTES)))){0} + column);
}

// None may be negative.
INLINE int16_t greatest_lane(lanes_t lanes) {
    int16_t most = 0;
    for (int i = 0; i < LANES; i++)
        most = MAX(most, lanes[i]);
    return most;
}

// Adding this to a float under 2^22 leaves the nearest integer in the low bits of the sum.
#define ROUNDER 0x1.8p23F
