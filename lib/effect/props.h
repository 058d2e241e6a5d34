// Solids, rocks and lights, placed for a frame.
#pragma once

#include "effect/scene.h"

// The instance is a solid or debris.
solid_t prop_solid(const instance_t *instance, double time);

// From the solid's own axes to the world's.
vec3_t prop_turn(const solid_t *solid, vec3_t v);

solid_scene_t props_at(arena_t *arena, const scene_t *scene, const solid_view_t *view, double time);
