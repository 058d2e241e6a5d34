// The operations of simd.h for arm64.
#pragma once

#include <arm_neon.h>

#define BINARY(name, intrinsic, type)                                                                        \
    INLINE lanes_t name(lanes_t a, lanes_t b) {                                                              \
        return (lanes_t)intrinsic((type)a, (type)b);                                                         \
    }

#define ZIP(bits, type)                                                                                      \
    INLINE zipped_t zip_##bits(lanes_t a, lanes_t b) {                                                       \
        return (zipped_t){(lanes_t)vzip1q_s##bits((type)a, (type)b),                                         \
                          (lanes_t)vzip2q_s##bits((type)a, (type)b)};                                        \
    }

BINARY(lesser, vminq_s16, int16x8_t)
BINARY(greater, vmaxq_s16, int16x8_t)
BINARY(add_saturated, vqaddq_u16, uint16x8_t)
BINARY(sub_saturated, vqsubq_u16, uint16x8_t)
BINARY(scale, vqrdmulhq_s16, int16x8_t)
ZIP(16, int16x8_t)
ZIP(32, int32x4_t)
ZIP(64, int64x2_t)

INLINE floats_t lesser_floats(floats_t a, floats_t b) {
    return (floats_t)vminq_f32((float32x4_t)a, (float32x4_t)b);
}

INLINE floats_t greater_floats(floats_t a, floats_t b) {
    return (floats_t)vmaxq_f32((float32x4_t)a, (float32x4_t)b);
}

INLINE lanes_t magnitude(lanes_t a) {
    return (lanes_t)vabsq_s16((int16x8_t)a);
}

INLINE lanes_t scale_down(lanes_t a, lanes_t b) {
    const uint32x4_t low = vmull_u16(vget_low_u16((uint16x8_t)a), vget_low_u16((uint16x8_t)b));
    return (lanes_t)vuzp2q_u16((uint16x8_t)low, (uint16x8_t)vmull_high_u16((uint16x8_t)a, (uint16x8_t)b));
}

INLINE lanes_t weigh_pairs(lanes_t pairs, lanes_t weights) {
    const lanes_t low_weights = (lanes_t)((unsigned_lanes_t)weights << 8) >> 8;
    return (pairs & 255) * low_weights + (lanes_t)((unsigned_lanes_t)pairs >> 8) * (weights >> 8);
}

INLINE lanes_t to_shares(floats_t low, floats_t high) {
    const int16x4_t first = vqmovn_s32(vcvtq_s32_f32((float32x4_t)low));
    return greater((lanes_t)vqmovn_high_s32(first, vcvtq_s32_f32((float32x4_t)high)), splat(0));
}

INLINE lanes_t drop_alphas(lanes_t pixels) {
    return (lanes_t)vqtbl1q_u8((uint8x16_t)pixels, (uint8x16_t)RGB_ORDER);
}

INLINE lanes_t pairs_at(const uint8_t table[16], lanes_t indices) {
    return (lanes_t)vqtbl1q_u8(vld1q_u8(table), (uint8x16_t)(indices * 0x0101 + 0x0100));
}

INLINE lanes_t pairs_within(const uint8_t table[TINY_BYTES], lanes_t indices) {
    return (lanes_t)vqtbl2q_u8(vld1q_u8_x2(table), (uint8x16_t)(indices * 0x0101 + 0x0100));
}

INLINE bool any_negative(lanes_t a) {
    return vminvq_s16((int16x8_t)a) < 0;
}

INLINE uint64_t less_bits(floats_t a, floats_t b) {
    return vaddvq_u32((uint32x4_t)(a < b) & (uint32x4_t){1, 2, 4, 8});
}

INLINE lanes_t load_rows(const uint8_t *entries, const lane_index_t *indices, size_t size) {
    return (lanes_t)vld1q_u8(entries + indices[0] * size);
}

INLINE zipped_t unzip_rows(lanes_t a, lanes_t b) {
    return (zipped_t){a, b};
}

INLINE zipped_t zip_rows(lanes_t even, lanes_t odd) {
    return (zipped_t){even, odd};
}

INLINE lanes_t rows_after(lanes_t a, lanes_t b, int rows) {
    return rows ? b : a;
}

INLINE lanes_t lanes_before(lanes_t a) {
    return (lanes_t)vextq_s16(vdupq_n_s16(0), (int16x8_t)a, LANES - 1);
}

INLINE lanes_t lanes_after(lanes_t a) {
    return (lanes_t)vextq_s16((int16x8_t)a, vdupq_n_s16(0), 1);
}

INLINE lanes_t by_columns(lanes_t a) {
    return a;
}

INLINE lanes_t by_rows(lanes_t a) {
    return a;
}

INLINE lanes_t repeat_evens(const lanes_t pairs[PAIRED_VECTORS]) {
    return (lanes_t)vuzp1q_s16((int16x8_t)pairs[0], (int16x8_t)pairs[1]);
}

INLINE lanes_t odds_first(lanes_t a) {
    return lanes_after(a);
}
