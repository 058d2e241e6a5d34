// Builds the 64 dither glyphs. Glyph n has n pixels set and contains glyph n - 1; glyph 63 is solid.
#pragma once

#include "c64/model/settings.h"
#include "c64/model/vic.h"
#include "preset/preset.h"

status_t charset_build(preset_t *preset, const charset_settings_t *settings, uint8_t charset[CHARSET_BYTES],
                       diag_t *diag);
