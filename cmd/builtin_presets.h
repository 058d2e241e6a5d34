// The files of presets/, compiled in by embed-presets.
#pragma once

#include <stddef.h>

typedef struct {
    const char *name, *text;
} builtin_preset_t;

extern const builtin_preset_t builtin_presets[];
extern const size_t builtin_preset_count;
