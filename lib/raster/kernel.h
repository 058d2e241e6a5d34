// What the rasteriser asks of a kernel. The source that they share is in kernel/.
#pragma once

#include "raster/card.h"

typedef struct {
    const raster_frame_t *frame;
    const image_t *image;
    uint32_t x, y; // its top left pixel
    const card_t *cards;
    const uint32_t *order; // the cards that may touch it, near to far
    uint32_t count;
} tile_t;

struct raster_kernel {
    const char *name;
    mip_layout_t layout;
    size_t workspace_bytes; // for each thread, aligned for any vector
    void (*draw_tile)(void *workspace, const tile_t *tile);
};

extern const raster_kernel_t raster_kernel_baseline, raster_kernel_avx2, raster_kernel_avx512;
