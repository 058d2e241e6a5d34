// Solids, rocks and lights, placed for a frame.
#pragma once

#include "particles/scene/scene.h"

// The instance is a solid or debris.
solid_t prop_solid(const instance_t *instance, double time);

solid_scene_t props_at(arena_t *arena, const scene_t *scene, const solid_view_t *view, double time);
