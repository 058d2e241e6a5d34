// Bakes the scene's sprites, and writes a pool and a texture for each draw group.
#pragma once

#include "torque/export/exporter.h"

status_t pools_write(exporter_t *exporter);

static inline const engine_pool_t *pool_of(const exporter_t *exporter, const sprite_type_t *type) {
    return &exporter->pools[type->group->rank];
}

// Sets an emitter's fields that say how it is drawn.
void pool_add_emitter_fields(const exporter_t *exporter, const sprite_type_t *type, block_builder_t *emitter);

// Sets the fields that order its pool among the others, on the wrapper of an emitter that starts at
// `position`.
void pool_add_wrapper_fields(const exporter_t *exporter, const sprite_type_t *type, vec3_t position,
                             bool still, block_builder_t *wrapper);
