// Loads the textures of a preset's looks, and cuts them into cells.
#pragma once

#include "particles/scene/material.h"

// A texture that has been loaded.
typedef struct {
    const char *name;
    bool premultiplied; // a built-in one, for a blend that ignores alpha
    bool passing;       // looks use only parts of it, which their cells copy
    const texture_t *texture;
} texture_source_t;

// Looks that are cut from a texture in the same way share their cells. Start with the first two members.
typedef struct {
    preset_t *preset;
    arena_t *passing; // holds the pixels of passing sources; reset it after the last look
    size_t passing_bytes, kept_bytes;
    ARRAY_OF(texture_source_t) sources;
    ARRAY_OF(look_t) sheets;
    cell_list_t cells;
    material_list_t materials;
    uint64_t texels;
} texture_cache_t;

// Fills `look`, and loads its texture unless an earlier look has.
status_t texture_cache_add_look(texture_cache_t *cache, const look_settings_t *settings, place_t place,
                                look_t *look, diag_t *diag);
