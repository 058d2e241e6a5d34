// The rules of a particle preset that the field tables cannot state.
#pragma once

#include "effect/scene.h"

// Keys that contradict each other, and sizes past their limits. Reports every fault.
status_t validate_settings(arena_t *arena, const scene_settings_t *settings, diag_t *diag);

// Sets most_particles from the instances, without simulating any, and refuses a scene past the limits.
status_t validate_load(arena_t *arena, scene_t *scene, diag_t *diag);
