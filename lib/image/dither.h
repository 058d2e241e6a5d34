// Ordered dithering to any palette. A pixel's index depends only on its colour and its place, so what stands
// still in an animation does not flicker.
#pragma once

#include "image/image.h"

// It remembers the colours that it has seen, so keep one for a thread.
typedef struct dither dither_state_t;

// The palette must outlive it.
dither_state_t *dither_create(arena_t *arena, const palette_t *palette);

// Gives the palette's index for each pixel of row `y` of an RGB or RGBA image. Alpha is not read.
void dither_row(dither_state_t *dither, const uint8_t *pixels, pixel_format_t format, uint32_t width,
                uint32_t y, uint8_t *indices);
