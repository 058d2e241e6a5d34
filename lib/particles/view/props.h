// Props are what is not a sprite: solids, rocks and lights. This places them for a frame, under its sky.
#pragma once

#include "particles/scene/scene.h"
#include "raster/solid/solid.h"

solid_scene_t props_at(arena_t *arena, const scene_t *scene, const camera_view_t *view, double time);
