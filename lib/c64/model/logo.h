// The preset's logo: its picture in C64 colours, and the sprites that show it.
#pragma once

#include "c64/model/settings.h"
#include "c64/model/vic.h"
#include "c64/sprites/cover.h"
#include "preset/preset.h"

enum {
    LOGO_CLEAR = COVER_CLEAR,
    LOGO_COLUMNS = SCREEN_COLUMNS * GLYPH_SIDE,
    LOGO_ROWS = SCREEN_ROWS * GLYPH_SIDE,

    // The coordinates of a sprite in the screen's top left corner.
    LOGO_SPRITE_X = 24,
    LOGO_SPRITE_Y = 50,
};

typedef struct {
    uint8_t pixels[LOGO_ROWS][LOGO_COLUMNS]; // the whole screen: a C64 colour, or LOGO_CLEAR
    uint32_t left, top, right, bottom;       // around those that show; the last two are just outside
    sprite_cover_t cover;                    // with positions from `left` and `top`
} logo_t;

// Adds the sprites to the host's load. `logo` is left alone if the preset has none.
status_t logo_build(preset_t *preset, c64_settings_t *settings, const logo_t **logo, diag_t *diag);

// The sprites' shapes follow the charset in memory. `logo` may be NULL.
static inline uint32_t logo_bytes(const logo_t *logo) {
    return logo ? logo->cover.count * VIC_SPRITE_BYTES : 0;
}
