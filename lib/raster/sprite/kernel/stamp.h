// Draws one card on a canvas: finds the blocks in which it can show, and picks the loop that suits it.
#pragma once

#include "raster/sprite/kernel/large.h"
#include "raster/sprite/kernel/small.h"

// The blocks of the tile that the card's bounds reach.
INLINE uint64_t bounded_blocks(const card_t *card, const tile_t *tile) {
    const int32_t first = (int32_t)(tile->x / BLOCK_WIDTH);
    const int32_t left = MAX(card->left - first, 0), right = MIN(card->right - first, BLOCKS_ACROSS - 1);
    const uint64_t columns = ((2U << right) - (1U << left)) * 0x0101010101010101U;
    return columns & ((UINT64_C(256) << card->bottom * 8) - (UINT64_C(1) << card->top * 8));
}

INLINE uint64_t blocks_beyond(const per_block_t *depths, float depth) {
    uint64_t blocks = 0;
    for (int i = 0; i < TILE_BLOCKS / FLOAT_LANES; i++)
        blocks |= less_bits(splat_float(depth), depths->vectors[i]) << i * FLOAT_LANES;
    return blocks;
}

INLINE uint64_t stamp_with(brush_t *brush, const tile_t *tile, uint64_t blocks, uint32_t planes) {
    const card_t *card = brush->card;
    placement_t placement;
    if (!card->is_small)
        blocks = place_large(&placement, card, tile, blocks);
    brush->planes = planes;
    brush->level = *card->level;
    brush->paint = (paint_t){
        .tint = {splat(card->tint[0]), splat(card->tint[1]), splat(card->tint[2]), splat(card->tint[3])},
        .doublings = card->doublings,
        .covers = card->tint[3] != 0,
        .glows = card->glow > 0,
        .subtracts = card->level->subtracts};
    if (card->is_small) {
        stamp_small(brush, tile, blocks);
        return blocks;
    }
    // Tinted canvases are too rare to deserve the code for a second loop.
    const uint64_t inner = brush->ink == INK_TINTED ? 0 : blocks & placement.inner & ~brush->fading;
    stamp_large(brush, &placement, inner, false);
    if (blocks != inner) {
        place_edges(&placement.u, blocks & ~inner);
        place_edges(&placement.v, blocks & ~inner);
        stamp_large(brush, &placement, blocks & ~inner, true);
    }
    return blocks;
}

// Returns the blocks that it drew.
INLINE uint64_t stamp_card(canvas_t *canvas, const tile_t *tile, const card_t *card, ink_t ink) {
    brush_t brush = {.canvas = canvas, .card = card, .ink = ink};
    uint64_t blocks = bounded_blocks(card, tile) & canvas->live;
    if (canvas->has_depth) {
        blocks &= blocks_beyond(&canvas->farthest, card->depth);
        brush.fading = ~blocks_beyond(&canvas->nearest, card->depth + SHARE_ONE / card->fade_rate);
    }
    if (!blocks)
        return 0;
    const uint32_t planes = card->level->planes;
    if (ink == INK_TINTED)
        return stamp_with(&brush, tile, blocks, MIN(planes, 3));
    if (planes == 1)
        return stamp_with(&brush, tile, blocks, 1);
    return planes == 2 ? stamp_with(&brush, tile, blocks, 2) : stamp_with(&brush, tile, blocks, 3);
}
