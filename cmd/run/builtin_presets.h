// The files of presets/, compiled in by embed-presets.
#pragma once

#include "preset/preset.h"

typedef struct {
    const char *name, *text;
} builtin_preset_t;

extern const builtin_preset_t builtin_presets[];
extern const size_t builtin_preset_count;
extern const builtin_file_t builtin_files[]; // those of presets/files

// Their names, ending with NULL.
const char *const *builtin_preset_names(arena_t *arena);
