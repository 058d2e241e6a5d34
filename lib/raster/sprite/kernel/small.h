// Draws a small quad. Its whole mip level fits one window and its coordinates fit 16 bits, so a block needs
// no set-up.
#pragma once

#include "raster/sprite/kernel.h"
#include "raster/sprite/kernel/shade.h"

INLINE void draw_small(const shader_t *shader, const tile_t *tile, uint64_t blocks) {
    const small_shape_t *shape = &shader->quad->small;
    unsigned_lanes_t origins[RAMP_COUNT], across[RAMP_COUNT], down[RAMP_COUNT];
#pragma GCC unroll 4
    for (int ramp = 0; ramp < RAMP_COUNT; ramp++) {
        origins[ramp] = (unsigned_lanes_t)splat(shape->origins[ramp]);
        across[ramp] = (unsigned_lanes_t)splat(shape->across[ramp]);
        down[ramp] = (unsigned_lanes_t)splat(shape->down[ramp]);
    }
    const lanes_t last_u = splat((shader->level.width - 1) * TEXEL_ONE),
                  last_v = splat((shader->level.height - 1) * TEXEL_ONE);
    const lanes_t reaches[] = {splat(shape->reaches[0]), splat(shape->reaches[1])};
    sample_batch_t batch;
    batch.tall = 0;
    batch.span = span_of(shader, 0, 0);
    for (uint32_t count = 0; blocks;) {
        const size_t block = (size_t)__builtin_ctzll(blocks);
        const lanes_t left =
            splat((int64_t)(block % BLOCKS_ACROSS * BLOCK_WIDTH) - small_left(shape, tile->x));
        const lanes_t top = splat((int64_t)(block / BLOCKS_ACROSS * BLOCK_HEIGHT) - shape->top);
        for (int i = 0; i < BLOCK_VECTORS; i++) {
            const unsigned_lanes_t x = (unsigned_lanes_t)(left + pixel_columns.vectors[i]);
            const unsigned_lanes_t y = (unsigned_lanes_t)(top + pixel_rows.vectors[i]);
            lanes_t values[RAMP_COUNT];
#pragma GCC unroll 4
            for (int ramp = 0; ramp < RAMP_COUNT; ramp++)
                values[ramp] = (lanes_t)(origins[ramp] + x * across[ramp] + y * down[ramp]);
            // A position can wrap only in a pixel that lies off the quad.
            set_address(&batch.addresses[count][i], &shader->level,
                        lesser(greater(values[RAMP_TEXEL_U], splat(0)), last_u),
                        lesser(greater(values[RAMP_TEXEL_V], splat(0)), last_v));
            batch.shares[count][i] = edge_share(&values[RAMP_EDGE_U], reaches);
        }
        batch.places[count] = (uint8_t)block;
        batch.offsets[count++] = 0;
        blocks &= blocks - 1;
        if (!blocks || count == BATCH_BLOCKS) {
            batch.count = count;
            draw_batch(shader, &batch, true);
            count = 0;
        }
    }
}
