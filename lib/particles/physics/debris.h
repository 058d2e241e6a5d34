// Throws debris. Each rock's whole trajectory is worked out once, as arcs between bounces and a last slide.
#pragma once

#include "particles/scene/scene.h"

// Gives each instance of debris its rock.
status_t debris_throw(arena_t *arena, const scene_t *scene, instance_t *instances, diag_t *diag);
