// What a preset says about single cells. Both functions fill in a fire that has its settings and area.
#pragma once

#include "c64/fire.h"

status_t cells_build_cooling(preset_t *preset, fire_t *fire, diag_t *diag);
status_t cells_build_mask(preset_t *preset, fire_t *fire, diag_t *diag);
