// A whole effect for Torque3D: a script, and the files that belong beside it.
#pragma once

#include "particles/scene/scene.h"

// Files have plain names, with no folder.
typedef struct {
    const char *file;
    image_t image;
} export_texture_t;

typedef struct {
    const char *file;
    buffer_t text;
} export_text_t;

typedef struct {
    const char *name;      // an identifier, which starts the name of every datablock and file
    const char *effectron; // the datablock to cast
    buffer_t script;
    ARRAY_OF(export_texture_t) textures;
    ARRAY_OF(export_text_t) texts; // models, materials, asset files and a module
} export_t;

// `file` is the name of the script, without a folder. What the engine cannot do gets a warning.
status_t export_scene(arena_t *arena, const scene_t *scene, const char *file, uint32_t threads,
                      export_t *result, diag_t *diag);
