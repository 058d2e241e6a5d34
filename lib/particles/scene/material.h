// A material is what a look needs to be shaded: its ramp, and its cells as sheets of planes.
#pragma once

#include "particles/scene/look.h"
#include "particles/scene/lost_light.h"
#include "particles/texture/rolling.h"

// A sprite names its material and its cell in 16 bits each.
enum { MAX_MATERIALS = UINT16_MAX, MAX_CACHED_CELLS = 16384 };

typedef struct {
    origin_t origin; // of its particle or glow
    look_t look;
    plane_set_t planes;
    uint32_t first_sheet, cell_count; // in the scene's cells, each cell's sheets follow the last's
    bool rolls, toned;                // see sheet_source_t
    heat_ramp_t ramp;
    const lost_light_t *lost_light; // of a ramp that is not lit
} material_t;

// A sheet that holds only noise differs little between the frames of a texture that churns. So the first
// frame's serves them all, which spares a read for each pixel.
static inline bool material_shares_noise(const material_t *material) {
    return material->planes.has_noise && planes_count(material->planes) == SHEET_PLANES + 1 &&
           material->look.settings->material.churn > 0;
}

static inline uint32_t material_sheet(const material_t *material, uint32_t cell, uint32_t sheet) {
    const bool shared = sheet == 1 && material_shares_noise(material);
    return material->first_sheet + (shared ? 0 : cell) * planes_sheets(material->planes) + sheet;
}

typedef ARRAY_OF(texture_cell_t) cell_list_t;

// Looks that need the same planes share them. Start at zero.
typedef struct {
    ARRAY_OF(material_t) materials;
    const rolling_frame_t *frames[ROLLING_TEXTURES]; // all of a loop
    size_t frame_bytes;
    uint64_t texels;  // of the sheets
    uint32_t threads; // that may paint them
} material_list_t;

static inline size_t material_list_bytes(const material_list_t *list) {
    return list->frame_bytes + list->texels * PIXELS_RGBA + list->materials.count * sizeof(material_t);
}

// Gives a look that has its cells a material, unless it is plain.
status_t material_add(arena_t *arena, material_list_t *list, cell_list_t *cells, look_t *look, place_t place,
                      diag_t *diag);
