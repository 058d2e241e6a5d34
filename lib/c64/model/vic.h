// Facts about the VIC-II's text screen and colours.
#pragma once

#include <stdint.h>

enum {
    SCREEN_COLUMNS = 40,
    SCREEN_ROWS = 25,
    SCREEN_CELLS = SCREEN_COLUMNS * SCREEN_ROWS,
    VIC_COLORS = 16,

    GLYPH_SIDE = 8,
    GLYPH_PIXELS = GLYPH_SIDE * GLYPH_SIDE,

    // In extended colour mode (ECM), bits 0-5 of a screen code pick the glyph, and bits 6-7 the
    // background register that its clear pixels show.
    ECM_GLYPH_BITS = 6,
    ECM_GLYPHS = 1 << ECM_GLYPH_BITS,
    ECM_BACKGROUNDS = 4,

    GLYPH_SOLID = ECM_GLYPHS - 1,
    CHARSET_BYTES = ECM_GLYPHS * GLYPH_SIDE,
};

// Ends with NULL.
extern const char *const vic_color_names[VIC_COLORS + 1];

// Everything but the charset that decides the picture.
typedef struct {
    uint8_t codes[SCREEN_CELLS];
    uint8_t colors[SCREEN_CELLS];
    uint8_t backgrounds[ECM_BACKGROUNDS];
    uint8_t border;
} vic_screen_t;
