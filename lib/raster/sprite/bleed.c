#include "raster/sprite/bleed.h"

#include "base/clones.h"

#include <string.h>

// Further than any two pixels are apart.
enum { FAR = 2 * IMAGE_MAX_SIDE - 1 };

static uint32_t without_alpha(const uint8_t *pixel) {
    uint32_t color, mask;
    memcpy(&color, pixel, sizeof color);
    memcpy(&mask, (const uint8_t[]){255, 255, 255, 0}, sizeof mask);
    return color & mask;
}

// The first pixel from `x` that is not clear, or else that is.
static inline uint32_t end_of_run(const uint8_t *pixels, uint32_t x, uint32_t width, bool clear) {
    enum { STEP = 16 };
    for (; x + STEP <= width; x += STEP) {
        uint32_t clears = 0;
        for (size_t i = 0; i < STEP; i++) {
            const uint8_t *pixel = &pixels[4 * (x + i)];
            uint32_t color;
            memcpy(&color, pixel, sizeof color);
            clears += color == without_alpha(pixel);
        }
        if (clears != (clear ? STEP : 0))
            break;
    }
    while (x < width && (pixels[4 * x + 3] == 0) == clear)
        x++;
    return x;
}

// The distances change by `step` from each pixel to the next.
static inline void fill_run(uint8_t *restrict pixels, uint16_t *restrict distances, size_t count,
                            uint32_t color, uint16_t distance, int16_t step) {
    for (size_t i = 0; i < count; i++, distance = (uint16_t)(distance + step)) {
        distances[i] = distance;
        memcpy(&pixels[4 * i], &color, sizeof color);
    }
}

// Each run of clear pixels is shared between the pixels at its ends.
static void bleed_along_row(uint8_t *pixels, uint16_t *distances, uint32_t width) {
    for (uint32_t x = 0; x < width;) {
        const uint32_t first = end_of_run(pixels, x, width, false);
        memset(distances + x, 0, (first - x) * sizeof *distances);
        x = end_of_run(pixels, first, width, true);
        const uint32_t middle = x == width ? width : first == 0 ? 0 : (first + x) / 2;
        const uint32_t left = first > 0 ? without_alpha(&pixels[4 * (first - 1)]) : 0;
        const uint32_t right = x < width ? without_alpha(&pixels[4 * x]) : 0;
        fill_run(&pixels[4 * first], &distances[first], middle - first, left, first > 0 ? 1 : FAR, first > 0);
        fill_run(&pixels[4 * middle], &distances[middle], x - middle, right, (uint16_t)(x - middle), -1);
    }
}

static void bleed_from_row(uint8_t *restrict pixels, uint16_t *restrict distances,
                           const uint8_t *restrict other_pixels, const uint16_t *restrict other_distances,
                           size_t width) {
    for (size_t x = 0; x < width; x++) {
        const uint16_t offered = other_distances[x] + 1;
        const uint32_t other = without_alpha(&other_pixels[4 * x]);
        uint32_t color;
        memcpy(&color, &pixels[4 * x], sizeof color);
        color = offered < distances[x] ? other : color;
        memcpy(&pixels[4 * x], &color, sizeof color);
        distances[x] = MIN(offered, distances[x]);
    }
}

CLONED void bleed_colors(bleed_t *bleed, const image_t *image) {
    const size_t width = image->width;
    uint16_t *distances = ARRAY_RESERVE(bleed->arena, &bleed->distances, width * image->height);
    for (uint32_t y = 0; y < image->height; y++) {
        bleed_along_row(image_pixel(image, 0, y), &distances[y * width], image->width);
        if (y > 0)
            bleed_from_row(image_pixel(image, 0, y), &distances[y * width], image_pixel(image, 0, y - 1),
                           &distances[(y - 1) * width], width);
    }
    for (uint32_t y = image->height - 1; y > 0; y--)
        bleed_from_row(image_pixel(image, 0, y - 1), &distances[(y - 1) * width], image_pixel(image, 0, y),
                       &distances[y * width], width);
}
