#include "c64/model/grey.h"

#include "image/image_read.h"

// Rec. 709's luma weights, in 256ths.
enum { RED_WEIGHT = 54, GREEN_WEIGHT = 183, BLUE_WEIGHT = 19, WHITE = 256 * 255 * 255 };

status_t grey_load(preset_t *preset, const char *name, place_t place, image_t *image, diag_t *diag) {
    buffer_t file = {.arena = preset->arena};
    TRY(preset_read_file(preset, name, place, &file, diag));
    return image_decode(preset->arena, &file, name, place, image, diag);
}

// How much of a pixel lies in a cell, on a line of `pixels * cells` units.
static uint64_t overlap(uint32_t pixel, uint32_t pixels, uint32_t cell, uint32_t cells) {
    return MIN((pixel + 1) * cells, (cell + 1) * pixels) - MAX(pixel * cells, cell * pixels);
}

double grey_of_cell(const image_t *image, uint32_t x, uint32_t y, uint32_t columns, uint32_t rows) {
    const uint32_t width = image->width;
    const uint32_t height = image->height;
    uint64_t total = 0;
    for (uint32_t v = y * height / rows; v * rows < (y + 1) * height; v++) {
        uint64_t line = 0;
        for (uint32_t u = x * width / columns; u * columns < (x + 1) * width; u++) {
            const uint8_t *rgba = image_pixel(image, u, v);
            const uint32_t luma = RED_WEIGHT * rgba[0] + GREEN_WEIGHT * rgba[1] + BLUE_WEIGHT * rgba[2];
            line += overlap(u, width, x, columns) * luma * rgba[3];
        }
        total += line * overlap(v, height, y, rows);
    }
    return (double)total / ((double)WHITE * width * height);
}
