// Facts about the VIC-II's text screen and colours.
#pragma once

#include <stdint.h>

enum {
    SCREEN_COLUMNS = 40,
    SCREEN_ROWS = 25,
    SCREEN_CELLS = SCREEN_COLUMNS * SCREEN_ROWS,
    VIC_COLORS = 16,
    VIC_PALETTES = 2,

    GLYPH_SIDE = 8,
    GLYPH_PIXELS = GLYPH_SIDE * GLYPH_SIDE,

    // In extended colour mode (ECM), bits 0-5 of a screen code pick the glyph, and bits 6-7 the
    // background register that its clear pixels show.
    ECM_GLYPH_BITS = 6,
    ECM_GLYPHS = 1 << ECM_GLYPH_BITS,
    ECM_BACKGROUNDS = 4,

    GLYPH_SOLID = ECM_GLYPHS - 1,

    // In multicolour mode, a cell whose colour has this flag shows pairs of bits as wide pixels. Three pairs
    // pick a background register, and the last shows the rest of the cell's colour.
    MULTICOLOR_FLAG = 8,
    MULTICOLOR_VALUES = 4,
    MULTICOLOR_OWN_BITS = 3,
    MULTICOLOR_GLYPHS = 256,

    CHARSET_MAX_BYTES = MULTICOLOR_GLYPHS * GLYPH_SIDE,
};

static inline uint8_t multicolor_pixel(uint8_t bits, uint8_t color, const uint8_t *backgrounds) {
    return bits == MULTICOLOR_OWN_BITS ? color % MULTICOLOR_FLAG : backgrounds[bits];
}

// Ends with NULL.
extern const char *const vic_color_names[VIC_COLORS + 1];

// Colodore and Pepto, as 0xRRGGBB.
extern const uint32_t vic_palettes[VIC_PALETTES][VIC_COLORS];

// Everything but the charset that decides the picture.
typedef struct {
    uint8_t codes[SCREEN_CELLS];
    uint8_t colors[SCREEN_CELLS];
    uint8_t backgrounds[ECM_BACKGROUNDS];
    uint8_t border;
} vic_screen_t;
