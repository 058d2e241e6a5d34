// Cuts the patches in a band into slices: rows of blocks that are drawn from one mip level. Each stands in as
// a sprite of the size that picks its level, and gets its own shape back once that has become a quad.
#pragma once

#include "raster/sprite/kernel.h"

enum { MAX_SLICES = BLOCKS_DOWN };

typedef struct {
    uint32_t place; // among the sprites
    patch_shape_t shape;
    float steps[2];       // the most that u and v change from pixel to pixel
    uint16_t left, right; // as a quad's
    uint8_t top, bottom;
} slice_t;

// Holds the slices until it is next used. Start with `{.arena = arena}`.
typedef struct {
    arena_t *arena;
    ARRAY_OF(sprite_t) sprites;
    ARRAY_OF(const sprite_t *) wholes;
    ARRAY_OF(uint32_t) indices;
    ARRAY_OF(slice_t) slices;
} slice_room_t;

// Puts slices in the place of the run's patches.
void slices_cut(slice_room_t *room, sprite_run_t *run, uint32_t band);

// `quads` and `tiles` have been made from the run that slices_cut left.
void slices_shape(const slice_room_t *room, sprite_quad_t *quads, bin_span_t *tiles);
