// Draws a band, which is a row of tiles, from sprites that have been binned by band.
#pragma once

#include "raster/sprite/bins.h"

// A run of a layer's sprites. It is enough work to be worth a thread.
enum { BATCH_SPRITES = 16384 };

typedef struct {
    uint32_t layer, first, count;
    bins_t bands;
} sprite_batch_t;

typedef struct {
    const raster_frame_t *frame;
    const image_t *image;
    const bloom_t *bloom;             // NULL if the film has none
    ARRAY_OF(sprite_batch_t) batches; // near to far
} binned_frame_t;

// One thread's working memory. It does not grow past a fixed size, however many sprites there are.
typedef struct band_painter band_painter_t;

band_painter_t *band_painter_create(arena_t *arena, const raster_kernel_t *kernel);

void band_draw(band_painter_t *painter, const binned_frame_t *binned, uint32_t band);
