// Works out the light and cover of a shaded quad's pixels, as shading.h describes.
#pragma once

#include "raster/sprite/kernel/fetch.h"
#include "raster/sprite/shaded.h"

enum { MAX_PLANES = MAX_SHEETS * SHEET_PLANES };

// Reads `count` planes of one sheet, from one cell or two.
INLINE void sample_sheet(lanes_t *planes, const shaded_level_t *shaded, size_t sheet, size_t offset,
                         const texel_address_t *address, uint32_t count, bool tall) {
    const fetched_t first = fetch(&shaded->level, shaded->sheets[0][sheet] + offset, &address->indices, tall);
#pragma GCC unroll 4
    for (uint32_t i = 0; i < SHEET_PLANES; i++)
        if (i < count)
            planes[i] = interpolate(taps_of(&first, i), address->across, address->down);
    if (!shaded->sheets[1][sheet])
        return;
    const fetched_t next = fetch(&shaded->level, shaded->sheets[1][sheet] + offset, &address->indices, tall);
#pragma GCC unroll 4
    for (uint32_t i = 0; i < SHEET_PLANES; i++)
        if (i < count)
            planes[i] += scale(interpolate(taps_of(&next, i), address->across, address->down) - planes[i],
                               splat(shaded->mix));
}

INLINE lanes_t kept_share(const shaded_level_t *shaded, lanes_t noise) {
    const lanes_t above = scale(greater((noise >> 1) - shaded->cut, splat(0)), splat(shaded->slope));
    return light_to_share(lesser(above, splat(shaded->edge)) * shaded->sharpness);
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
        const lanes_t facing = splat(lamp->level) + scale(x, splat(lamp->x)) + scale(y, splat(lamp->y)) +
                               scale(squares, splat(lamp->slope));
        const lanes_t taken = greater(facing, splat(0)) + scale(SHARE_ONE - cover, splat(lamp->thin));
#pragma GCC unroll 3
        for (int channel = 0; channel < 3; channel++)
            sums[channel] += scale(taken, splat(lamp->color[channel]));
    }
}

INLINE void add_ramp(texels_t *texels, const shaded_level_t *shaded, lanes_t heat) {
    const heat_ramp_t *ramp = shaded->ramp;
    const lanes_t place =
        lesser(scale(heat, splat(shaded->heat)), splat(((HEAT_STEPS - 1) << LIGHT_SHIFT) - 1));
    const lanes_t step = place >> LIGHT_SHIFT, weights = pair_weights(place & 127);
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++) {
        const lanes_t color = -weigh_pairs(pairs_at(ramp->channels[channel], step), weights);
        texels->light[channel] += scale(scale(color, texels->cover), splat(shaded->glow[channel]));
    }
    if (ramp->opaque)
        return;
    const lanes_t alpha = light_to_share(-weigh_pairs(pairs_at(ramp->channels[3], step), weights));
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++)
        texels->light[channel] = scale(texels->light[channel], alpha);
    texels->cover = scale(texels->cover, alpha);
}

INLINE texels_t shade_planes(const shaded_level_t *shaded, lanes_t *planes, plane_set_t set) {
    const uint32_t cover = planes_cover(set);
    if (set.has_noise) {
        const lanes_t kept = kept_share(shaded, planes[planes_count(set) - 1]);
#pragma GCC unroll 4
        for (uint32_t i = 0; i < SHEET_PLANES; i++)
            if (i <= cover)
                planes[i] = scale(planes[i], kept);
    }
    texels_t texels = {.cover = light_to_share(planes[cover])};
    lanes_t colors[] = {splat(shaded->color[0]), splat(shaded->color[1]), splat(shaded->color[2])};
    if (set.has_normals)
        sum_lamps(colors, shaded, &planes[cover + 1], texels.cover);
    const bool heated = !set.colored && shaded->ramp;
    lanes_t grey = planes[0];
    if (heated)
        grey = (grey >> 1) + (planes[cover] >> 1);
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++)
        texels.light[channel] = scale(set.colored ? planes[channel] : grey, colors[channel]);
    if (heated)
        add_ramp(&texels, shaded, sub_saturated(planes[0], splat(shaded->cooling)));
    return texels;
}

INLINE void shade_set(texels_t *restrict texels, const shaded_level_t *shaded, size_t offset,
                      const texel_address_t *addresses, bool tall, plane_set_t set) {
    const uint32_t count = planes_count(set);
    if (shaded->prefetches) {
        prefetch_window(&shaded->level, shaded->sheets[0][0] + offset, shaded->ahead,
                        MIN(count, SHEET_PLANES));
        prefetch_window(&shaded->level, shaded->sheets[1][0] + offset, shaded->ahead,
                        MIN(count, SHEET_PLANES));
    }
    for (int i = 0; i < BLOCK_VECTORS; i++) {
        lanes_t planes[MAX_PLANES];
        sample_sheet(planes, shaded, 0, offset, &addresses[i], MIN(count, SHEET_PLANES), tall);
        if (count > SHEET_PLANES)
            sample_sheet(planes + SHEET_PLANES, shaded, 1, offset, &addresses[i], count - SHEET_PLANES, tall);
        texels[i] = shade_planes(shaded, planes, set);
    }
}

INLINE void shade_colors(texels_t *restrict texels, const shaded_level_t *shaded, size_t offset,
                         const texel_address_t *addresses, bool tall, bool colored) {
    const plane_set_t set = shaded->planes;
    if (set.has_normals && set.has_noise)
        shade_set(texels, shaded, offset, addresses, tall, (plane_set_t){colored, true, true});
    else if (set.has_normals)
        shade_set(texels, shaded, offset, addresses, tall, (plane_set_t){colored, true, false});
    else if (set.has_noise)
        shade_set(texels, shaded, offset, addresses, tall, (plane_set_t){colored, false, true});
    else
        shade_set(texels, shaded, offset, addresses, tall, (plane_set_t){colored, false, false});
}

// Shades a block whose window starts `offset` bytes into the level. Each set of planes has its own loop, and
// one copy of them serves every kind of blending.
__attribute__((noinline)) static void shade_texels(texels_t texels[restrict BLOCK_VECTORS],
                                                   const mip_level_t *level, size_t offset,
                                                   const texel_address_t addresses[BLOCK_VECTORS],
                                                   bool tall) {
    const shaded_level_t *shaded = (const shaded_level_t *)level;
    if (shaded->planes.colored)
        shade_colors(texels, shaded, offset, addresses, tall, true);
    else
        shade_colors(texels, shaded, offset, addresses, tall, false);
}
