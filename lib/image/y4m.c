#include "image/y4m.h"

#include "base/clones.h"
#include "base/fraction.h"
#include "base/prefetch.h"

#include <string.h>

void y4m_write_header(const image_t *shape, double frame_seconds, buffer_t *out) {
    const fraction_t rate = fraction_near(1 / frame_seconds, INT32_MAX);
    buffer_printf(out, "YUV4MPEG2 W%u H%u F%u:%u Ip A1:1 C444%s XCOLORRANGE=LIMITED\n", shape->width,
                  shape->height, rate.numerator, rate.denominator, image_has_alpha(shape) ? "alpha" : "");
}

// Channels are in the high byte, and coefficients in 65536ths, so that all stays in 16 bits.
static inline uint16_t weighted(uint16_t channel, uint16_t coefficient) {
    return (uint16_t)((uint32_t)channel * coefficient >> 16);
}

static inline uint16_t to_plane(size_t plane, const uint16_t *channels) {
    enum { BLACK = 16 * 256 + 129, GREY = 128 * 256 + 128 }; // with half a level, to round
    if (plane == 3)
        return channels[3];
    const uint16_t r = channels[0], g = channels[1], b = channels[2];
    return (uint16_t)(plane == 0   ? BLACK + weighted(r, 16829) + weighted(g, 33039) + weighted(b, 6416)
                      : plane == 1 ? GREY - weighted(r, 9714) - weighted(g, 19070) + weighted(b, 28784)
                                   : GREY + weighted(r, 28784) - weighted(g, 24103) - weighted(b, 4681));
}

enum { STEP_PIXELS = 64, AHEAD_PIXELS = 1024 };

// Two pixels at once, so that vectors need not widen or narrow their lanes. `size` is that of a pixel, and
// also the number of planes. clang vectorises this only if the inner loops have a fixed count.
static inline __attribute__((always_inline)) void convert_step(const uint8_t *restrict pixels, size_t size,
                                                               uint8_t (*restrict planes)[STEP_PIXELS]) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first of two bytes is the low one");
    for (size_t pair = 0; pair < STEP_PIXELS / 2; pair++) {
        uint16_t channels[2 * PIXELS_RGBA];
#pragma GCC unroll 4
        for (size_t i = 0; i < PIXELS_RGBA; i++) {
            uint16_t two = 0;
            if (i < size)
                memcpy(&two, pixels + 2 * (pair * size + i), sizeof two);
            channels[2 * i] = (uint16_t)(two << 8);
            channels[2 * i + 1] = two & 0xFF00;
        }
#pragma GCC unroll 4
        for (size_t plane = 0; plane < PIXELS_RGBA; plane++) {
            const uint16_t two =
                (uint16_t)(to_plane(plane, channels) >> 8 | (to_plane(plane, channels + size) & 0xFF00));
            if (plane < size)
                memcpy(&planes[plane][2 * pair], &two, sizeof two);
        }
    }
}

// Sky and plain background repeat, and are not converted again.
static inline bool repeats_last_step(const uint8_t *pixels, size_t bytes) {
    if (memcmp(pixels, pixels - bytes, sizeof(uint64_t)) != 0)
        return false;
    uint64_t changes = 0;
    for (size_t i = 0; i < bytes; i += sizeof changes) {
        uint64_t own, last;
        memcpy(&own, pixels + i, sizeof own);
        memcpy(&last, pixels + i - bytes, sizeof last);
        changes |= own ^ last;
    }
    return changes == 0;
}

static inline __attribute__((always_inline)) void convert(const uint8_t *restrict pixels, size_t size,
                                                          size_t count, uint8_t *restrict planes) {
    uint8_t step[PIXELS_RGBA][STEP_PIXELS];
    size_t at = 0;
    for (; at + STEP_PIXELS <= count; at += STEP_PIXELS) {
        if (at == 0 || !repeats_last_step(pixels + at * size, STEP_PIXELS * size))
            convert_step(pixels + at * size, size, step);
        const size_t ahead = MIN(at + AHEAD_PIXELS, count - STEP_PIXELS);
        prefetch(pixels + ahead * size, STEP_PIXELS * size);
        for (size_t plane = 0; plane < size; plane++) {
            prefetch(planes + plane * count + ahead, STEP_PIXELS);
            memcpy(planes + plane * count + at, step[plane], STEP_PIXELS);
        }
    }
    uint8_t last[STEP_PIXELS * PIXELS_RGBA] = {0};
    convert_step(memcpy(last, pixels + at * size, (count - at) * size), size, step);
    for (size_t plane = 0; plane < size; plane++)
        memcpy(planes + plane * count + at, step[plane], count - at);
}

static void convert_indexed(const image_t *image, size_t count, uint8_t *restrict planes) {
    uint8_t colors[3][PALETTE_MAX_COLORS];
    convert((const uint8_t *)image->palette->rgb, PIXELS_RGB, PALETTE_MAX_COLORS, (uint8_t *)colors);
    for (size_t plane = 0; plane < 3; plane++)
        for (size_t i = 0; i < count; i++)
            planes[plane * count + i] = colors[plane][image->pixels[i]];
    for (size_t i = 0; image_has_alpha(image) && i < count; i++)
        planes[3 * count + i] = image->pixels[i] ? UINT8_MAX : 0;
}

CLONED void y4m_write_frame(const image_t *image, buffer_t *out) {
    const size_t count = (size_t)image->width * image->height, size = count * (3 + image_has_alpha(image));
    buffer_puts(out, "FRAME\n");
    uint8_t *planes = buffer_reserve(out, size);
    switch (image->format) {
    case PIXELS_INDEXED: convert_indexed(image, count, planes); break;
    case PIXELS_RGB: convert(image->pixels, PIXELS_RGB, count, planes); break;
    default: convert(image->pixels, PIXELS_RGBA, count, planes); break;
    }
    out->size += size;
}
