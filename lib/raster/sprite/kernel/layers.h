// Draws a tile's quads on a canvas, layer by layer.
#pragma once

#include "raster/sprite/kernel/crowd.h"
#include "raster/sprite/kernel/vast.h"

static void fill(pixel_plane_t *plane, int16_t value) {
    for (size_t i = 0; i < COUNT_OF(plane->vectors); i++)
        plane->vectors[i] = splat(value);
}

static void draw_tinted(tile_pass_t *pass, const uint32_t *index) {
    canvas_t *canvas = pass->canvas;
    merge_coarse(pass, ALL_COARSE);
    if (!canvas->tinted)
        canvas->clear[1] = canvas->clear[2] = canvas->clear[0];
    canvas->tinted = true;
    draw_quad(pass, index, index + 1, BLEND_MODE_TINTED);
}

static void draw_sorted(tile_pass_t *pass, const uint32_t *first, const uint32_t *end) {
    while (first < end && pass->canvas->live) {
        const sprite_quad_t *quad = &pass->tile->quads[*first];
        if (quad->level->subtracts || pass->canvas->tinted) {
            draw_tinted(pass, first++);
            continue;
        }
        const uint32_t *next =
            is_speck(quad) ? draw_specks(pass, first, end) : draw_vast(pass, first, end, BLEND_MODE_PLAIN);
        if (next == first)
            draw_plain(pass, next++, end);
        first = next;
    }
}

// Lays a layer's matte colour under its light, as far as it covers.
INLINE void cover_with(canvas_t *canvas, size_t at, const lanes_t color[3]) {
    const lanes_t cover = SHARE_ONE - canvas->layer_clear.vectors[at];
    lanes_t covered[3];
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++) {
        covered[channel] = scale(clear_for(canvas, at, channel), cover);
        lanes_t *light = &canvas->light[channel].vectors[at];
        const lanes_t matte = scale(covered[channel], color[channel]);
        *light = add_saturated(*light, canvas->headroom ? halved(matte, canvas->headroom) : matte);
    }
    canvas->clear[0].vectors[at] -= covered[0];
    if (canvas->tinted) {
        canvas->clear[1].vectors[at] -= covered[1];
        canvas->clear[2].vectors[at] -= covered[2];
    }
}

INLINE lanes_t splat_light(float value) {
    return splat(nearest(CLAMP(value, 0, 1) * LIGHT_ONE));
}

static double glow_of(const tile_t *tile, const uint32_t *first, const uint32_t *end) {
    double glow = 0;
    for (; first < end; first++)
        glow += tile->quads[*first].glow;
    return glow;
}

static void draw_two_pass(tile_pass_t *pass, const uint32_t *first, const uint32_t *end) {
    pass->glow_behind = pass->glow - glow_of(pass->tile, first, end);
    for (const uint32_t *next; first < end && pass->canvas->live; first = MAX(next, first + 1)) {
        next = draw_vast(pass, first, end, BLEND_MODE_TWO_PASS);
        if (next == first && !pass->tile->quads[*first].level->subtracts)
            draw_quad(pass, first, end, BLEND_MODE_TWO_PASS);
    }
}

static void cover_with_base(canvas_t *canvas, rgba_t base) {
    const lanes_t color[] = {splat_light(base.r), splat_light(base.g), splat_light(base.b)};
    for (uint64_t blocks = canvas->touched; blocks; blocks &= blocks - 1)
        for (int i = 0; i < BLOCK_VECTORS; i++)
            cover_with(canvas, (size_t)__builtin_ctzll(blocks) * BLOCK_VECTORS + i, color);
}

// Sets each of three values to itself x `unit` / `divisor`, but no more than LIGHT_ONE. All are unsigned.
INLINE void divide_lights(lanes_t lights[3], lanes_t divisor, float unit) {
    words_t quotients[3] = {{0}, {0}, {0}};
#pragma GCC unroll 2
    for (int shift = 0; shift < 32; shift += 16) {
        const floats_t divisors = __builtin_convertvector((ints_t)divisor >> shift & UINT16_MAX, floats_t);
        const floats_t gains = unit / greater_floats(divisors, splat_float(1));
#pragma GCC unroll 3
        for (int channel = 0; channel < 3; channel++) {
            const floats_t values =
                __builtin_convertvector((ints_t)lights[channel] >> shift & UINT16_MAX, floats_t);
            quotients[channel] |= (words_t) __builtin_convertvector(
                                      lesser_floats(values * gains, splat_float(LIGHT_ONE)), ints_t)
                                  << shift;
        }
    }
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++)
        lights[channel] = (lanes_t)quotients[channel];
}

static void cover_with_means(canvas_t *canvas) {
    const soft_sums_t *soft = &canvas->soft;
    for (uint64_t blocks = canvas->touched; blocks; blocks &= blocks - 1)
        for (int i = 0; i < BLOCK_VECTORS; i++) {
            const size_t at = (size_t)__builtin_ctzll(blocks) * BLOCK_VECTORS + i;
            lanes_t means[] = {soft->sums[0].vectors[at], soft->sums[1].vectors[at],
                               soft->sums[2].vectors[at]};
            divide_lights(means, soft->sums[SOFT_WEIGHT].vectors[at], SHARE_ONE + 1);
            cover_with(canvas, at, means);
        }
}

static void draw_soft(tile_pass_t *pass, const uint32_t *first, const uint32_t *end) {
    for (const uint32_t *next; first < end && pass->canvas->live; first = MAX(next, first + 1)) {
        next = draw_vast(pass, first, end, BLEND_MODE_SOFT);
        if (next > first || pass->tile->quads[*first].level->subtracts)
            continue;
        reach_depth(pass, first, end);
        draw_quad(pass, first, end, BLEND_MODE_SOFT);
    }
}

static void open_layer(tile_pass_t *pass, const layer_t *layer, float depth) {
    pass->open = layer;
    pass->depth = depth;
    fill(&pass->canvas->layer_clear, SHARE_ONE);
    pass->canvas->touched = 0;
    pass->coarse->front = pass->coarse->visible;
    if (layer->mode != LAYER_SOFT)
        return;
    soft_sums_t *soft = &pass->canvas->soft;
    fill(&soft->visible, SHARE_ONE);
    memset(soft->sums, 0, sizeof soft->sums);
    for (size_t block = 0; block < TILE_BLOCKS; block++) {
        soft->lag.blocks[block] = 0;
        soft->gains[block] = SOFT_FIRST_GAIN;
    }
}

static void close_layer(tile_pass_t *pass) {
    merge_coarse(pass, ALL_COARSE);
    if (!pass->open)
        return;
    if (pass->open->mode == LAYER_TWO_PASS)
        cover_with_base(pass->canvas, pass->open->base);
    else
        cover_with_means(pass->canvas);
    pass->open = NULL;
    pass->canvas->changed |= pass->canvas->touched;
    drop_finished_blocks(pass, BLEND_MODE_PLAIN);
}

// Draws the next quads of a layer. Returns whether it has left some for darken_behind.
static bool blend_layer(tile_pass_t *pass, const uint32_t *first, const uint32_t *end) {
    const sprite_quad_t *quads = pass->tile->quads;
    const layer_t *layer = &pass->tile->frame->layers.items[quads[*first].layer];
    if (pass->open != layer)
        close_layer(pass);
    if (!pass->canvas->live)
        return false;
    if (!pass->open) {
        // Until something covers, any layer adds light as a sorted one does, and needs no sums of its own.
        const uint32_t *plain = layer->mode == LAYER_SORTED ? end : first;
        while (plain < end && only_adds(&quads[*plain]) && quads[*plain].form != QUAD_PATCH)
            plain++;
        draw_sorted(pass, first, plain);
        if (plain == end)
            return false;
        first = plain;
        merge_coarse(pass, ALL_COARSE);
        open_layer(pass, layer, quads[*first].depth);
    }
    if (layer->mode == LAYER_TWO_PASS)
        draw_two_pass(pass, first, end);
    else
        draw_soft(pass, first, end);
    while (first < end && !quads[*first].level->subtracts)
        first++;
    return first < end;
}

static void darken_behind(tile_pass_t *pass, const uint32_t *first, const uint32_t *end) {
    close_layer(pass);
    for (; first < end; first++)
        if (pass->tile->quads[*first].level->subtracts)
            draw_tinted(pass, first);
}

// Draws all of a tile's quads.
static void draw_layers(tile_pass_t *pass) {
    const tile_t *tile = pass->tile;
    const uint32_t *const last = tile->order + tile->count;
    pass->glow = glow_of(tile, tile->order, last);
    for (const uint32_t *first = tile->order, *end = first; first < last && pass->canvas->live; first = end) {
        const uint32_t layer = tile->quads[*first].layer;
        end = tile->quads[last[-1]].layer == layer ? last : first;
        while (end < last && tile->quads[*end].layer == layer)
            end++;
        if (blend_layer(pass, first, end))
            darken_behind(pass, first, end);
    }
}
