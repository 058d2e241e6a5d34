// Says how each of a frame's sprites that has a material is drawn.
#pragma once

#include "particles/scene/scene.h"
#include "raster/sprite/sprite.h"

// Sets the frame's film, and its `shade` for the layers that it has. Both last as long as the arena.
void shader_attach(arena_t *arena, const scene_t *scene, const solid_scene_t *props, raster_frame_t *frame);
