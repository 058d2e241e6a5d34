// Builds the preset: its tree of effects, and the names of its particle types, paths and pools.
#pragma once

#include "torque/import/cue.h"

// The reference that was made from `key`, or a new one with no name yet.
reference_t *import_reference(importer_t *importer, const char *key);

// A name like `wanted` that nothing of the kind has yet.
const char *import_name(importer_t *importer, const char *kind, const char *wanted);

// Adds the path to the preset, unless it has one just like it.
reference_t import_path(importer_t *importer, const char *name, path_settings_t path);

// A node with the cue's name and times.
node_t *node_create(importer_t *importer, effect_kind_t kind, const cue_t *cue);

// Adds the child to the parent. A copy of the emitter or glow before it only raises that one's count.
void node_adopt(importer_t *importer, node_t *parent, node_t *child);

// The node's children, with their times relative to it.
effect_list_t node_effects(importer_t *importer, const node_t *node);
