#include "c64/preview/pictures.h"

#include "c64/model/display.h"

#include <string.h>

enum {
    MARGIN = 8,
    GLYPHS_PER_ROW = 16,
    GLYPH_ZOOM = 4,
    GLYPH_PITCH = GLYPH_SIDE * GLYPH_ZOOM + MARGIN,
    SUM_WIDTH = 2,
    RAMP_WIDTH = RAMP_SUMS * SUM_WIDTH,
    RAMP_HEIGHT = 32,
    TICK_HEIGHT = 3,
    RAMP_PITCH = RAMP_HEIGHT + 2 * TICK_HEIGHT + MARGIN,
    CELL_SIDE = RAMP_WIDTH / SCREEN_COLUMNS,
};

// These follow the VIC's colours in a picture's palette.
enum { BACKDROP = VIC_COLORS, FIRST_GREY, BLACK = FIRST_GREY };

static void fill(const image_t *image, uint32_t x, uint32_t y, uint32_t width, uint32_t height,
                 uint32_t color) {
    for (uint32_t row = y; row < y + height; row++)
        memset(image_pixel(image, x, row), (uint8_t)color, width);
}

// The greys run from black to white in `steps` steps.
static image_t blank_picture(arena_t *arena, uint32_t width, uint32_t height, const palette_t *colors,
                             uint32_t steps) {
    palette_t *palette = ARENA_NEW(arena, palette_t, 1);
    *palette = *colors;
    palette->count = FIRST_GREY + steps + 1;
    memcpy(palette->rgb[BACKDROP], (uint8_t[]){0x30, 0x38, 0x48}, sizeof palette->rgb[BACKDROP]);
    for (uint32_t step = 0; step <= steps; step++)
        memset(palette->rgb[FIRST_GREY + step], (uint8_t)(step * UINT8_MAX / steps), sizeof palette->rgb[0]);
    const image_t image = image_create(arena, (image_t){width, height, PIXELS_INDEXED, .palette = palette});
    fill(&image, 0, 0, width, height, BACKDROP);
    return image;
}

static uint8_t glyph_pixel(const fire_t *fire, uint8_t glyph, uint32_t x, uint32_t y) {
    const ramp_t *ramp = fire->scenes.items[0].ramp;
    return display_rules(fire)->multicolor
               ? display_pixel(fire, ramp->backgrounds, glyph, ramp->colcodes[0], x, y)
               : display_pixel(fire, (const uint8_t[]){BLACK}, glyph, BLACK + 1, x, y);
}

image_t picture_of_charset(arena_t *arena, const fire_t *fire, const palette_t *palette) {
    const uint32_t glyphs = display_rules(fire)->glyphs;
    const image_t image = blank_picture(arena, MARGIN + GLYPHS_PER_ROW * GLYPH_PITCH,
                                        MARGIN + glyphs / GLYPHS_PER_ROW * GLYPH_PITCH, palette, 1);
    for (uint32_t glyph = 0; glyph < glyphs; glyph++) {
        const uint32_t left = MARGIN + glyph % GLYPHS_PER_ROW * GLYPH_PITCH;
        const uint32_t top = MARGIN + glyph / GLYPHS_PER_ROW * GLYPH_PITCH;
        for (uint32_t y = 0; y < GLYPH_SIDE; y++)
            for (uint32_t x = 0; x < GLYPH_SIDE; x++)
                fill(&image, left + x * GLYPH_ZOOM, top + y * GLYPH_ZOOM, GLYPH_ZOOM, GLYPH_ZOOM,
                     glyph_pixel(fire, (uint8_t)glyph, x, y));
    }
    return image;
}

static void draw_ramp(const image_t *image, const fire_t *fire, const ramp_t *ramp, uint32_t top) {
    for (uint32_t x = 0; x < RAMP_WIDTH; x++) {
        const uint8_t code = ramp->charcodes[x / SUM_WIDTH];
        for (uint32_t y = 0; y < RAMP_HEIGHT; y++)
            *image_pixel(image, MARGIN + x, top + y) = display_pixel(
                fire, ramp->backgrounds, code, ramp->colcodes[x / SUM_WIDTH], x % GLYPH_SIDE, y % GLYPH_SIDE);
    }
    const uint32_t white = image->palette->count - 1;
    for (uint32_t sum = 0; sum < RAMP_SUMS; sum += 0x10)
        fill(image, MARGIN + sum * SUM_WIDTH, top + RAMP_HEIGHT, 1,
             sum % 0x40 ? TICK_HEIGHT : 2 * TICK_HEIGHT, white);
}

image_t picture_of_tables(arena_t *arena, const fire_t *fire, const palette_t *palette) {
    const area_t area = fire->area;
    const uint32_t map_top = MARGIN + (uint32_t)fire->scenes.count * RAMP_PITCH;
    const uint32_t map_left = MARGIN + (RAMP_WIDTH - area.width * CELL_SIDE) / 2;
    const image_t image =
        blank_picture(arena, RAMP_WIDTH + 2 * MARGIN, map_top + area.height * CELL_SIDE + MARGIN, palette,
                      MAX(fire->cooling_max, 1));
    for (uint32_t i = 0; i < fire->scenes.count; i++)
        draw_ramp(&image, fire, fire->scenes.items[i].ramp, MARGIN + i * RAMP_PITCH);
    for (uint32_t y = 0; y < area.height; y++)
        for (uint32_t x = 0; x < area.width; x++)
            fill(&image, map_left + x * CELL_SIDE, map_top + y * CELL_SIDE, CELL_SIDE, CELL_SIDE,
                 FIRST_GREY + fire->cooling[y][x]);
    return image;
}
