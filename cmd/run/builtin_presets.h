// The files of presets/, compiled in by embed-presets.
#pragma once

#include "base/arena.h"

typedef struct {
    const char *name, *text;
} builtin_preset_t;

extern const builtin_preset_t builtin_presets[];
extern const size_t builtin_preset_count;

// Their names, ending with NULL.
const char *const *builtin_preset_names(arena_t *arena);
