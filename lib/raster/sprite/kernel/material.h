// Works out the light and cover of a shaded quad's pixels, as shading.h describes.
#pragma once

#include "raster/sprite/kernel/fetch.h"
#include "raster/sprite/shaded.h"

enum { MAX_PLANES = MAX_SHEETS * SHEET_PLANES };

INLINE lanes_t spread(lane_pair_t pair) {
    return (lanes_t)((ints_t){0} + pair);
}

// `along` is NULL, or of a strip the share of the way from its first joint.
INLINE lanes_t aged(lane_pair_t first, lane_pair_t last, const lanes_t *along) {
    if (__builtin_expect(!along, 1))
        return spread(last);
    return spread(first) + scale(spread(last) - spread(first), *along);
}

// The planes of each vector of a batch.
typedef struct {
    lanes_t values[BATCH_BLOCKS][BLOCK_VECTORS][MAX_PLANES];
} batch_planes_t;

// One cell's part in some of a batch's planes.
typedef struct {
    const uint8_t *texels;
    const uint8_t *next; // the sheet to prefetch, or NULL
    uint32_t next_count, first, count;
    lane_pair_t mix; // its share, or 0 if it is the first
} sheet_read_t;

INLINE void read_planes(batch_planes_t *restrict planes, const mip_level_t *level,
                        const sample_batch_t *batch, uint32_t blocks, sheet_read_t read) {
    for (; blocks; blocks &= blocks - 1) {
        const size_t block = (size_t)__builtin_ctz(blocks), offset = batch->offsets[block];
        if (read.next)
            prefetch_window(level, read.next + offset,
                            (window_span_t){batch->span.columns, batch->span.rows, read.next_count});
#pragma GCC unroll 2
        for (size_t i = 0; i < BLOCK_VECTORS; i++) {
            const texel_address_t *address = &batch->addresses[block][i];
            const fetched_t fetched =
                fetch(level, read.texels + offset, &address->indices, batch->tall >> block & 1, PAIR_BYTES);
            lanes_t *values = &planes->values[block][i][read.first];
#pragma GCC unroll 4
            for (uint32_t plane = 0; plane < read.count; plane++) {
                const lanes_t value = interpolate(taps_of(&fetched, plane), address->across, address->down);
                if (read.mix)
                    values[plane] += scale(value - values[plane], spread(read.mix));
                else
                    values[plane] = value;
            }
        }
    }
}

INLINE void read_count(batch_planes_t *planes, const mip_level_t *level, const sample_batch_t *batch,
                       uint32_t blocks, sheet_read_t read, uint32_t count) {
    read.count = count;
    if (read.mix)
        read_planes(planes, level, batch, blocks, read);
    else
        read_planes(planes, level, batch, blocks,
                    (sheet_read_t){read.texels, read.next, read.next_count, read.first, count, 0});
}

// A loop that does nothing but read keeps many texels on their way from memory at once.
static __attribute__((noinline)) void read_sheet(batch_planes_t *restrict planes, const mip_level_t *level,
                                                 const sample_batch_t *batch, uint32_t blocks,
                                                 const sheet_read_t *read) {
    switch (read->count) {
    case 1: read_count(planes, level, batch, blocks, *read, 1); break;
    case 2: read_count(planes, level, batch, blocks, *read, 2); break;
    case 3: read_count(planes, level, batch, blocks, *read, 3); break;
    default: read_count(planes, level, batch, blocks, *read, SHEET_PLANES);
    }
}

// Reads one sheet of both cells.
INLINE void read_cells(batch_planes_t *planes, const shaded_level_t *shaded, const sample_batch_t *batch,
                       uint32_t blocks, uint32_t sheet, uint32_t count) {
    const uint8_t *second = shaded->sheets[1][sheet], *after = sheet == 0 ? shaded->sheets[0][1] : NULL;
    sheet_read_t read = {shaded->sheets[0][sheet], .first = sheet * SHEET_PLANES, .count = count};
    const uint32_t after_count = planes_count(shaded->planes) - count;
    read.next = !shaded->prefetches ? NULL : second ? second : after;
    read.next_count = second ? count : after_count;
    read_sheet(planes, &shaded->level, batch, blocks, &read);
    if (!second)
        return;
    read_sheet(planes, &shaded->level, batch, blocks,
               &(sheet_read_t){second, shaded->prefetches ? after : NULL, after_count, read.first, count,
                               shaded->mix});
}

INLINE lanes_t kept_share(const shaded_level_t *shaded, lanes_t noise, const lanes_t *along) {
    const lanes_t cut = aged(shaded->first_ageing.cut, shaded->ageing.cut, along);
    const lanes_t above = scale(greater((noise >> 1) - cut, splat(0)), spread(shaded->slope));
    return light_to_share(lesser(above, spread(shaded->edge)) * spread(shaded->sharpness));
}

INLINE lanes_t to_normal(lanes_t plane) {
    return (plane - LIGHT_ONE / 2) * 2;
}

INLINE void sum_lamps(lanes_t sums[3], const shaded_level_t *shaded, const lanes_t normals[2],
                      lanes_t cover) {
    const lanes_t x = to_normal(normals[0]), y = to_normal(normals[1]);
    const lanes_t squares = lesser(scale(x, x), SHARE_ONE - scale(y, y)) + scale(y, y);
    sums[0] = sums[1] = sums[2] = splat(0);
    for (const quad_lamp_t *lamp = shaded->lamps; lamp < shaded->lamps + shaded->lamp_count; lamp++) {
        // Unsigned, since part of the sum can be out of range where the whole is not.
        const lanes_t facing =
            (lanes_t)((unsigned_lanes_t)spread(lamp->level) + (unsigned_lanes_t)scale(x, spread(lamp->x)) +
                      (unsigned_lanes_t)scale(y, spread(lamp->y)) +
                      (unsigned_lanes_t)scale(squares, spread(lamp->slope)));
        const lanes_t taken = greater(facing, splat(0)) + scale(SHARE_ONE - cover, spread(lamp->thin));
#pragma GCC unroll 3
        for (int channel = 0; channel < 3; channel++)
            sums[channel] += scale(taken, spread(lamp->color[channel]));
    }
}

INLINE void add_ramp(texels_t *texels, const shaded_level_t *shaded, lanes_t light, const lanes_t *along) {
    const heat_ramp_t *ramp = shaded->ramp;
    const lanes_t cooling = aged(shaded->first_ageing.cooling, shaded->ageing.cooling, along);
    if (shaded->cools_to_black && !any_negative(cooling - light))
        return;
    const lanes_t gain = aged(shaded->first_ageing.heat, shaded->ageing.heat, along);
    const lanes_t place =
        lesser(scale(sub_saturated(light, cooling), gain), splat(((HEAT_STEPS - 1) << LIGHT_SHIFT) - 1));
    const lanes_t step = place >> LIGHT_SHIFT, weights = pair_weights(place & 127);
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++) {
        const lanes_t color =
            -weigh_pairs(pairs_at(ramp->channels[channel], step), weights) * spread(shaded->boost);
        texels->light[channel] += scale(scale(color, texels->cover), spread(shaded->glow[channel]));
    }
    if (ramp->opaque)
        return;
    const lanes_t alpha = light_to_share(-weigh_pairs(pairs_at(ramp->channels[3], step), weights));
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++)
        texels->light[channel] = scale(texels->light[channel], alpha);
    texels->cover = scale(texels->cover, alpha);
}

INLINE uint32_t shown_blocks(const batch_planes_t *planes, uint32_t count, plane_set_t set) {
    uint32_t blocks = 0;
    for (uint32_t block = 0; block < count; block++) {
        lanes_t shown = {0};
#pragma GCC unroll 4
        for (size_t i = 0; i < BLOCK_VECTORS; i++) {
            const lanes_t *values = planes->values[block][i];
            shown |= set.colored ? values[0] | values[1] | values[2] | values[3] : values[0] | values[1];
        }
        blocks |= (uint32_t)any_negative(-shown) << block;
    }
    return blocks;
}

INLINE texels_t shade_planes(const shaded_level_t *shaded, const lanes_t *values, plane_set_t set,
                             const lanes_t *along) {
    const uint32_t cover = planes_cover(set);
    const lanes_t kept = set.has_noise ? kept_share(shaded, values[planes_count(set) - 1], along) : splat(0);
    lanes_t planes[SHEET_PLANES];
#pragma GCC unroll 4
    for (uint32_t i = 0; i <= cover; i++)
        planes[i] = set.has_noise ? scale(values[i], kept) : values[i];
    texels_t texels = {.cover = light_to_share(planes[cover])};
    lanes_t colors[] = {spread(shaded->color[0]), spread(shaded->color[1]), spread(shaded->color[2])};
    if (set.has_normals)
        sum_lamps(colors, shaded, &values[cover + 1], texels.cover);
    const bool heated = !set.colored && shaded->ramp;
    lanes_t grey = planes[0];
    if (heated)
        grey = (grey >> 1) + (planes[cover] >> 1);
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++)
        texels.light[channel] = scale(set.colored ? planes[channel] : grey, colors[channel]);
    if (heated)
        add_ramp(&texels, shaded, planes[0], along);
    return texels;
}

INLINE uint32_t shade_set(sample_batch_t *restrict batch, const shaded_level_t *restrict shaded,
                          plane_set_t set) {
    batch_planes_t planes;
    const uint32_t count = planes_count(set);
    read_cells(&planes, shaded, batch, batch_blocks(batch), 0, MIN(count, SHEET_PLANES));
    const uint32_t shown = shown_blocks(&planes, batch->count, set);
    if (count > SHEET_PLANES)
        read_cells(&planes, shaded, batch, shown, 1, count - SHEET_PLANES);
    for (uint32_t blocks = shown; blocks; blocks &= blocks - 1) {
        const size_t block = (size_t)__builtin_ctz(blocks);
        for (size_t i = 0; i < BLOCK_VECTORS; i++)
            batch->texels[block][i] = shade_planes(shaded, planes.values[block][i], set,
                                                   batch->is_strip ? &batch->along[block][i] : NULL);
    }
    return shown;
}

INLINE uint32_t shade_colors(sample_batch_t *batch, const shaded_level_t *shaded, bool colored) {
    const plane_set_t set = shaded->planes;
    if (set.has_normals)
        return set.has_noise ? shade_set(batch, shaded, (plane_set_t){colored, true, true})
                             : shade_set(batch, shaded, (plane_set_t){colored, true, false});
    return set.has_noise ? shade_set(batch, shaded, (plane_set_t){colored, false, true})
                         : shade_set(batch, shaded, (plane_set_t){colored, false, false});
}

// Returns the blocks that are not clear, and sets their texels. Each set of planes has its own loop, and one
// copy of them serves every kind of blending.
__attribute__((noinline)) static uint32_t shade_batch(sample_batch_t *batch, const mip_level_t *level) {
    const shaded_level_t *shaded = (const shaded_level_t *)level;
    return shaded->planes.colored ? shade_colors(batch, shaded, true) : shade_colors(batch, shaded, false);
}
