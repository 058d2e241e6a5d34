// Draws the specks and dots of a sorted layer, which come in their thousands.
#pragma once

#include "raster/sprite/kernel/dot.h"
#include "raster/sprite/kernel/speck.h"
#include "raster/sprite/kernel/visibility.h"

// It takes MIN_SPECKS to pay for clearing their canvas and merging it. After MAX_SPECKS, blocks may be
// finished.
enum { MIN_SPECKS = 24, MAX_SPECKS = 512, QUADS_AHEAD = 6 };

// Whether a quad is a speck that no solid comes near.
INLINE bool is_free_speck(const canvas_t *canvas, const tile_t *tile, const sprite_quad_t *quad) {
    if (!is_speck(quad) || is_before_solids(canvas, quad))
        return is_speck(quad);
    return !(bounded_blocks(quad, tile) & canvas->live & reach_of(canvas, tile, quad).fading);
}

INLINE bool only_adds(const sprite_quad_t *quad) {
    return quad->tint[3] == 0 && !quad->level->subtracts;
}

// Draws the first of some quads, which is a free speck, and those after it that are like it. Returns where
// they end. Each kind has its own loop.
INLINE const uint32_t *draw_alike(speck_canvas_t *specks, const tile_pass_t *pass, const uint32_t *first,
                                  const uint32_t *end, uint32_t planes, bool covers, uint8_t form) {
    const tile_t tile = *pass->tile;
    const canvas_t *canvas = pass->canvas;
    const uint64_t live = canvas->live;
    const bool has_depth = canvas->has_depth;
    float glow = specks->glow;
    for (const sprite_quad_t *quad = &tile.quads[*first];;) {
        // The quads of a busy tile do not all fit in the cache.
        const sprite_quad_t *ahead = &tile.quads[first[end - first > QUADS_AHEAD ? QUADS_AHEAD : 0]];
        __builtin_prefetch(ahead);
        __builtin_prefetch(&ahead->level);
        glow += quad->glow;
        if (live == UINT64_MAX || bounded_blocks(quad, &tile) & live) {
            if (form == QUAD_SHORT_DOT)
                draw_short_dot(specks, quad, planes, covers);
            else if (form == QUAD_DOT)
                draw_dot(specks, quad, planes, covers);
            else
                draw_speck(specks, quad, planes, covers);
        }
        if (++first == end)
            break;
        quad = &tile.quads[*first];
        if (quad->form != form || quad->level->planes != planes || (!covers && quad->tint[3] != 0) ||
            (has_depth && !is_free_speck(canvas, &tile, quad)))
            break;
    }
    specks->glow = glow;
    specks->covers |= covers;
    return first;
}

INLINE const uint32_t *draw_with_form(speck_canvas_t *specks, const tile_pass_t *pass, const uint32_t *first,
                                      const uint32_t *end, uint8_t form) {
    const sprite_quad_t *quad = &pass->tile->quads[*first];
    switch (quad->level->planes) {
    case 1:
        return specks->covers || quad->tint[3] != 0 ? draw_alike(specks, pass, first, end, 1, true, form)
                                                    : draw_alike(specks, pass, first, end, 1, false, form);
    case 2: return draw_alike(specks, pass, first, end, 2, true, form);
    case 3: return draw_alike(specks, pass, first, end, 3, false, form);
    default: return draw_alike(specks, pass, first, end, 4, true, form);
    }
}

// Kept apart, so that each has the registers to itself.
static __attribute__((noinline)) const uint32_t *draw_short_dots(speck_canvas_t *restrict specks,
                                                                 const tile_pass_t *pass,
                                                                 const uint32_t *first, const uint32_t *end) {
    return draw_with_form(specks, pass, first, end, QUAD_SHORT_DOT);
}

static __attribute__((noinline)) const uint32_t *draw_dots(speck_canvas_t *restrict specks,
                                                           const tile_pass_t *pass, const uint32_t *first,
                                                           const uint32_t *end) {
    return draw_with_form(specks, pass, first, end, QUAD_DOT);
}

static __attribute__((noinline)) const uint32_t *draw_tiny(speck_canvas_t *restrict specks,
                                                           const tile_pass_t *pass, const uint32_t *first,
                                                           const uint32_t *end) {
    return draw_with_form(specks, pass, first, end, QUAD_SPECK);
}

// Where the free specks that some quads begin with end, or NULL if there are MIN_SPECKS or more. Light that
// hides nothing may come between them, so that a few larger sparks do not part a crowd.
INLINE const uint32_t *end_of_few(const tile_pass_t *pass, const uint32_t *first, const uint32_t *end) {
    bool covers = false;
    uint32_t count = 0;
    for (; first < end && count < MIN_SPECKS; first++) {
        const sprite_quad_t *quad = &pass->tile->quads[*first];
        if (is_free_speck(pass->canvas, pass->tile, quad))
            count++;
        else if (covers || !only_adds(quad))
            break;
        covers |= quad->tint[3] != 0;
    }
    return count < MIN_SPECKS ? first : NULL;
}

static __attribute__((noinline)) const uint32_t *draw_crowd(tile_pass_t *pass, const uint32_t *first,
                                                            const uint32_t *end) {
    const uint32_t *const stop = first + MIN(end - first, MAX_SPECKS);
    merge_coarse(pass, ALL_COARSE);
    speck_canvas_t specks;
    begin_specks(&specks, pass->canvas, pass->tile->x);
    while (first < stop) {
        const sprite_quad_t *quad = &pass->tile->quads[*first];
        if (!is_free_speck(pass->canvas, pass->tile, quad)) {
            if (specks.covers || !only_adds(quad))
                break;
            draw_plain(pass, first++, end);
        } else if (quad->form == QUAD_SHORT_DOT) {
            first = draw_short_dots(&specks, pass, first, stop);
        } else if (quad->form == QUAD_DOT) {
            first = draw_dots(&specks, pass, first, stop);
        } else {
            first = draw_tiny(&specks, pass, first, stop);
        }
    }
    merge_coarse(pass, ALL_COARSE);
    merge_specks(pass->canvas, &specks);
    pass->glow -= specks.glow;
    if (first < end || specks.covers)
        drop_finished_blocks(pass, BLEND_MODE_PLAIN);
    return first;
}

// Draws the specks that some quads begin with, and returns where they end.
static const uint32_t *draw_specks(tile_pass_t *pass, const uint32_t *first, const uint32_t *end) {
    const uint32_t *const few = end_of_few(pass, first, end);
    if (!few)
        return draw_crowd(pass, first, end);
    for (; first < few; first++)
        draw_plain(pass, first, end);
    return few;
}
