// Gives each scene its heaters: its own, or else the preset's outer ones.
#pragma once

#include "c64/model/fire.h"

// The fire must have its settings and area, and the scenes their phases.
status_t heaters_build(preset_t *preset, const fire_t *fire, fire_scene_t *scenes, diag_t *diag);
