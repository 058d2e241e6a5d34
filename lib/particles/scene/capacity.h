// How many particles and effects can be alive at once, worked out before any is simulated.
#pragma once

#include "particles/scene/scene.h"

// Multiplies out the counts of effects and their paths, and refuses those past a limit.
status_t capacity_count(const scene_settings_t *settings, size_t *copies, diag_t *diag);

// Sets max_particles from the scene's instances, and refuses a scene that is past a limit.
status_t capacity_bound(arena_t *arena, scene_t *scene, diag_t *diag);
