// The effects of particles. A particle that has any becomes a mooring on its own course, and each hit and its
// death one that stands still, so what they carry is an instance like any other.
#pragma once

#include "particles/scene/scene.h"

// Whether the effect is an emitter of a particle type that has effects.
bool carriers_come_from(const scene_t *scene, const effect_settings_t *effect);

// Adds them to the scene's instances, for which `instances` must have room for SCENE_MAX_INSTANCES.
status_t carriers_expand(arena_t *arena, scene_t *scene, instance_t *instances, diag_t *diag);
