#include "raster/shrink.h"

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

// `totals` holds, for each pixel, the sum of the means to its left.
static void average_columns(uint8_t *to, uint32_t width, const float *means, const double *totals,
                            uint32_t source_width) {
    const double step = (double)source_width / width, scale = 1 / step;
    double before[CHANNELS] = {0};
    for (uint32_t x = 1; x <= width; x++, to += CHANNELS) {
        const int32_t column = MIN((int32_t)(x * step), (int32_t)source_width - 1);
        const double part = x * step - column;
#pragma GCC unroll 4
        for (int c = 0; c < CHANNELS; c++) {
            const double total = totals[CHANNELS * column + c] + means[CHANNELS * column + c] * part;
            to[c] = (uint8_t)((total - before[c]) * scale + 0.5);
            before[c] = total;
        }
    }
}

void shrink_image(arena_t *scratch, const image_t *source, uint32_t height, const uint32_t *widths,
                  const image_t *targets, size_t count) {
    const size_t values = image_row_bytes(source);
    float *means = ARENA_NEW(scratch, float, values);
    double *totals = ARENA_NEW(scratch, double, values);
    for (uint32_t y = 0; y < height; y++) {
        average_rows(means, source, y, height);
        double running[CHANNELS] = {0};
        for (size_t i = 0; i < values; i += CHANNELS)
#pragma GCC unroll 4
            for (size_t c = 0; c < CHANNELS; c++) {
                totals[i + c] = running[c];
                running[c] += means[i + c];
            }
        for (size_t i = 0; i < count; i++) {
            uint8_t *row = image_pixel(&targets[i], 0, y);
            average_columns(row, widths[i], means, totals, source->width);
            for (size_t x = widths[i]; x < targets[i].width; x++)
                memcpy(row + CHANNELS * x, row + CHANNELS * (widths[i] - 1), CHANNELS);
        }
    }
    for (const image_t *target = targets; target < targets + count; target++)
        for (uint32_t y = height; y < target->height; y++)
            memcpy(image_pixel(target, 0, y), image_pixel(target, 0, height - 1), image_row_bytes(target));
}
