// Checks the rules that involve several keys, which a field table cannot state.
#pragma once

#include "particles/scene/settings.h"

// Reports every fault, and warns of keys that can have no effect.
status_t validate_settings(arena_t *arena, const scene_settings_t *settings, diag_t *diag);
