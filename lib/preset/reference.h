// The reference page of a target's presets, made from its field tables.
#pragma once

#include "preset/preset.h"

// Every key of a target's presets, as Markdown.
void preset_reference(target_id_t target, const value_type_t *settings, buffer_t *out);
