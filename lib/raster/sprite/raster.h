// Sprites and solids to pixels. The pixels depend on neither the kernel nor the number of threads.
#pragma once

#include "base/diag.h"
#include "image/image.h"
#include "raster/solid/solid.h"

#include <stdbool.h>

// The code for one instruction set.
typedef struct raster_kernel raster_kernel_t;

// Names the kernel to use in place of the fastest one: baseline, avx2 or avx512.
#define RASTER_KERNEL_VARIABLE "FIREGEN_KERNEL"

// `name` is the value of that variable; NULL or "" picks the fastest kernel that this processor can run.
status_t raster_kernel_choose(const char *name, const raster_kernel_t **kernel, diag_t *diag);
const char *raster_kernel_name(const raster_kernel_t *kernel);

// With S = colour x texel rgb, a = their alphas multiplied and D what lies behind, these give
// Sa + D(1-a), Sa + D, S + D(1-a) and D(1-S).
typedef enum { BLEND_ALPHA, BLEND_ADD, BLEND_PREMULTIPLIED, BLEND_SUBTRACT, BLEND_COUNT } blend_t;

// These take their light from rgb alone, so a fade has to dim that too.
static inline bool blend_ignores_alpha(blend_t blend) {
    return blend == BLEND_PREMULTIPLIED || blend == BLEND_SUBTRACT;
}

// These hide what lies behind by their alpha.
static inline bool blend_covers(blend_t blend) {
    return blend == BLEND_ALPHA || blend == BLEND_PREMULTIPLIED;
}

// One picture with its mip levels, laid out for one kernel and one blend. Any thread may read it.
typedef struct raster_texture raster_texture_t;

typedef struct {
    uint32_t x, y, width, height;
} texel_rect_t;

// `cell` is the part of the straight RGBA image to use, at least one texel. Nothing outside it bleeds in.
// The pixels must last as long as the texture.
const raster_texture_t *raster_texture_create(arena_t *arena, const raster_kernel_t *kernel,
                                              const image_t *image, texel_rect_t cell, blend_t blend);

enum { SPRITE_MAX_BRIGHTNESS = 16 };

// A textured rectangle with anti-aliased edges. It may lie off the image, and one with no area is skipped.
// Every number must be finite.
typedef struct {
    float x, y;          // the centre, in pixels from the top left corner of the image
    float width, height; // in pixels, along the texture's rows and columns
    float angle;         // degrees counter-clockwise; at 0 the texture is upright
    float depth;         // as solid_view_t measures it
    float softness;      // it fades out over this much depth in front of a solid; 0 cuts it sharply
    float r, g, b, a;    // straight; rgb from 0 to SPRITE_MAX_BRIGHTNESS, alpha from 0 to 1
    uint32_t texture;    // an index into the frame's textures, which gives the blend too
} sprite_t;

// In the two-pass and soft modes, sprites that subtract darken only what lies behind the whole layer.
typedef enum {
    // Each sprite is blended over those before it. If they all add, their order makes no difference.
    LAYER_SORTED,
    // Every sprite first covers what is behind with `base`, by base.a x a, and then adds its light (Sa, or
    // S if premultiplied). A sprite that adds has no base. Any fixed order will do.
    LAYER_TWO_PASS,
    // Sprites hide what is behind the layer as if sorted, but hide each other only gradually, as their
    // depths part by `blur`. The smoke's colour is a weighted mean of theirs, and light beyond a sprite's
    // own cover glows through it. The order must be that of depth.
    LAYER_SOFT,
} layer_mode_t;

typedef struct {
    layer_mode_t mode;
    const sprite_t *sprites;
    const uint32_t *order; // `count` indices into `sprites`, far to near; NULL if they stand in that order
    uint32_t count;
    solid_color_t base; // of a two-pass layer; straight
    float blur;         // of a soft layer: the depth over which a hidden sprite dims to 1/e; above 0
} layer_t;

typedef struct {
    LIST_OF(layer_t) layers; // far to near
    const raster_texture_t *const *textures;
    const solid_frame_t *solids; // with the sky; NULL for a plain background
    solid_color_t background;    // straight; used only without `solids`
    // How an RGBA image is written. Premultiplied: the light, and the cover as alpha. Straight: alpha is
    // the greatest of the cover, r, g and b, and clear pixels take the colour of the nearest that is not.
    bool premultiplied;
} raster_frame_t;

// Holds the working memory for one frame after another.
typedef struct raster raster_t;

raster_t *raster_create(arena_t *arena, const raster_kernel_t *kernel, uint32_t threads);

// Sets every pixel of an RGB or RGBA image. The textures must have been made for the same kernel.
void raster_draw(raster_t *raster, const raster_frame_t *frame, const image_t *image);
