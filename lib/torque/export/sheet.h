// Packs textures into image files. The engine draws a pool with one texture, so all of a pool's looks share a
// sheet.
#pragma once

#include "torque/export/exporter.h"

// A look's cells, as an even grid on a sheet.
typedef struct {
    const texture_cell_t *cells;
    uint32_t count, columns, rows;
    uint32_t x, y, cell_width, cell_height;
} sheet_grid_t;

// One texture file.
typedef struct texture_sheet {
    ARRAY_OF(sheet_grid_t) grids;
    image_t image;
    const char *stem;
    bool has_base;
} texture_sheet_t;

typedef ARRAY_OF(const look_t *) look_list_t;

// Finds or makes the sheet that holds the looks.
status_t export_sheet(exporter_t *exporter, look_list_t looks, place_t place, texture_sheet_t **sheet);
const sheet_grid_t *sheet_grid(const exporter_t *exporter, const texture_sheet_t *sheet, const look_t *look);

// Script expressions that name the files. The base file is a white copy, for a two-pass pool's first pass.
const char *sheet_file(const exporter_t *exporter, const texture_sheet_t *sheet);
const char *sheet_base_file(exporter_t *exporter, texture_sheet_t *sheet);

enum { WHOLE_GRID = -1 };

// Sets textureCoords to one cell of the grid, or to WHOLE_GRID. A pool draws textures rotated by 90 degrees,
// which `rotated` undoes.
void sheet_add_corners(block_builder_t *block, const texture_sheet_t *sheet, const sheet_grid_t *grid,
                       int32_t cell, bool rotated);

// The cell that a look shows at a step of its list.
static inline uint32_t look_cell(const look_settings_t *look, uint32_t step) {
    return look->cells.count ? look->cells.items[step] : step;
}
