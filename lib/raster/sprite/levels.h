// How much memory the mip levels of a frame take. It is counted for the larger layout, whichever the kernel
// has, so that the pixels do not depend on the kernel.
#pragma once

#include "raster/sprite/sprite.h"

// Of every level that the texture can come to have.
size_t levels_max_bytes(const raster_texture_t *texture);

typedef struct {
    uint32_t max_side; // for raster_frame_t
    size_t bytes;      // of the levels that the frame then needs
    size_t new_bytes;  // of those that are not yet built
} level_plan_t;

// Finds the sharpest levels with which the frame keeps to `max_bytes`, as far as it can.
level_plan_t levels_plan(arena_t *scratch, const raster_frame_t *frame, size_t texture_count,
                         size_t max_bytes);
