// The shapes of emitters: where a particle is born and how it is thrown, in its emitter's axes.
#pragma once

#include "particles/scene/silhouette.h"
#include "particles/sim/batch.h"

typedef struct spawner spawner_t;

// `routes` are those of the path shape, and `silhouette` that of the image shape.
const spawner_t *spawner_create(arena_t *arena, const emitter_settings_t *emitter, route_list_t routes,
                                const silhouette_t *silhouette);

// Sets each particle's position and velocity at birth, from its key.
void spawner_launch(const spawner_t *spawner, particle_batch_t *batch);

// Multiplies each particle's colour by that of its place in the image, if the emitter asks for it.
void spawner_paint(const spawner_t *spawner, particle_batch_t *batch);
