// An emitter picks among particle types, but within one it varies neither the picture, the starting angle nor
// the size, and its sprites are square. So a look becomes several variants, with the rest drawn into their
// cells.
#pragma once

#include "torque/bake/group.h"

// A sprite as the preview draws it, in metres and degrees.
typedef struct {
    double width, height, angle;
} outline_desc_t;

// One cell of a sheet.
typedef struct {
    const texture_cell_t *source;
    outline_desc_t outline;
    double side; // of the square round it, in metres
} baked_cell_t;

// A rectangle of equal cells: a variant's picture, or the frames of its flipbook.
typedef struct {
    const sprite_type_t *type;
    ARRAY_OF(baked_cell_t) cells;
    uint32_t columns, rows;
    uint32_t cell_side; // in texels, a power of two
    uint32_t x, y;      // on the sheet
} sheet_region_t;

typedef struct {
    const sheet_region_t *region;
    double scale, angle;
    range_t life;
} sprite_variant_t;

enum { VARIANT_SPEEDS = 17 };

typedef struct {
    const sprite_type_t *type;
    ARRAY_OF(sprite_variant_t) variants;
    ARRAY_OF(sheet_region_t *) regions;
    double radius;                  // of what the texture shows, as a share of its width
    double speeds[VARIANT_SPEEDS];  // of a streak: the mean, at even steps of the longest life
    bool animated;                  // by the look's own flipbook
    bool lacks_cells, lacks_angles; // there was no room for them all
} variant_set_t;

// The numbers below `count`, in an order that does not rise with `index`.
static inline uint32_t variant_other_order(uint32_t index, uint32_t count) {
    return index % 2 ? index / 2 : (count + index) / 2;
}

variant_set_t variants_plan(arena_t *arena, const scene_t *scene, const sprite_type_t *type);

// The side of the engine's square, at a share of the life at which the look has this size.
double variant_side(const variant_set_t *set, const sprite_variant_t *variant, double at, double size);
