// How a fire's sums and heats appear on the text screen, in each of the preset's `display` modes.
#pragma once

#include "c64/model/fire.h"

// All that the rest of the code needs to know about a display.
typedef struct {
    bool extended_color, multicolor; // the VIC's mode
    uint32_t glyphs, backgrounds;    // how many it uses
    bool shows_heat;                 // a cell's screen code is its heat; otherwise it is looked up by the sum
    bool writes_colors;              // the colour of a cell depends on its sum
    bool trained;                    // the glyphs are fitted to the fire, and cells may be sloped
} display_rules_t;

const display_rules_t *display_rules(const fire_t *fire);

static inline uint32_t display_charset_bytes(const fire_t *fire) {
    return display_rules(fire)->glyphs * GLYPH_SIDE;
}

// Masked cells, cells outside the area and the border get the ramp's first colour.
void display_draw(const fire_t *fire, const ramp_t *ramp, const cell_grid_t sums, const heat_grid_t heat,
                  vic_screen_t *screen);

// The colour of a pixel of a cell.
uint8_t display_pixel(const fire_t *fire, const uint8_t *backgrounds, uint8_t code, uint8_t color, uint32_t x,
                      uint32_t y);

// Finds the highest sum at which each cell still looks unlit, in every scene. Such a sum does not light a
// sloped cell below it either, and nothing on the screen tells it from a lower one.
void display_dark_sums(const fire_t *fire, cell_grid_t dark);

// For each screen code that the ramp gives, the lowest display_color_sum of a cell that has it.
void display_lowest_sums(const fire_t *fire, const ramp_t *ramp, uint8_t lowest[UINT8_MAX + 1]);

// The next two take a cell_grid_t of sums, and rise with them, so they also turn bounds into bounds.

// A cell is lit if this is above its dark sum.
static inline uint8_t display_light_sum(const fire_t *fire, const uint8_t *sums, uint32_t x, uint32_t y) {
    const uint8_t *own = sums + (size_t)y * GRID_COLUMNS + x;
    return fire->slopes.cells[y][x] ? MAX(*own, own[-GRID_COLUMNS]) : *own;
}

// A cell has the colour that the ramp gives this sum, and the same bit 7 in its screen code.
static inline uint8_t display_color_sum(const fire_t *fire, const uint8_t *sums, uint32_t x, uint32_t y) {
    const uint8_t *own = sums + (size_t)y * GRID_COLUMNS + x;
    return fire->slopes.cells[y][x] ? slopes_color_sum(&fire->slopes, own[-GRID_COLUMNS], *own) : *own;
}

// The same for every cell. Returns `sums` if they are the same, and otherwise `room`.
const uint8_t *display_color_sums(const fire_t *fire, const uint8_t *sums, cell_grid_t room);
