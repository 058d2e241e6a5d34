// The `logo` key of a C64 preset.
#pragma once

#include "preset/field.h"

typedef struct {
    origin_t origin;
    const char *image; // NULL for no logo
    int32_t x, y;
    bool has_x, has_y;
    uint32_t scale; // 0 if the logo is given by its image alone
    uint32_t color;
    bool has_color;
} logo_settings_t;

extern const value_type_t logo_type;
