#include "raster/sprite/shrink.h"

#include "base/clones.h"

#include <string.h>

enum { CHANNELS = PIXELS_RGBA };

static void add_row(float *restrict sums, const uint8_t *restrict row, size_t count, float weight) {
    for (size_t i = 0; i < count; i++)
        sums[i] += weight * (float)row[i];
}

// The mean of the source's rows that row y of `height` covers. Lengths are in 1/height of a source row.
static void average_rows(float *means, const image_t *source, uint32_t y, uint32_t height) {
    const uint32_t top = y * source->height, bottom = top + source->height;
    memset(means, 0, image_row_bytes(source) * sizeof *means);
    for (uint32_t row = top / height; row * height < bottom; row++) {
        const uint32_t overlap = MIN(bottom, (row + 1) * height) - MAX(top, row * height);
        add_row(means, image_pixel(source, 0, row), image_row_bytes(source),
                (float)overlap / (float)source->height);
    }
}

// The same across a row of means. Each of its pixels lies in one of the result's, or is split between two.
static void average_columns(uint8_t *restrict to, float *restrict sums, uint32_t width, const float *means,
                            uint32_t source_width) {
    typedef float pixel_t __attribute__((vector_size(CHANNELS * sizeof(float))));
    pixel_t sum = {0};
    float *next = sums;
    for (uint32_t column = 0, room = source_width; column < source_width; column++, room -= width) {
        pixel_t mean;
        memcpy(&mean, &means[CHANNELS * (size_t)column], sizeof mean);
        if (room > width) {
            sum += mean * (float)width;
            continue;
        }
        sum += mean * (float)room;
        memcpy(next, &sum, sizeof sum);
        next += CHANNELS;
        sum = mean * (float)(width - room);
        room += source_width;
    }
    const float scale = 1 / (float)source_width;
    for (size_t i = 0; i < (size_t)width * CHANNELS; i++)
        to[i] = (uint8_t)(int32_t)(sums[i] * scale + 0.5F);
}

CLONED void shrink_image(arena_t *scratch, const image_t *source, uint32_t width, uint32_t height,
                         const image_t *target) {
    float *means = ARENA_NEW(scratch, float, image_row_bytes(source));
    float *sums = ARENA_NEW(scratch, float, (size_t)width *CHANNELS);
    for (uint32_t y = 0; y < height; y++) {
        average_rows(means, source, y, height);
        average_columns(image_pixel(target, 0, y), sums, width, means, source->width);
        for (uint32_t x = width; x < target->width; x++)
            memcpy(image_pixel(target, x, y), image_pixel(target, width - 1, y), CHANNELS);
    }
    for (uint32_t y = height; y < target->height; y++)
        memcpy(image_pixel(target, 0, y), image_pixel(target, 0, height - 1), image_row_bytes(target));
}
