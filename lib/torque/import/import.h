// TorqueScript datablocks as a particle preset.
#pragma once

#include "preset/preset.h"
#include "torque/script/script.h"

typedef struct {
    script_desc_t script;  // its dialect may be left to import
    const char *effect;    // the datablock to import, or NULL for the one that shows most
    const char *output;    // the file that textures are named from, or NULL for the current folder
    path_list_t *textures; // gets the files that were read
} import_desc_t;

// Appends the preset's text to `out`.
status_t import_preset(arena_t *arena, const import_desc_t *desc, buffer_t *out, diag_t *diag);
