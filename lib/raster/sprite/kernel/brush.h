// Samples a card's texture at a block of pixels and blends it into the canvas.
#pragma once

#include "raster/sprite/kernel/canvas.h"

#define BLOCK_ROW(value) value, value, value, value, value, value, value, value
#define BLOCK_COLUMNS 0, 1, 2, 3, 4, 5, 6, 7
static const block_t pixel_columns = {.pixels = {BLOCK_COLUMNS, BLOCK_COLUMNS, BLOCK_COLUMNS, BLOCK_COLUMNS}};
static const block_t pixel_rows = {.pixels = {BLOCK_ROW(0), BLOCK_ROW(1), BLOCK_ROW(2), BLOCK_ROW(3)}};

// `ink` and `planes` are constants wherever speed matters, so each pair gets a loop of its own.
typedef struct {
    canvas_t *canvas;
    const card_t *card;
    ink_t ink;
    uint32_t planes; // 1, 2, or 3 for colour with or without cover
    uint64_t fading; // the blocks in which a solid is near
    mip_level_t level;
    paint_t paint;
} brush_t;

// Where a vector of pixels lies on the card.
typedef struct {
    lanes_t u, v;  // from the corner of the block's window
    lanes_t share; // between the edges, if the block is `partial`
} spot_t;

typedef struct {
    const uint8_t *texels;
    bool tall;
    bool partial; // the block may meet the card's edges or a solid
} window_t;

// How much of each pixel lies on the card, from its distances to the two centre lines.
INLINE lanes_t edge_share(const lanes_t distances[2], const lanes_t reaches[2]) {
    lanes_t inside[2];
    for (int axis = 0; axis < 2; axis++)
        inside[axis] = lesser(sub_saturated(reaches[axis], magnitude(distances[axis])), splat(EDGE_ONE)) >>
                       (EDGE_SHIFT - 7);
    const lanes_t share = inside[0] * inside[1];
    return share - (share >> 14) + share;
}

INLINE lanes_t depth_share(const canvas_t *canvas, const card_t *card, size_t at) {
    const floats_t *depths = &canvas->depth.vectors[2 * at];
    return to_shares((depths[0] - card->depth) * card->fade_rate,
                     (depths[1] - card->depth) * card->fade_rate);
}

INLINE void brush_block(const brush_t *brush, size_t block, window_t window,
                        const spot_t spots[BLOCK_VECTORS]) {
    canvas_t *canvas = brush->canvas;
    soft_step_t step = {0};
    if (brush->ink == INK_SOFT)
        step = soft_begin_block(&canvas->soft, block);
    address_t addresses[BLOCK_VECTORS];
    for (int i = 0; i < BLOCK_VECTORS; i++)
        set_address(&addresses[i], &brush->level, spots[i].u, spots[i].v);
    for (int i = 0; i < BLOCK_VECTORS; i++) {
        const size_t at = block * BLOCK_VECTORS + i;
        fragment_t fragment = {.paint = &brush->paint, .partial = window.partial};
        if (window.partial)
            fragment.share = brush->fading >> block & 1
                                 ? scale(spots[i].share, depth_share(canvas, brush->card, at))
                                 : spots[i].share;
        fragment.texels = sample(&brush->level, window.texels, &addresses[i], brush->planes, window.tall);
        switch (brush->ink) {
        case INK_PLAIN: blend_plain(canvas, at, &fragment); break;
        case INK_TINTED: blend_tinted(canvas, at, &fragment); break;
        case INK_TWO_PASS: blend_two_pass(canvas, at, &fragment); break;
        case INK_SOFT: blend_soft(canvas, at, &fragment, &step); break;
        }
    }
    if (brush->ink == INK_SOFT)
        soft_end_block(&canvas->soft, block, &step);
}
