// Turns an image's rows into PNG scanlines: a filter byte, then the packed and filtered pixels.
#pragma once

#include "image/image.h"

#include <stdbool.h>

// Bits a sample: 4 when the palette allows it, else 8 or 16.
uint8_t png_bit_depth(const image_t *image);

size_t png_scanline_bytes(const image_t *image);

// The bytes after which a plain stretch of a row repeats. The sky's dither takes two pixels.
static inline uint32_t png_run_period(const image_t *image) {
    return 2 * image->format;
}

typedef struct {
    size_t first, end;
} byte_span_t;

// With `thorough` it tries every filter, and needs room for two scanlines. Returns a span of the bytes after
// the filter's, outside which they are 0.
byte_span_t png_filter_row(const image_t *image, uint32_t y, bool thorough, uint8_t *scanline);
