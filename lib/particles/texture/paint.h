// Generators of the built-in textures. Each fills a square RGBA image, differently for each seed.
#pragma once

#include "graphics/heightmap.h"
#include "image/image.h"

#include <math.h>
#include <string.h>

typedef void (*texture_painter_fn)(arena_t *scratch, uint64_t seed, const image_t *image);

void paint_puff(arena_t *scratch, uint64_t seed, const image_t *image);
void paint_flame(arena_t *scratch, uint64_t seed, const image_t *image);
void paint_wisp(arena_t *scratch, uint64_t seed, const image_t *image);
void paint_tongue(arena_t *scratch, uint64_t seed, const image_t *image);
void paint_glow(arena_t *scratch, uint64_t seed, const image_t *image);
void paint_spark(arena_t *scratch, uint64_t seed, const image_t *image);
void paint_ring(arena_t *scratch, uint64_t seed, const image_t *image);
void paint_trail(arena_t *scratch, uint64_t seed, const image_t *image);
void paint_ball(arena_t *scratch, uint64_t seed, const image_t *image);

// Where a texel's centre lies, from -1 at the left or top edge to 1 at the other.
static inline float texel_place(const image_t *image, int32_t index) {
    return ((float)index + 0.5F) * (2 / (float)image->width) - 1;
}

// The first channel is the low byte.
static inline uint32_t pack_texel(float first, float second, float third, float fourth) {
    return unit_byte(first) | unit_byte(second) << 8 | unit_byte(third) << 16 | unit_byte(fourth) << 24;
}

static inline uint32_t grey_texel(float grey, float alpha) {
    return pack_texel(grey, grey, grey, alpha);
}

static inline void paint_grey(const image_t *image, int32_t x, int32_t y, float grey, float alpha) {
    memcpy(image_pixel(image, x, y), &(uint32_t){grey_texel(grey, alpha)}, PIXELS_RGBA);
}

// 1 in the middle and 0 along the border, so that no sprite shows its square.
static inline float vignette(const image_t *image, int32_t x, int32_t y) {
    const float u = texel_place(image, x), v = texel_place(image, y);
    return smoothstepf(0.96F, 0.6F, u * u + v * v);
}

// Fades a tongue of flame before it meets the top or the sides. `rise` is 0 at the bottom and 1 at the top.
static inline float tongue_rim(const image_t *image, int32_t x, float rise) {
    return smoothstepf(0.97F, 0.8F, rise) * smoothstepf(0.96F, 0.75F, fabsf(texel_place(image, x)));
}

// From a dull red at 0, through orange, to a pale yellow at 1.
static inline uint32_t heat_texel(float heat, float alpha) {
    const float hot = saturate(heat);
    return pack_texel(0.24F + hot * (2 - 1.2F * hot), 0.07F + hot * (0.58F + 0.22F * hot),
                      0.02F + hot * (0.07F + 0.36F * hot * hot * hot), alpha);
}

static inline void paint_heat(const image_t *image, int32_t x, int32_t y, float heat, float alpha) {
    memcpy(image_pixel(image, x, y), &(uint32_t){heat_texel(heat, alpha)}, PIXELS_RGBA);
}
