// The interface of a kernel: the rasteriser's inner loops, compiled from kernel/ once for each instruction
// set.
#pragma once

#include "raster/sprite/bloom.h"

// A range of tiles or of bands (rows of tiles), up to but not including `end`.
typedef struct {
    uint16_t first, end;
} bin_span_t;

// Some of a layer's sprites, near to far.
typedef struct {
    const raster_frame_t *frame;
    const image_t *image;
    uint32_t layer;
    sprite_pick_t pick;
    const sprite_t *const *wholes; // NULL, or for each the sprite that it is, or that it is a slice of
} sprite_run_t;

// The quads and spans that a kernel may write past the last.
enum { KERNEL_SPARE_QUADS = 16 };

typedef struct {
    const raster_frame_t *frame;
    const image_t *image;
    uint32_t x, y; // its top left pixel
    const sprite_quad_t *quads;
    const uint32_t *order; // the quads that may touch it, near to far
    uint32_t count;
    const bloom_t *bloom; // if the film has one, the tile is kept there until it is developed
} tile_t;

// In a two-pass or soft layer, the quads that subtract are drawn after the rest.
typedef enum { LAYER_STAGE_BLEND, LAYER_STAGE_DARKEN } layer_stage_t;

typedef enum {
    PART_DRAWN,
    PART_DARKENS,  // it has left quads for LAYER_STAGE_DARKEN
    PART_FINISHES, // nothing behind it can show
} part_result_t;

struct raster_kernel {
    const char *name;
    mip_layout_t layout;
    size_t workspace_bytes; // for each thread, aligned for any vector
    // Makes each sprite's quad for one band of tiles, and sets the tiles that it may touch.
    void (*make_quads)(const sprite_run_t *run, uint32_t band, sprite_quad_t *quads, bin_span_t *tiles);
    void (*draw_tile)(void *workspace, const tile_t *tile);

    // These draw a tile whose quads come in parts, each from one layer. It keeps its workspace throughout.
    // `glow` is the sum of all their glows.
    void (*begin_tile)(void *workspace, const tile_t *tile, double glow);
    part_result_t (*draw_part)(void *workspace, const tile_t *tile, layer_stage_t stage);
    void (*end_tile)(void *workspace, const tile_t *tile);

    // Stores a kept tile in the image, once the bloom has been spread.
    void (*develop_tile)(const tile_t *tile);
};

extern const raster_kernel_t raster_kernel_baseline, raster_kernel_avx2, raster_kernel_avx512;
