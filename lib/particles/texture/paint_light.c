// White textures whose shape is all in their alpha.
#include "particles/texture/paint.h"

#include <math.h>

// Brightness that falls off as scattered light does, and reaches 0 inside the border with no visible rim.
static float halo(float distance_squared, float tightness) {
    const float window = saturate(1 - distance_squared * 1.07F);
    return window * window / (1 + tightness * distance_squared);
}

// Noise that changes with the direction from the centre and not with the distance: rays.
static float ray(heightmap_t noise, float u, float v) {
    const float circle = (float)noise.side * 0.45F / sqrtf(u * u + v * v);
    return heightmap_sample(noise, u * circle, v * circle);
}

// `streaks` is how far the rays vary the tightness.
static void paint_halo(arena_t *scratch, uint64_t seed, const image_t *image, float gain, float tightness,
                       float streaks) {
    const heightmap_t rays = heightmap_noise(scratch, 32, (noise_desc_t){8, 16, 0.7F, 0}, seed);
    for (int32_t y = 0; y < (int32_t)image->height; y++)
        for (int32_t x = 0; x < (int32_t)image->width; x++) {
            const float u = texel_place(image, x), v = texel_place(image, y);
            paint_grey(image, x, y, 1, gain * halo(u * u + v * v, tightness + streaks * ray(rays, u, v)));
        }
}

void paint_glow(arena_t *scratch, uint64_t seed, const image_t *image) {
    paint_halo(scratch, seed, image, 1, 9, 1.2F);
}

void paint_spark(arena_t *scratch, uint64_t seed, const image_t *image) {
    paint_halo(scratch, seed, image, 1.9F, 14, 5);
}

// A sharp front with a streaked wake inside it.
void paint_ring(arena_t *scratch, uint64_t seed, const image_t *image) {
    const heightmap_t rays = heightmap_noise(scratch, 64, (noise_desc_t){8, 64, 0.8F, 0}, seed);
    const heightmap_t dust =
        heightmap_noise(scratch, image->width, (noise_desc_t){8, 64, 0.6F, 0.5F}, seed + 1);
    for (int32_t y = 0; y < (int32_t)image->height; y++)
        for (int32_t x = 0; x < (int32_t)image->width; x++) {
            const float u = texel_place(image, x), v = texel_place(image, y),
                        grain = *heightmap_at(dust, x, y);
            const float distance = sqrtf(u * u + v * v) + 0.01F * grain;
            const float wake = MAX(0.87F - distance, 0) * (13 + 4 * ray(rays, u, v));
            const float shape =
                smoothstepf(0.95F, 0.87F, distance) * smoothstepf(0.3F, 0.75F, distance) / (1 + wake * wake);
            paint_grey(image, x, y, 1, shape * (0.85F + 0.15F * grain));
        }
}

// A bright core between wavering filaments, for ribbons. Its left and right sides join up.
void paint_trail(arena_t *scratch, uint64_t seed, const image_t *image) {
    const heightmap_t sway = heightmap_noise(scratch, image->width, (noise_desc_t){2, 4, 0.5F, 0}, seed);
    const heightmap_t threads =
        heightmap_noise(scratch, image->width, (noise_desc_t){2, 8, 0.7F, 0}, seed + 1);
    for (int32_t y = 0; y < (int32_t)image->height; y++)
        for (int32_t x = 0; x < (int32_t)image->width; x++) {
            const float v = texel_place(image, y), across = v + 0.05F * *heightmap_at(sway, x, y);
            const float thread = heightmap_sample(threads, (float)x, across * 1.2F * (float)image->height);
            paint_grey(image, x, y, 1, halo(v * v, 2.5F) * (1 + thread * (0.08F + 0.5F * fabsf(v))));
        }
}
