#include "base/file.h"
#include "torque/export/exporter.h"

#include <string.h>

static patch_t plan_patch(const exporter_t *exporter, const look_t *look) {
    patch_t patch = {.pictures = &exporter->scene->pictures.items[look->first_picture],
                     .count = look->picture_count};
    patch.columns =
        look->texture->variant_count == 1 ? look->settings->atlas[0] : (uint32_t)ceil(sqrt(patch.count));
    patch.rows = DIVIDE_UP(patch.count, patch.columns);
    for (uint32_t i = 0; i < patch.count; i++) {
        patch.cell_width = MAX(patch.cell_width, patch.pictures[i].cell.width);
        patch.cell_height = MAX(patch.cell_height, patch.pictures[i].cell.height);
    }
    return patch;
}

static const patch_t *find_patch(const sheet_t *sheet, const picture_t *pictures, uint32_t count) {
    for (size_t i = 0; i < sheet->patches.count; i++) {
        const patch_t *patch = &sheet->patches.items[i];
        if (patch->count == count && patch->pictures->image == pictures->image &&
            memcmp(&patch->pictures->cell, &pictures->cell, sizeof pictures->cell) == 0)
            return patch;
    }
    return NULL;
}

const patch_t *sheet_patch(const exporter_t *exporter, const sheet_t *sheet, const look_t *look) {
    return find_patch(sheet, &exporter->scene->pictures.items[look->first_picture], look->picture_count);
}

static bool same_patches(const sheet_t *a, const sheet_t *b) {
    for (size_t i = 0; i < a->patches.count; i++)
        if (!find_patch(b, a->patches.items[i].pictures, a->patches.items[i].count))
            return false;
    return a->patches.count == b->patches.count;
}

static uint32_t power_of_two_from(double least) {
    uint32_t power = 1;
    while (power < least && power <= IMAGE_MAX_SIDE)
        power *= 2;
    return power;
}

// Patches go on shelves. A lone patch keeps its size; otherwise the sides are powers of two, or the
// engine would make no mip levels.
static void arrange(sheet_t *sheet) {
    uint32_t widest = 0;
    double area = 0;
    for (size_t i = 0; i < sheet->patches.count; i++) {
        const patch_t *patch = &sheet->patches.items[i];
        widest = MAX(widest, patch->columns * patch->cell_width);
        area += (double)patch->columns * patch->cell_width * patch->rows * patch->cell_height;
    }
    const bool alone = sheet->patches.count == 1;
    const uint32_t width = alone ? widest : power_of_two_from(fmax(widest, sqrt(area)));
    uint32_t x = 0, y = 0, bottom = 0;
    for (size_t i = 0; i < sheet->patches.count; i++) {
        patch_t *patch = &sheet->patches.items[i];
        if (x + patch->columns * patch->cell_width > width) {
            x = 0;
            y = bottom;
        }
        patch->x = x;
        patch->y = y;
        x += patch->columns * patch->cell_width;
        bottom = MAX(bottom, y + patch->rows * patch->cell_height);
    }
    sheet->image = (image_t){width, alone ? bottom : power_of_two_from(bottom), .format = PIXELS_RGBA};
}

// Cells can differ by a texel in size; a smaller one repeats its edge.
static void paint(const patch_t *patch, const image_t *image) {
    for (uint32_t i = 0; i < patch->count; i++) {
        const picture_t *picture = &patch->pictures[i];
        const texel_rect_t cell = picture->cell;
        const uint32_t left = patch->x + i % patch->columns * patch->cell_width;
        const uint32_t top = patch->y + i / patch->columns * patch->cell_height;
        for (uint32_t y = 0; y < patch->cell_height; y++)
            for (uint32_t x = 0; x < patch->cell_width; x++)
                memcpy(image_pixel(image, left + x, top + y),
                       image_pixel(picture->image, cell.x + MIN(x, cell.width - 1),
                                   cell.y + MIN(y, cell.height - 1)),
                       PIXELS_RGBA);
    }
}

static const char *name_sheet(exporter_t *exporter, const sheet_t *sheet) {
    buffer_t names = {.arena = exporter->arena};
    for (size_t i = 0; i < sheet->patches.count; i++) {
        const char *name = file_name(sheet->patches.items[i].pictures->name);
        buffer_printf(&names, "%s%.*s", i > 0 ? "_" : "", (int)strcspn(name, "."), name);
    }
    // The slash keeps files from using up the names of datablocks.
    const char *stem = writer_stem(&exporter->writer, buffer_text(&names));
    return file_name(writer_claim(&exporter->writer, arena_printf(exporter->arena, "/%s", stem)));
}

static void add_texture(exporter_t *exporter, const char *file, image_t image) {
    ARRAY_PUSH(exporter->arena, &exporter->result->textures, (export_texture_t){file, image});
}

status_t export_sheet(exporter_t *exporter, look_list_t looks, place_t place, sheet_t **sheet) {
    sheet_t *wanted = ARENA_NEW(exporter->arena, sheet_t, 1);
    for (size_t i = 0; i < looks.count; i++)
        if (!sheet_patch(exporter, wanted, looks.items[i]))
            ARRAY_PUSH(exporter->arena, &wanted->patches, plan_patch(exporter, looks.items[i]));
    for (size_t i = 0; i < exporter->sheets.count; i++) {
        *sheet = exporter->sheets.items[i];
        if (same_patches(wanted, *sheet))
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
    for (size_t i = 0; i < wanted->patches.count; i++)
        paint(&wanted->patches.items[i], &wanted->image);
    wanted->stem = name_sheet(exporter, wanted);
    add_texture(exporter, arena_printf(exporter->arena, "%s.png", wanted->stem), wanted->image);
    ARRAY_PUSH(exporter->arena, &exporter->sheets, wanted);
    *sheet = wanted;
    return STATUS_OK;
}

const char *sheet_file(const exporter_t *exporter, const sheet_t *sheet) {
    return arena_printf(exporter->arena, "expandFilename(\"./%s.png\")", sheet->stem);
}

// No stem has a hyphen, so this name is free.
const char *sheet_base_file(exporter_t *exporter, sheet_t *sheet) {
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

void sheet_add_corners(block_t *block, const sheet_t *sheet, const patch_t *patch, int32_t cell,
                       bool turned) {
    const bool whole = cell == WHOLE_PATCH;
    const double width = sheet->image.width, height = sheet->image.height;
    const double left = (patch->x + (whole ? 0 : cell % patch->columns) * patch->cell_width) / width;
    const double top = (patch->y + (whole ? 0 : cell / patch->columns) * patch->cell_height) / height;
    const double right = left + (whole ? patch->columns : 1) * patch->cell_width / width;
    const double bottom = top + (whole ? patch->rows : 1) * patch->cell_height / height;
    if (!turned && right - left == 1 && bottom - top == 1)
        return;
    const double corners[][2] = {{left, top}, {left, bottom}, {right, bottom}, {right, top}};
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        block_numbers(block, block_item(block, "textureCoords", i), corners[(i + turned) % COUNT_OF(corners)],
                      2);
}
