// A whole effect as one TorqueScript file, and the textures that belong beside it.
#pragma once

#include "particles/scene/scene.h"

typedef struct {
    const char *file; // a plain name, with no folder
    image_t image;
} export_texture_t;

typedef struct {
    buffer_t script;
    ARRAY_OF(export_texture_t) textures;
} export_t;

// Datablocks and files are named after `name`, which may be any text. What the engine cannot do gets a
// warning.
status_t export_scene(arena_t *arena, const scene_t *scene, const char *name, export_t *result, diag_t *diag);
