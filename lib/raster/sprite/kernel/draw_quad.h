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

typedef struct {
    uint64_t blocks; // in which a quad may show
    uint64_t fading; // in which a solid is near it, or in front of it
} quad_reach_t;

INLINE quad_reach_t reach_of(const canvas_t *canvas, const tile_t *tile, const sprite_quad_t *quad) {
    quad_reach_t reach = {bounded_blocks(quad, tile) & canvas->live, 0};
    if (canvas->has_depth) {
        const bool is_patch = quad->form == QUAD_PATCH;
        reach.blocks &= blocks_beyond(&canvas->farthest, is_patch ? quad->patch.nearest : quad->depth);
        reach.fading = ~blocks_beyond(&canvas->nearest, (is_patch ? quad->patch.farthest : quad->depth) +
                                                            SHARE_ONE / quad->fade_rate);
    }
    return reach;
}

INLINE uint64_t draw_with_planes(shader_t *shader, const tile_t *tile, uint64_t blocks, uint32_t planes,
                                 bool large) {
    const sample_grid_t *grid = shader->canvas->grid;
    quad_placement_t placement;
    if (large)
        blocks = place_large(&placement, grid, shader->quad, tile, blocks);
    prepare_shader(shader, planes);
    if (!large) {
        draw_small(shader, tile, blocks);
        return blocks;
    }
    // Tinted canvases are rare, so they get no separate fast loop for inner blocks.
    const uint64_t inner = shader->mode == BLEND_MODE_TINTED ? 0 : blocks & placement.inner & ~shader->fading;
    draw_large(shader, &placement, inner, false);
    placement.has_edges = blocks & ~placement.inner;
    if (placement.has_edges) {
        place_edges(&placement.u, grid, blocks & ~inner);
        place_edges(&placement.v, grid, blocks & ~inner);
    }
    draw_large(shader, &placement, blocks & ~inner, true);
    return blocks;
}

INLINE uint64_t draw_in_mode(canvas_t *canvas, const tile_t *tile, const sprite_quad_t *quad,
                             blend_mode_t mode, quad_reach_t reach, bool large) {
    shader_t shader = {.canvas = canvas, .quad = quad, .mode = mode, .fading = reach.fading};
    const uint32_t planes = quad->level->planes;
    if (mode == BLEND_MODE_TINTED)
        return draw_with_planes(&shader, tile, reach.blocks, MIN(planes, 3), large);
    if (planes == 1)
        return draw_with_planes(&shader, tile, reach.blocks, 1, large);
    if (planes == SHADED_PLANES)
        return draw_with_planes(&shader, tile, reach.blocks, SHADED_PLANES, large);
    return planes == 2 ? draw_with_planes(&shader, tile, reach.blocks, 2, large)
                       : draw_with_planes(&shader, tile, reach.blocks, 3, large);
}

// One copy of the loops serves both grids.
static __attribute__((noinline)) uint64_t draw_large_quad(canvas_t *canvas, const tile_t *tile,
                                                          const sprite_quad_t *quad, blend_mode_t mode,
                                                          quad_reach_t reach) {
    switch (mode) {
    case BLEND_MODE_PLAIN: return draw_in_mode(canvas, tile, quad, BLEND_MODE_PLAIN, reach, true);
    case BLEND_MODE_TWO_PASS: return draw_in_mode(canvas, tile, quad, BLEND_MODE_TWO_PASS, reach, true);
    case BLEND_MODE_SOFT: return draw_in_mode(canvas, tile, quad, BLEND_MODE_SOFT, reach, true);
    default: return draw_in_mode(canvas, tile, quad, BLEND_MODE_TINTED, reach, true);
    }
}

// Returns the blocks that it drew.
INLINE uint64_t draw_quad_blocks(canvas_t *canvas, const tile_t *tile, const sprite_quad_t *quad,
                                 blend_mode_t mode, quad_reach_t reach) {
    if (is_small(quad))
        return draw_in_mode(canvas, tile, quad, mode, reach, false);
    return quad->form == QUAD_LARGE ? draw_large_quad(canvas, tile, quad, mode, reach)
                                    : draw_patch(canvas, tile, quad, mode, reach.blocks, reach.fading);
}
