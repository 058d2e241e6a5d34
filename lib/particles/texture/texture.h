// Sprite textures as plain images: the built-in ones, which are generated, and a preset's image files.
#pragma once

#include "graphics/texel_rect.h"
#include "image/image.h"
#include "preset/preset.h"

enum { TEXTURE_MAX_VARIANTS = 4 };

// Straight RGBA. The variants are all one size, and each particle keeps one of them for life.
typedef struct {
    uint32_t variant_count;
    image_t variants[TEXTURE_MAX_VARIANTS];
} texture_t;

// Ends with NULL. The first is a fair stand-in for a texture that is missing.
extern const char *const texture_builtin_names[];

// Generates the texture of texture_builtin_names[index], which takes a few milliseconds. Its four
// variants are square, a power of two wide, and clear along the border.
texture_t texture_builtin(arena_t *arena, uint32_t index);

// `name` is that of a built-in texture, or else of an image file, which makes one variant. A JPEG
// takes its alpha from NAME.alpha.jpg if there is one, as in Torque.
status_t texture_load(arena_t *arena, preset_t *preset, const char *name, place_t blame, texture_t *texture,
                      diag_t *diag);

// The first variant of each, side by side in one image, and all enlarged to the size of the largest.
status_t texture_load_row(arena_t *arena, preset_t *preset, const char *const *names, size_t count,
                          place_t blame, texture_t *texture, diag_t *diag);

// A copy of a part of an image, with left and right swapped if `mirror`.
image_t texture_part(arena_t *arena, const image_t *image, texel_rect_t part, bool mirror);

// A copy with its colour multiplied by its alpha. The premultiplied and subtract blends take a texel's
// colour as it is stored, so with them a built-in texture needs this, or it would show as a square.
image_t texture_premultiplied(arena_t *arena, const image_t *image);
