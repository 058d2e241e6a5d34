// The shapes of emitters: where a particle is born and how it is thrown, in its emitter's axes.
#pragma once

#include "particles/sim/batch.h"

typedef struct nozzle nozzle_t;

// `routes` are those of the path shape.
const nozzle_t *nozzle_create(arena_t *arena, const emitter_settings_t *emitter, route_list_t routes);

// Sets position and velocity from key.
void nozzle_launch(const nozzle_t *nozzle, batch_t *batch);
