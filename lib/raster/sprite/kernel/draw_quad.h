// Draws one quad on a canvas: finds the blocks in which it can show, and picks the loop that suits it.
#pragma once

#include "raster/sprite/kernel/draw_patch.h"
#include "raster/sprite/kernel/small.h"

// The blocks of the tile that the quad's bounds reach.
INLINE uint64_t bounded_blocks(const sprite_quad_t *quad, const tile_t *tile) {
    const int32_t first = (int32_t)(tile->x / BLOCK_WIDTH);
    const int32_t left = MAX(quad->left - first, 0), right = MIN(quad->right - first, BLOCKS_ACROSS - 1);
    const uint64_t columns = ((2U << right) - (1U << left)) * 0x0101010101010101U;
    return columns & ((UINT64_C(256) << quad->bottom * 8) - (UINT64_C(1) << quad->top * 8));
}

INLINE uint64_t draw_with_planes(shader_t *shader, const tile_t *tile, uint64_t blocks, uint32_t planes) {
    const sprite_quad_t *quad = shader->quad;
    quad_placement_t placement;
    if (quad->form == QUAD_LARGE)
        blocks = place_large(&placement, quad, tile, blocks);
    prepare_shader(shader, planes);
    if (quad->form != QUAD_LARGE) {
        draw_small(shader, tile, blocks);
        return blocks;
    }
    // Tinted canvases are rare, so they get no separate fast loop for inner blocks.
    const uint64_t inner = shader->mode == BLEND_MODE_TINTED ? 0 : blocks & placement.inner & ~shader->fading;
    draw_large(shader, &placement, inner, false);
    if (blocks != inner) {
        place_edges(&placement.u, blocks & ~inner);
        place_edges(&placement.v, blocks & ~inner);
        draw_large(shader, &placement, blocks & ~inner, true);
    }
    return blocks;
}

// Returns the blocks that it drew.
INLINE uint64_t draw_quad_blocks(canvas_t *canvas, const tile_t *tile, const sprite_quad_t *quad,
                                 blend_mode_t mode) {
    shader_t shader = {.canvas = canvas, .quad = quad, .mode = mode};
    uint64_t blocks = bounded_blocks(quad, tile) & canvas->live;
    if (__builtin_expect(quad->form == QUAD_PATCH, 0))
        return draw_patch(canvas, tile, quad, mode, blocks);
    if (canvas->has_depth) {
        blocks &= blocks_beyond(&canvas->farthest, quad->depth);
        shader.fading = ~blocks_beyond(&canvas->nearest, quad->depth + SHARE_ONE / quad->fade_rate);
    }
    if (!blocks)
        return 0;
    const uint32_t planes = quad->level->planes;
    if (mode == BLEND_MODE_TINTED)
        return draw_with_planes(&shader, tile, blocks, MIN(planes, 3));
    if (planes == 1)
        return draw_with_planes(&shader, tile, blocks, 1);
    if (planes == SHADED_PLANES)
        return draw_with_planes(&shader, tile, blocks, SHADED_PLANES);
    return planes == 2 ? draw_with_planes(&shader, tile, blocks, 2)
                       : draw_with_planes(&shader, tile, blocks, 3);
}
