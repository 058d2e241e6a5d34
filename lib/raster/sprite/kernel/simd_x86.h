// The operations of simd.h for SSE2, AVX2 and AVX-512.
#pragma once

#if VECTOR_BYTES == 64
#include <immintrin.h>
#define X86(name) _mm512_##name
#define REPEAT_ROW _mm512_broadcast_i32x4
#define SHIFT_ROWS(way) _mm512_bs##way##li_epi128
typedef __m512i native_t;
#elif VECTOR_BYTES == 32
#include <immintrin.h>
#define X86(name) _mm256_##name
#define REPEAT_ROW _mm256_broadcastsi128_si256
#define SHIFT_ROWS(way) _mm256_bs##way##li_epi128
typedef __m256i native_t;
#else
#include <emmintrin.h>
#define X86(name) _mm_##name
#define SHIFT_ROWS(way) _mm_bs##way##li_si128
typedef __m128i native_t;
#endif

#define BINARY(name, intrinsic)                                                                              \
    INLINE lanes_t name(lanes_t a, lanes_t b) {                                                              \
        return (lanes_t)X86(intrinsic)((native_t)a, (native_t)b);                                            \
    }

#define ZIP(bits)                                                                                            \
    INLINE zipped_t zip_##bits(lanes_t a, lanes_t b) {                                                       \
        return (zipped_t){(lanes_t)X86(unpacklo_epi##bits)((native_t)a, (native_t)b),                        \
                          (lanes_t)X86(unpackhi_epi##bits)((native_t)a, (native_t)b)};                       \
    }

BINARY(lesser, min_epi16)
BINARY(greater, max_epi16)
BINARY(add_saturated, adds_epu16)
BINARY(sub_saturated, subs_epu16)
BINARY(scale_down, mulhi_epu16)
ZIP(16)
ZIP(32)
ZIP(64)

INLINE floats_t lesser_floats(floats_t a, floats_t b) {
    return X86(min_ps)(a, b);
}

INLINE floats_t greater_floats(floats_t a, floats_t b) {
    return X86(max_ps)(a, b);
}

#if VECTOR_BYTES == 16

INLINE lanes_t magnitude(lanes_t a) {
    return greater(a, -a);
}

INLINE lanes_t scale(lanes_t a, lanes_t share) {
    const __m128i high = _mm_mulhi_epi16((__m128i)a, (__m128i)share);
    const __m128i low = _mm_srli_epi16(_mm_mullo_epi16((__m128i)a, (__m128i)share), 14);
    return (lanes_t)_mm_add_epi16(_mm_add_epi16(high, high), _mm_avg_epu16(low, _mm_setzero_si128()));
}

INLINE lanes_t weigh_pairs(lanes_t pairs, lanes_t weights) {
    const lanes_t low_weights = (lanes_t)((unsigned_lanes_t)weights << 8) >> 8;
    return (pairs & 255) * low_weights + (lanes_t)((unsigned_lanes_t)pairs >> 8) * (weights >> 8);
}

INLINE lanes_t drop_alphas(lanes_t pixels) {
    typedef uint64_t pairs_t __attribute__((vector_size(16)));
    const pairs_t pairs = ((pairs_t)pixels & 0xFFFFFF) | ((pairs_t)pixels >> 8 & 0xFFFFFF000000);
    return (lanes_t)(pairs_t){pairs[0] | pairs[1] << 48, pairs[1] >> 16};
}

INLINE lanes_t pairs_at(const uint8_t *table, lanes_t indices) {
    lanes_t pairs = {0};
#pragma GCC unroll 8
    for (int i = 0; i < LANES; i++) {
        int16_t pair;
        memcpy(&pair, table + (uint16_t)indices[i], sizeof pair);
        pairs[i] = pair;
    }
    return pairs;
}

INLINE lanes_t pairs_within(const uint8_t table[TINY_BYTES], lanes_t indices) {
    return pairs_at(table, indices);
}

#else

BINARY(scale, mulhrs_epi16)
BINARY(weigh_pairs, maddubs_epi16)

INLINE lanes_t magnitude(lanes_t a) {
    return (lanes_t)X86(abs_epi16)((native_t)a);
}

INLINE lanes_t drop_alphas(lanes_t pixels) {
    static const uint8_t order[4][16] = {RGB_ORDER, RGB_ORDER, RGB_ORDER, RGB_ORDER};
    native_t indices;
    memcpy(&indices, order, sizeof indices);
    return (lanes_t)X86(shuffle_epi8)((native_t)pixels, indices);
}

INLINE lanes_t bytes_at(const uint8_t table[16], lanes_t bytes) {
    return (lanes_t)X86(shuffle_epi8)(REPEAT_ROW(_mm_loadu_si128((const __m128i *)table)), (native_t)bytes);
}

INLINE lanes_t pairs_at(const uint8_t table[16], lanes_t indices) {
    return bytes_at(table, indices * 0x0101 + 0x0100);
}

INLINE lanes_t pairs_within(const uint8_t table[TINY_BYTES], lanes_t indices) {
#if VECTOR_BYTES == 64
    return (lanes_t)_mm512_permutexvar_epi8(
        (__m512i)(indices * 0x0101 + 0x0100),
        _mm512_castsi256_si512(_mm256_loadu_si256((const __m256i *)table)));
#else
    // This sets the top bit of each index into the second half, and such an index gives 0.
    const unsigned_lanes_t bytes = (unsigned_lanes_t)indices * 0x0101 + 0x7170;
    return bytes_at(table, (lanes_t)bytes) | bytes_at(table + 16, (lanes_t)(bytes ^ 0x8080));
#endif
}

#endif

INLINE lanes_t to_shares(floats_t low, floats_t high) {
    const floats_t most = splat_float(SHARE_ONE);
    native_t packed = X86(packs_epi32)(X86(cvttps_epi32)(lesser_floats(low, most)),
                                       X86(cvttps_epi32)(lesser_floats(high, most)));
#if VECTOR_BYTES == 64
    packed = _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed);
#elif VECTOR_BYTES == 32
    packed = _mm256_permute4x64_epi64(packed, _MM_SHUFFLE(3, 1, 2, 0));
#endif
    return greater((lanes_t)packed, splat(0));
}

#if VECTOR_BYTES == 64

INLINE bool any_negative(lanes_t a) {
    return _mm512_movepi16_mask((__m512i)a) != 0;
}

INLINE uint64_t less_bits(floats_t a, floats_t b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

// Byte i of the result is table[indices[i] % 128].
INLINE lanes_t look_up(const uint8_t *table, lanes_t indices) {
    return (lanes_t)_mm512_permutex2var_epi8(_mm512_loadu_si512(table), (__m512i)indices,
                                             _mm512_loadu_si512(table + 64));
}

// Puts right the bytes whose indices are from 128 to 191.
INLINE lanes_t look_further(lanes_t found, const uint8_t *table, lanes_t indices) {
    return (lanes_t)_mm512_mask_permutexvar_epi8((__m512i)found, _mm512_movepi8_mask((__m512i)indices),
                                                 (__m512i)indices, _mm512_loadu_si512(table + 128));
}

#else

INLINE bool any_negative(lanes_t a) {
    return X86(movemask_epi8)((native_t)(a >> 8)) != 0;
}

INLINE uint64_t less_bits(floats_t a, floats_t b) {
    return (uint64_t)X86(movemask_ps)((floats_t)(a < b));
}

INLINE lanes_t load_rows(const uint8_t *entries, const lane_index_t *indices, size_t size) {
    const __m128i first = _mm_loadu_si128((const __m128i *)(entries + indices[0] * size));
#if VECTOR_BYTES == 32
    const __m128i second = _mm_loadu_si128((const __m128i *)(entries + indices[8] * size));
    return (lanes_t)_mm256_set_m128i(second, first);
#else
    return (lanes_t)first;
#endif
}

#endif

INLINE zipped_t unzip_rows(lanes_t a, lanes_t b) {
#if VECTOR_BYTES == 64
    return (zipped_t){(lanes_t)_mm512_shuffle_i64x2((__m512i)a, (__m512i)b, _MM_SHUFFLE(2, 0, 2, 0)),
                      (lanes_t)_mm512_shuffle_i64x2((__m512i)a, (__m512i)b, _MM_SHUFFLE(3, 1, 3, 1))};
#elif VECTOR_BYTES == 32
    return (zipped_t){(lanes_t)_mm256_permute2x128_si256((__m256i)a, (__m256i)b, 0x20),
                      (lanes_t)_mm256_permute2x128_si256((__m256i)a, (__m256i)b, 0x31)};
#else
    return (zipped_t){a, b};
#endif
}

INLINE zipped_t zip_rows(lanes_t even, lanes_t odd) {
#if VECTOR_BYTES == 64
    const __m512i first = _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11);
    return (zipped_t){(lanes_t)_mm512_permutex2var_epi64((__m512i)even, first, (__m512i)odd),
                      (lanes_t)_mm512_permutex2var_epi64((__m512i)even, first + 4, (__m512i)odd)};
#else
    return unzip_rows(even, odd);
#endif
}

INLINE lanes_t rows_after(lanes_t a, lanes_t b, int rows) {
#if VECTOR_BYTES == 64
    return (lanes_t)(rows == 1 ? _mm512_alignr_epi64((__m512i)b, (__m512i)a, 2)
                               : _mm512_alignr_epi64((__m512i)b, (__m512i)a, 6));
#elif VECTOR_BYTES == 32
    (void)rows;
    return (lanes_t)_mm256_permute2x128_si256((__m256i)a, (__m256i)b, 0x21);
#else
    return rows ? b : a;
#endif
}

INLINE lanes_t lanes_before(lanes_t a) {
    return (lanes_t)SHIFT_ROWS(l)((native_t)a, 2);
}

INLINE lanes_t lanes_after(lanes_t a) {
    return (lanes_t)SHIFT_ROWS(r)((native_t)a, 2);
}

#if VECTOR_BYTES == 64
static const lanes_t lane_numbers = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                                     16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
#endif

INLINE lanes_t by_columns(lanes_t a) {
#if VECTOR_BYTES == 64
    return (lanes_t)_mm512_permutexvar_epi16((__m512i)(lane_numbers % 4 * 8 + lane_numbers / 4), (__m512i)a);
#elif VECTOR_BYTES == 32
    return zip_16((lanes_t)_mm256_permute4x64_epi64((__m256i)a, _MM_SHUFFLE(1, 1, 0, 0)),
                  (lanes_t)_mm256_permute4x64_epi64((__m256i)a, _MM_SHUFFLE(3, 3, 2, 2)))
        .low;
#else
    return a;
#endif
}

INLINE lanes_t by_rows(lanes_t a) {
#if VECTOR_BYTES == 64
    return (lanes_t)_mm512_permutexvar_epi16((__m512i)(lane_numbers % 8 * 4 + lane_numbers / 8), (__m512i)a);
#elif VECTOR_BYTES == 32
    const __m256i apart = REPEAT_ROW(_mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15));
    return (lanes_t)_mm256_permute4x64_epi64(_mm256_shuffle_epi8((__m256i)a, apart), _MM_SHUFFLE(3, 1, 2, 0));
#else
    return a;
#endif
}

INLINE lanes_t repeat_evens(const lanes_t pairs[PAIRED_VECTORS]) {
#if VECTOR_BYTES == 64
    return (lanes_t)_mm512_permutexvar_epi16((__m512i)(lane_numbers / 4 * 2), (__m512i)pairs[0]);
#elif VECTOR_BYTES == 32
    return (lanes_t)_mm256_shuffle_epi8(
        (__m256i)pairs[0], REPEAT_ROW(_mm_setr_epi8(0, 1, 0, 1, 4, 5, 4, 5, 8, 9, 8, 9, 12, 13, 12, 13)));
#else
    return (lanes_t)_mm_packs_epi32((__m128i)((ints_t)((words_t)pairs[0] << 16) >> 16),
                                    (__m128i)((ints_t)((words_t)pairs[1] << 16) >> 16));
#endif
}

INLINE lanes_t odds_first(lanes_t a) {
#if VECTOR_BYTES == 16
    return lanes_after(a);
#else
    return (lanes_t)X86(shuffle_epi8)(
        (native_t)a, REPEAT_ROW(_mm_setr_epi8(2, 3, 6, 7, 10, 11, 14, 15, 10, 11, 14, 15, 0, 0, 0, 0)));
#endif
}
