// Works out which cells a heater holds: its text, its picture, or the bobs on its path.
#pragma once

#include "c64/model/fire.h"

// Fills the heater's cells and flight. `routes` has those of each of the preset's paths.
status_t heater_shape_build(preset_t *preset, const fire_t *fire, const heater_settings_t *settings,
                            const route_list_t *routes, heater_t *heater, diag_t *diag);
