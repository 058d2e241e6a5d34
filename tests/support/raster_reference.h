// What lib/raster must draw, worked out the plain way: in floating point, far to near, a pixel at a time.
#pragma once

#include "raster/sprite/raster.h"

typedef struct {
    uint32_t width, height;
    float (*pixels)[4];
} float_image_t;

float_image_t float_image_create(arena_t *arena, uint32_t width, uint32_t height);

// In dB, over the channels that `image` has. `exact` is clamped to 0..1 first.
double float_image_psnr(const float_image_t *exact, const image_t *image);

typedef struct {
    image_t image;
    texel_rect_t cell;
    blend_t blend;
} reference_texture_t;

// Sets the size of the mip level that a sprite with these sides is drawn from.
void reference_level_size(const reference_texture_t *texture, const float sides[2], uint32_t size[2]);

// The cell, area-averaged. Its rgb is weighted by alpha if the blend's is.
float_image_t reference_level(arena_t *arena, const reference_texture_t *texture, const uint32_t size[2]);

// Premultiplied RGBA. `textures` stands in for the frame's.
float_image_t reference_draw(arena_t *arena, const raster_frame_t *frame, const reference_texture_t *textures,
                             uint32_t width, uint32_t height);
