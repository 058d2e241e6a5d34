// Turns an image's rows into PNG scanlines: a filter byte, then the packed and filtered pixels.
#pragma once

#include "image/image.h"

#include <stdbool.h>

// Bits a sample: 4 when the palette allows it, else 8 or 16.
uint8_t png_bit_depth(const image_t *image);

size_t png_scanline_bytes(const image_t *image);

typedef struct {
    size_t first, end;
} byte_span_t;

// The bytes after which a plain stretch of a row repeats. The sky's dither takes two pixels.
static inline uint32_t png_run_period(const image_t *image) {
    return 2 * image->format;
}

// A shaded row gets the best of four filters, and needs room for two scanlines. Unless `thorough`, a row
// that repeats is all zeros.
void png_filter_row(const image_t *image, uint32_t y, bool thorough, uint8_t *scanline);

// Gives a shaded row the Paeth filter, a part at a time from a start of 0. It sets the scanline's bytes from
// `start`, and a period before, to the run that it returns, which is not set: each byte in it is the one a
// period before. The run is whole periods. The last is empty or ends the scanline.
byte_span_t png_filter_to_run(const image_t *image, uint32_t y, size_t start, uint8_t *scanline);
