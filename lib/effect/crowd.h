// How many particles and effects can be alive at once, worked out before any is simulated.
#pragma once

#include "effect/scene.h"

// Sets most_particles from the scene's instances, and refuses a scene that is past a limit.
status_t crowd_bound(arena_t *arena, scene_t *scene, diag_t *diag);
