// Builds a fire's cooling map and mask, from rows of text, from an image, or from noise. The fire must
// already have its settings and area.
#pragma once

#include "c64/model/fire.h"

status_t cells_build_cooling(preset_t *preset, fire_t *fire, diag_t *diag);
status_t cells_build_mask(preset_t *preset, fire_t *fire, diag_t *diag);

// Refuses a row, given in the preset, that is not as wide as the area.
status_t cells_check_width(size_t cells, uint32_t width, place_t place, diag_t *diag);
