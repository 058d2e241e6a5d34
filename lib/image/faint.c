#include "image/faint.h"

#include "base/clones.h"
#include "base/macros.h"

#include <string.h>

enum { FAINT = 4, STEP_PIXELS = 64 };

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "alpha is the high byte");

static inline uint32_t pixel_at(const uint8_t *pixels, size_t i) {
    uint32_t pixel;
    memcpy(&pixel, pixels + PIXELS_RGBA * i, sizeof pixel);
    return pixel;
}

static inline bool any_faint(const uint8_t *pixels) {
    uint32_t least = UINT32_MAX;
    for (size_t i = 0; i < STEP_PIXELS; i++) {
        const uint32_t below = (pixel_at(pixels, i) >> 24) - 1;
        least = MIN(least, below);
    }
    return least < FAINT;
}

// To multiples of 8 for an alpha of 1, of 4 for 2, and of 2 for the others. 255 stays.
static inline void round_pixels(uint8_t *pixels, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const uint32_t pixel = pixel_at(pixels, i);
        const int32_t alpha = (int32_t)(pixel >> 24),
                      half = (alpha <= FAINT) + (alpha <= 2) + 2 * (alpha <= 1);
        const int32_t dropped = 2 * half - (alpha <= FAINT);
        uint32_t rounded = pixel & 0xFF000000;
#pragma GCC unroll 3
        for (uint32_t shift = 0; shift < 24; shift += 8) {
            const int32_t nearest = ((int32_t)(pixel >> shift & UINT8_MAX) + half) & ~dropped;
            rounded |= (uint32_t)MIN(nearest, UINT8_MAX) << shift;
        }
        memcpy(pixels + PIXELS_RGBA * i, &rounded, sizeof rounded);
    }
}

CLONED void round_faint_colors(const image_t *image) {
    uint8_t *pixels = image->pixels;
    size_t left = (size_t)image->width * image->height;
    for (; left >= STEP_PIXELS; left -= STEP_PIXELS, pixels += (size_t)PIXELS_RGBA * STEP_PIXELS)
        if (any_faint(pixels))
            round_pixels(pixels, STEP_PIXELS);
    round_pixels(pixels, left);
}
