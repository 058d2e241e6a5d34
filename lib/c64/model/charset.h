// Builds the dither, and the 64 flat glyphs of a display that is not trained.
#pragma once

#include "c64/model/settings.h"
#include "c64/model/vic.h"
#include "preset/preset.h"

// Gives each pixel of a glyph its place in the order in which they are set. `wide` is for pixels that are set
// in pairs.
status_t charset_rank_pixels(preset_t *preset, const charset_settings_t *settings, bool wide,
                             uint8_t ranks[GLYPH_PIXELS], diag_t *diag);

// Glyph n has n pixels set and contains glyph n - 1; glyph 63 is solid.
void charset_build_flat(const uint8_t ranks[GLYPH_PIXELS], uint8_t *charset);
