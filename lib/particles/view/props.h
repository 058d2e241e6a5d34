// Solids, rocks and lights, placed for a frame.
#pragma once

#include "particles/scene/scene.h"
#include "raster/solid/solid.h"

solid_scene_t props_at(arena_t *arena, const scene_t *scene, const camera_view_t *view, double time);
