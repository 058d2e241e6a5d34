// Heat ramps: the named ones, and those of a preset.
#pragma once

#include "graphics/color.h"
#include "particles/scene/material_settings.h"

// The settings must have a ramp.
heat_ramp_t ramp_of(const material_settings_t *settings, blend_t blend);
