// The engine draws a pool with one texture, so the cells of all its variants are drawn on one sheet.
#pragma once

#include "torque/bake/variant.h"

typedef struct {
    const draw_group_t *group;
    ARRAY_OF(sheet_region_t *) regions;
    uint32_t width, height; // powers of two, or the engine would make no mip levels
} texture_sheet_t;

// Places the regions, and sets the size of the sheet.
void sheet_pack(texture_sheet_t *sheet);

// `base` asks for the texture of a two-pass pool's dark pass.
image_t sheet_paint(arena_t *arena, const texture_sheet_t *sheet, bool base, uint32_t threads);
