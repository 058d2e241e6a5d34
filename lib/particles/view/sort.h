// The depth sort of a pool's sprites.
#pragma once

#include "raster/sprite/sprite.h"

static inline float sort_depth(const patch_t *patches, const sprite_t *sprite) {
    const patch_t *patch = sprite_patch(patches, sprite);
    return patch ? patch->order : sprite->depth;
}

// Orders `count` indices into `sprites` from far to near, by sort_depth. Sprites at one depth keep their
// order. Depths must be positive. `scratch` has room for twice `count`.
void sort_far_to_near(const sprite_t *sprites, const patch_t *patches, uint32_t *order, uint32_t count,
                      uint64_t *scratch);

// The same for indices into `depths`. It is slower, but `scratch` needs room only for `count`.
void sort_depths_far_to_near(const float *depths, uint32_t *order, uint32_t count, uint32_t *scratch);
