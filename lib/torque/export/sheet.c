#include "torque/export/sheet.h"

#include "base/file.h"

#include <string.h>

static sheet_grid_t plan_grid(const exporter_t *exporter, const look_t *look) {
    sheet_grid_t grid = {.cells = &exporter->scene->cells.items[look->first_cell], .count = look->cell_count};
    grid.columns =
        look->texture->variant_count == 1 ? look->settings->atlas[0] : (uint32_t)ceil(sqrt(grid.count));
    grid.rows = DIVIDE_UP(grid.count, grid.columns);
    for (uint32_t i = 0; i < grid.count; i++) {
        grid.cell_width = MAX(grid.cell_width, grid.cells[i].rect.width);
        grid.cell_height = MAX(grid.cell_height, grid.cells[i].rect.height);
    }
    return grid;
}

static const sheet_grid_t *find_grid(const texture_sheet_t *sheet, const texture_cell_t *cells,
                                     uint32_t count) {
    for (size_t i = 0; i < sheet->grids.count; i++) {
        const sheet_grid_t *grid = &sheet->grids.items[i];
        if (grid->count == count && grid->cells->image == cells->image &&
            memcmp(&grid->cells->rect, &cells->rect, sizeof cells->rect) == 0)
            return grid;
    }
    return NULL;
}

const sheet_grid_t *sheet_grid(const exporter_t *exporter, const texture_sheet_t *sheet, const look_t *look) {
    return find_grid(sheet, &exporter->scene->cells.items[look->first_cell], look->cell_count);
}

static bool same_grids(const texture_sheet_t *a, const texture_sheet_t *b) {
    for (size_t i = 0; i < a->grids.count; i++)
        if (!find_grid(b, a->grids.items[i].cells, a->grids.items[i].count))
            return false;
    return a->grids.count == b->grids.count;
}

static uint32_t power_of_two_from(double least) {
    uint32_t power = 1;
    while (power < least && power <= IMAGE_MAX_SIDE)
        power *= 2;
    return power;
}

// Packs the grids in rows. A sheet of one grid keeps its size. Otherwise the sides are powers of two, without
// which the engine makes no mip levels.
static void arrange(texture_sheet_t *sheet) {
    uint32_t widest = 0;
    double area = 0;
    for (size_t i = 0; i < sheet->grids.count; i++) {
        const sheet_grid_t *grid = &sheet->grids.items[i];
        widest = MAX(widest, grid->columns * grid->cell_width);
        area += (double)grid->columns * grid->cell_width * grid->rows * grid->cell_height;
    }
    const bool alone = sheet->grids.count == 1;
    const uint32_t width = alone ? widest : power_of_two_from(fmax(widest, sqrt(area)));
    uint32_t x = 0, y = 0, bottom = 0;
    for (size_t i = 0; i < sheet->grids.count; i++) {
        sheet_grid_t *grid = &sheet->grids.items[i];
        if (x + grid->columns * grid->cell_width > width) {
            x = 0;
            y = bottom;
        }
        grid->x = x;
        grid->y = y;
        x += grid->columns * grid->cell_width;
        bottom = MAX(bottom, y + grid->rows * grid->cell_height);
    }
    sheet->image = (image_t){width, alone ? bottom : power_of_two_from(bottom), .format = PIXELS_RGBA};
}

// Cells can differ by a texel in size; a smaller one repeats its edge.
static void paint(const sheet_grid_t *grid, const image_t *image) {
    for (uint32_t i = 0; i < grid->count; i++) {
        const texture_cell_t *cell = &grid->cells[i];
        const texel_rect_t rect = cell->rect;
        const uint32_t left = grid->x + i % grid->columns * grid->cell_width;
        const uint32_t top = grid->y + i / grid->columns * grid->cell_height;
        for (uint32_t y = 0; y < grid->cell_height; y++)
            for (uint32_t x = 0; x < grid->cell_width; x++)
                memcpy(image_pixel(image, left + x, top + y),
                       image_pixel(cell->image, rect.x + MIN(x, rect.width - 1),
                                   rect.y + MIN(y, rect.height - 1)),
                       PIXELS_RGBA);
    }
}

static const char *name_sheet(exporter_t *exporter, const texture_sheet_t *sheet) {
    buffer_t names = {.arena = exporter->arena};
    for (size_t i = 0; i < sheet->grids.count; i++) {
        const char *name = file_name(sheet->grids.items[i].cells->name);
        buffer_printf(&names, "%s%.*s", i > 0 ? "_" : "", (int)strcspn(name, "."), name);
    }
    // The slash keeps file names apart from datablock names in the writer's table.
    const char *stem = writer_stem(&exporter->writer, buffer_text(&names));
    return file_name(writer_unique_name(&exporter->writer, arena_printf(exporter->arena, "/%s", stem)));
}

static void add_texture(exporter_t *exporter, const char *file, image_t image) {
    ARRAY_PUSH(exporter->arena, &exporter->result->textures, (export_texture_t){file, image});
}

status_t export_sheet(exporter_t *exporter, look_list_t looks, place_t place, texture_sheet_t **sheet) {
    texture_sheet_t *wanted = ARENA_NEW(exporter->arena, texture_sheet_t, 1);
    for (size_t i = 0; i < looks.count; i++)
        if (!sheet_grid(exporter, wanted, looks.items[i]))
            ARRAY_PUSH(exporter->arena, &wanted->grids, plan_grid(exporter, looks.items[i]));
    for (size_t i = 0; i < exporter->sheets.count; i++) {
        *sheet = exporter->sheets.items[i];
        if (same_grids(wanted, *sheet))
            return STATUS_OK;
    }

    arrange(wanted);
    uint64_t pixels = (uint64_t)wanted->image.width * wanted->image.height;
    for (size_t i = 0; i < exporter->sheets.count; i++)
        pixels += (uint64_t)exporter->sheets.items[i]->image.width * exporter->sheets.items[i]->image.height;
    if (MAX(wanted->image.width, wanted->image.height) > IMAGE_MAX_SIDE || pixels > IMAGE_MAX_PIXELS)
        return diag_error(exporter->diag, place,
                          "a pool's textures have to share one image, and the images come to more than %d "
                          "pixels a side or %d in all",
                          IMAGE_MAX_SIDE, IMAGE_MAX_PIXELS);
    wanted->image = image_create(exporter->arena, wanted->image);
    for (size_t i = 0; i < wanted->grids.count; i++)
        paint(&wanted->grids.items[i], &wanted->image);
    wanted->stem = name_sheet(exporter, wanted);
    add_texture(exporter, arena_printf(exporter->arena, "%s.png", wanted->stem), wanted->image);
    ARRAY_PUSH(exporter->arena, &exporter->sheets, wanted);
    *sheet = wanted;
    return STATUS_OK;
}

const char *sheet_file(const exporter_t *exporter, const texture_sheet_t *sheet) {
    return arena_printf(exporter->arena, "expandFilename(\"./%s.png\")", sheet->stem);
}

// No stem has a hyphen, so this name is free.
const char *sheet_base_file(exporter_t *exporter, texture_sheet_t *sheet) {
    const char *file = arena_printf(exporter->arena, "%s-base.png", sheet->stem);
    if (!sheet->has_base) {
        const image_t white = image_create(exporter->arena, sheet->image);
        for (size_t i = 0; i < image_row_bytes(&white) * white.height; i++)
            white.pixels[i] = i % PIXELS_RGBA == 3 ? sheet->image.pixels[i] : UINT8_MAX;
        add_texture(exporter, file, white);
        sheet->has_base = true;
    }
    return arena_printf(exporter->arena, "expandFilename(\"./%s\")", file);
}

void sheet_add_corners(block_builder_t *block, const texture_sheet_t *sheet, const sheet_grid_t *grid,
                       int32_t cell, bool rotated) {
    const bool whole = cell == WHOLE_GRID;
    const double width = sheet->image.width, height = sheet->image.height;
    const double left = (grid->x + (whole ? 0 : cell % grid->columns) * grid->cell_width) / width;
    const double top = (grid->y + (whole ? 0 : cell / grid->columns) * grid->cell_height) / height;
    const double right = left + (whole ? grid->columns : 1) * grid->cell_width / width;
    const double bottom = top + (whole ? grid->rows : 1) * grid->cell_height / height;
    if (!rotated && right - left == 1 && bottom - top == 1)
        return;
    const double corners[][2] = {{left, top}, {left, bottom}, {right, bottom}, {right, top}};
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        block_numbers(block, block_item(block, "textureCoords", i),
                      corners[(i + rotated) % COUNT_OF(corners)], 2);
}
