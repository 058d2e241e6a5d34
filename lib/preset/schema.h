// The JSON Schema of presets, made from the field tables.
#pragma once

#include "preset/preset.h"

// JSON Schema (draft 7, which editors know best) for presets of any target. The arena owns the tree.
cJSON *preset_schema(arena_t *arena, const value_type_t *const settings[TARGET_COUNT]);
