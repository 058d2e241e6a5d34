// The texture that a datablock names: a file, or else a built-in one that stands in for it.
#pragma once

#include "torque/import/importer.h"

typedef struct {
    const char *name;       // a built-in one, or a file as the preset is to name it
    uint32_t width, height; // of a file; 0 for a built-in
    color_t mean;           // of a file's texels, with their colour multiplied by their alpha
} found_texture_t;

// `field` holds a path, or an asset's id if its name ends in "Asset".
found_texture_t texture_find(importer_t *importer, datablock_t block, const char *field, blend_t blend);
