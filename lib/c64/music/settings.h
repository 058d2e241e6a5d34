// The `music` key of a C64 preset.
#pragma once

#include "preset/field.h"

typedef struct {
    origin_t origin;
    const char *file; // NULL for no music
    uint32_t subtune; // from 1; 0 for the one that the file starts with
} music_settings_t;

extern const value_type_t music_type;
