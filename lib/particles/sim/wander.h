// A particle's own `turbulence`: it wanders about its course, alone.
#pragma once

#include "particles/physics/collide.h"
#include "particles/sim/batch.h"

// Adds it to the positions and velocities.
void wander_apply(particle_batch_t *batch);

// The same, but near a wall only as far as there is room.
void wander_among_walls(const collider_t *collider, particle_batch_t *batch);
