#include "image/png_filter.h"

#include "base/clones.h"
#include "base/prefetch.h"

#include <string.h>

typedef enum { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH } filter_t;

// A step is whole vectors, and whole periods of any format.
enum { VECTOR_BYTES = 32, STEP_VECTORS = 3, RUN_STEP = STEP_VECTORS * VECTOR_BYTES };

uint8_t png_bit_depth(const image_t *image) {
    if (pixels_are_deep(image->format))
        return 16;
    return image->format == PIXELS_INDEXED && image->palette->count <= 16 ? 4 : 8;
}

size_t png_scanline_bytes(const image_t *image) {
    return 1 + DIVIDE_UP(image_row_bytes(image), png_bit_depth(image) == 4 ? 2 : 1);
}

static void pack_nibbles(const uint8_t *restrict row, size_t width, uint8_t *restrict packed) {
    // In pairs, since vector units have no byte shifts.
    for (size_t i = 0; i < width / 2; i++) {
        uint16_t pair;
        memcpy(&pair, row + 2 * i, sizeof pair);
        packed[i] = (uint8_t)(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? (uint16_t)(pair * 0x1001) >> 8
                                                                        : pair >> 4 | pair);
    }
    if (width % 2)
        packed[width / 2] = (uint8_t)(row[width - 1] << 4);
}

static inline uint8_t gap(uint8_t a, uint8_t b) {
    return (uint8_t)(MAX(a, b) - MIN(a, b));
}

// In bytes alone, for full vectors. The corner can be nearest only when it lies between the other two.
static inline uint8_t paeth(uint8_t left, uint8_t above, uint8_t corner) {
    const uint8_t off_left = gap(above, corner), off_above = gap(left, corner);
    const uint8_t outside = (above >= corner) == (left >= corner) ? UINT8_MAX : 0;
    const uint8_t off_corner = gap(off_left, off_above) | outside;
    const uint8_t nearer = off_left <= off_above ? left : above, least = MIN(off_left, off_above);
    return least <= off_corner ? nearer : corner;
}

static inline uint8_t predict(filter_t filter, uint8_t left, uint8_t above, uint8_t corner) {
    if (filter == FILTER_PAETH)
        return paeth(left, above, corner);
    return (uint8_t)(filter == FILTER_SUB ? left : filter == FILTER_UP ? above : (left + above) / 2);
}

// Inlined with a constant filter, so that each gets a vector loop of its own. The last vector overlaps the
// one before.
static inline __attribute__((always_inline)) void apply_filter(filter_t filter, const image_t *image,
                                                               uint32_t y, byte_span_t span,
                                                               uint8_t *restrict scanline) {
    const size_t pixel = image->format;
    const uint8_t *row = image_pixel(image, 0, y), *above = row - image_row_bytes(image);
    *scanline++ = (uint8_t)filter;
    size_t at = span.first;
    for (; at < pixel; at++)
        scanline[at] = (uint8_t)(row[at] - predict(filter, 0, above[at], 0));
    for (; at < span.end && span.end < pixel + VECTOR_BYTES; at++)
        scanline[at] = (uint8_t)(row[at] - predict(filter, row[at - pixel], above[at], above[at - pixel]));
    for (; at < span.end; at += VECTOR_BYTES) {
        at = MIN(at, span.end - VECTOR_BYTES);
        const uint8_t *left = row + at - pixel, *corner = above + at - pixel;
        for (size_t i = 0; i < VECTOR_BYTES; i++)
            scanline[at + i] = (uint8_t)(row[at + i] - predict(filter, left[i], above[at + i], corner[i]));
    }
}

static inline uint8_t capped_magnitude(uint8_t byte) {
    const uint8_t negated = (uint8_t)-byte, magnitude = MIN(byte, negated);
    return MIN(magnitude, 16);
}

// Bytes compress well if they are small, and if they are like the one before, as the channels of a pixel
// often are. How large the others are matters little, and those in a run cost nothing.
static uint32_t keep_if_better(const uint8_t *trial, size_t size, size_t period, uint32_t least,
                               uint8_t *best) {
    uint32_t sum = 0;
    for (size_t i = period + 1; i + 1 < size; i++) {
        const uint8_t cost =
            (uint8_t)(2 * capped_magnitude(trial[i]) + capped_magnitude((uint8_t)(trial[i] - trial[i - 1])));
        const uint8_t *before = trial + i - period;
        const uint8_t changes =
            (trial[i - 1] ^ before[-1]) | (trial[i] ^ before[0]) | (trial[i + 1] ^ before[1]);
        sum += (uint8_t)(changes ? cost : 0);
    }
    if (sum < least)
        memcpy(best, trial, size);
    return MIN(sum, least);
}

static void apply_best_filter(const image_t *image, uint32_t y, uint8_t *scanline) {
    const size_t size = png_scanline_bytes(image), period = png_run_period(image);
    const byte_span_t all = {0, size - 1};
    uint8_t *trial = scanline + size;
    apply_filter(FILTER_UP, image, y, all, trial);
    uint32_t least = keep_if_better(trial, size, period, UINT32_MAX, scanline);
    apply_filter(FILTER_SUB, image, y, all, trial);
    least = keep_if_better(trial, size, period, least, scanline);
    apply_filter(FILTER_AVERAGE, image, y, all, trial);
    least = keep_if_better(trial, size, period, least, scanline);
    apply_filter(FILTER_PAETH, image, y, all, trial);
    keep_if_better(trial, size, period, least, scanline);
}

CLONED void png_filter_row(const image_t *image, uint32_t y, bool thorough, uint8_t *scanline) {
    const uint8_t *row = image_pixel(image, 0, y);
    const size_t size = image_row_bytes(image);
    // Differences between palette indices mean nothing, so indexed rows go unfiltered unless they repeat.
    scanline[0] = FILTER_NONE;
    if (!thorough && y > 0 && memcmp(row, row - size, size) == 0) {
        memset(scanline, 0, png_scanline_bytes(image));
        scanline[0] = FILTER_UP;
    } else if (png_bit_depth(image) == 4) {
        pack_nibbles(row, image->width, scanline + 1);
    } else if (image->format == PIXELS_INDEXED || y == 0) {
        memcpy(scanline + 1, row, size);
    } else {
        apply_best_filter(image, y, scanline);
    }
}

typedef uint64_t vector_words_t __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));

// A step of a row, and of the one above.
typedef struct {
    vector_words_t row[STEP_VECTORS], above[STEP_VECTORS];
} row_step_t;

static inline row_step_t step_at(const uint8_t *row, size_t size) {
    row_step_t step;
#pragma GCC unroll 3
    for (size_t i = 0; i < STEP_VECTORS; i++) {
        step.row[i] = ((const vector_words_t *)row)[i];
        step.above[i] = ((const vector_words_t *)(row - size))[i];
    }
    return step;
}

static inline bool step_is(const row_step_t *step, const uint8_t *row, size_t size) {
    const row_step_t other = step_at(row, size);
    vector_words_t changes = {0};
#pragma GCC unroll 3
    for (size_t i = 0; i < STEP_VECTORS; i++)
        changes |= (step->row[i] ^ other.row[i]) | (step->above[i] ^ other.above[i]);
    return (changes[0] | changes[1] | changes[2] | changes[3]) == 0;
}

// The first stretch of a row from `at` that repeats, with the row above, for two steps or more.
static byte_span_t find_plain(const image_t *image, uint32_t y, size_t at) {
    const size_t size = image_row_bytes(image), period = png_run_period(image);
    const uint8_t *row = image_pixel(image, 0, y), *below = y + 1 < image->height ? row + size : row;
    for (; at + 2 * RUN_STEP <= size; at += RUN_STEP) {
        const uint8_t *middle = row + at + RUN_STEP - sizeof(uint64_t);
        if (memcmp(middle, middle - period, 2 * sizeof(uint64_t)) != 0)
            continue;
        const row_step_t first = step_at(row + at, size);
        if (!step_is(&first, row + at - period, size))
            continue;
        size_t end = at + RUN_STEP;
        for (; end + RUN_STEP <= size && step_is(&first, row + end, size); end += RUN_STEP)
            prefetch(below + end, RUN_STEP);
        const size_t last = end + (size - end) / period * period;
        if (end + RUN_STEP > size && step_is(&first, row + last - RUN_STEP, size))
            end = last;
        if (end >= at + 2 * RUN_STEP)
            return (byte_span_t){at, end};
    }
    return (byte_span_t){size, size};
}

CLONED byte_span_t png_filter_to_run(const image_t *image, uint32_t y, size_t start, uint8_t *scanline) {
    const size_t size = image_row_bytes(image), period = png_run_period(image);
    if (y == 0) {
        png_filter_row(image, y, false, scanline);
        return (byte_span_t){1 + size, 1 + size};
    }
    // The run starts a period late, since a pixel's prediction reaches back.
    byte_span_t run = find_plain(image, y, MAX(start, 1 + period) - 1);
    run.first = MIN(run.first + period, size);
    apply_filter(FILTER_PAETH, image, y, (byte_span_t){MAX(start, 1 + period) - 1 - period, run.first},
                 scanline);
    return (byte_span_t){1 + run.first, 1 + run.end};
}
