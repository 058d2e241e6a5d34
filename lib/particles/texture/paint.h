// Generators of the built-in textures. Each fills a square RGBA image, differently for each seed.
#pragma once

#include "graphics/heightmap.h"
#include "image/image.h"

typedef void (*texture_painter_fn)(arena_t *scratch, uint64_t seed, const image_t *image);

void paint_puff(arena_t *scratch, uint64_t seed, const image_t *image);
void paint_flame(arena_t *scratch, uint64_t seed, const image_t *image);
void paint_wisp(arena_t *scratch, uint64_t seed, const image_t *image);
void paint_tongue(arena_t *scratch, uint64_t seed, const image_t *image);
void paint_glow(arena_t *scratch, uint64_t seed, const image_t *image);
void paint_spark(arena_t *scratch, uint64_t seed, const image_t *image);
void paint_ring(arena_t *scratch, uint64_t seed, const image_t *image);

// Where a texel's centre lies, from -1 at the left or top edge to 1 at the other.
static inline float texel_place(const image_t *image, int32_t index) {
    return ((float)index + 0.5F) * (2 / (float)image->width) - 1;
}

static inline void paint_grey(const image_t *image, int32_t x, int32_t y, float grey, float alpha) {
    uint8_t *texel = image_pixel(image, x, y);
    texel[0] = texel[1] = texel[2] = (uint8_t)unit_byte(grey);
    texel[3] = (uint8_t)unit_byte(alpha);
}
