// Loads the textures of a preset's looks, and cuts them into cells.
#pragma once

#include "particles/scene/look.h"

// Looks that are cut from a texture in the same way share their cells. Start with `{.preset = preset}`.
typedef struct {
    preset_t *preset;
    ARRAY_OF(look_t) sheets;
    ARRAY_OF(texture_cell_t) cells;
    uint64_t texels;
} texture_cache_t;

// Fills `look`, and loads its texture unless an earlier look has.
status_t texture_cache_add_look(texture_cache_t *cache, const look_settings_t *settings, place_t place,
                                look_t *look, diag_t *diag);
