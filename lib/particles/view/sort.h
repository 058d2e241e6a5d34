// The depth sort of a pool's sprites.
#pragma once

#include "raster/sprite/sprite.h"

// Orders `count` indices into `sprites` from far to near. Sprites at one depth keep their order. Depths must
// be positive. `scratch` has room for twice `count`.
void sort_far_to_near(const sprite_t *sprites, uint32_t *order, uint32_t count, uint64_t *scratch);

// The same for indices into `depths`. It is slower, but `scratch` needs room only for `count`.
void sort_depths_far_to_near(const float *depths, uint32_t *order, uint32_t count, uint32_t *scratch);
