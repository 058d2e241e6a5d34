// The colours are split into boxes, always cutting the box with the largest squared error at its mean.
#include "image/quantize.h"

#include "base/array.h"

#include <math.h>
#include <stdatomic.h>
#include <stdbool.h>

// Counts are kept by red and green, then by blue. A row that is never used is never read, and so takes no
// memory.
enum { HISTOGRAM_ROWS = 1 << 16, HISTOGRAM_ROW = 1 << 8 };

struct histogram {
    atomic_bool used[HISTOGRAM_ROWS];
    _Atomic uint32_t counts[HISTOGRAM_ROWS * HISTOGRAM_ROW];
};

typedef struct {
    uint8_t rgb[3];
    uint32_t count;
} counted_color_t;

typedef struct {
    counted_color_t *colors;
    size_t count;
    double error;
    uint32_t channel; // with the largest share of the error
    double mean;      // of that channel
} color_box_t;

histogram_t *histogram_create(arena_t *arena) {
    return ARENA_NEW(arena, histogram_t, 1);
}

void histogram_add(histogram_t *histogram, const uint8_t rgb[3]) {
    const uint32_t color = rgb_pack(rgb);
    if (atomic_fetch_add_explicit(&histogram->counts[color], 1, memory_order_relaxed) == 0)
        histogram->used[color / HISTOGRAM_ROW] = true;
}

// Common colours count for a little less than their share, so that a large sky leaves some for a small flame.
static color_box_t measure_box(counted_color_t *colors, size_t count) {
    double total = 0, sums[3] = {0}, squares[3] = {0};
    for (size_t i = 0; i < count; i++) {
        const double weight = pow(colors[i].count, 0.8);
        total += weight;
        for (size_t channel = 0; channel < 3; channel++) {
            sums[channel] += weight * colors[i].rgb[channel];
            squares[channel] += weight * colors[i].rgb[channel] * colors[i].rgb[channel];
        }
    }
    color_box_t box = {.colors = colors, .count = count};
    double largest = 0;
    for (uint32_t channel = 0; channel < 3 && count > 1; channel++) {
        const double mean = sums[channel] / total;
        const double error = CHANNEL_WEIGHTS[channel] * (squares[channel] - sums[channel] * mean);
        box.error += error;
        if (error > largest) {
            largest = error;
            box.channel = channel;
            box.mean = mean;
        }
    }
    return box;
}

// Leaves the lower part in `box`, and returns the upper.
static color_box_t split_box(color_box_t *box) {
    counted_color_t *colors = box->colors;
    size_t lower = 0;
    for (size_t i = 0; i < box->count; i++)
        if (colors[i].rgb[box->channel] <= box->mean) {
            const counted_color_t moved = colors[i];
            colors[i] = colors[lower];
            colors[lower++] = moved;
        }
    const color_box_t upper = measure_box(colors + lower, box->count - lower);
    *box = measure_box(colors, lower);
    return upper;
}

// A colour that is most of its box stands for it, so that a flat background stays exact and is not dithered.
static void box_color(const color_box_t *box, uint8_t rgb[3]) {
    uint64_t total = 0, sums[3] = {0};
    const counted_color_t *commonest = box->colors;
    for (const counted_color_t *color = box->colors; color < box->colors + box->count; color++) {
        total += color->count;
        commonest = color->count > commonest->count ? color : commonest;
        for (size_t channel = 0; channel < 3; channel++)
            sums[channel] += (uint64_t)color->count * color->rgb[channel];
    }
    for (size_t channel = 0; channel < 3 && total > 0; channel++)
        rgb[channel] = commonest->count > total / 2 ? commonest->rgb[channel]
                                                    : (uint8_t)((sums[channel] + total / 2) / total);
}

palette_t histogram_palette(arena_t *scratch, const histogram_t *histogram, uint32_t max_colors) {
    ARRAY_OF(counted_color_t) colors = {0};
    for (uint32_t row = 0; row < HISTOGRAM_ROWS; row++)
        for (uint32_t blue = 0; blue < HISTOGRAM_ROW && histogram->used[row]; blue++) {
            const uint32_t count = histogram->counts[row * HISTOGRAM_ROW + blue];
            if (count > 0)
                ARRAY_PUSH(scratch, &colors,
                           (counted_color_t){{(uint8_t)(row >> 8), (uint8_t)row, (uint8_t)blue}, count});
        }
    palette_t palette = {.count = 1};
    if (colors.count == 0)
        return palette;
    color_box_t boxes[PALETTE_MAX_COLORS] = {measure_box(colors.items, colors.count)};
    while (palette.count < MIN(max_colors, colors.count)) {
        color_box_t *worst = boxes;
        for (color_box_t *box = boxes; box < boxes + palette.count; box++)
            worst = box->error > worst->error ? box : worst;
        boxes[palette.count++] = split_box(worst);
    }
    for (uint32_t i = 0; i < palette.count; i++)
        box_color(&boxes[i], palette.rgb[i]);
    return palette;
}
