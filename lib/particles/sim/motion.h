// What happens to particles after their birth: gravity, wind, drag, thrust, forces, collisions and wandering.
#pragma once

#include "particles/physics/collide.h"
#include "particles/sim/batch.h"
#include "particles/sim/checkpoint.h"

// How one particle type moves.
typedef struct mover mover_t;

// A mover for each particle type. The scene must have its instances, for the sake of their solids.
const mover_t *const *movers_create(arena_t *arena, const scene_t *scene);

// Whether the type's course is made of the arcs that a course_t records, with nothing added to them.
bool mover_flies_in_arcs(const mover_t *mover);

// Takes position and velocity from those at birth to those at each particle's age, and drops the particles
// that a hit has ended. None may have an age that lies after `time`. `course` is NULL, or records the
// arcs and hits of a batch of one.
void motion_advance(const mover_t *mover, const instance_t *emitter, double time, particle_batch_t *batch,
                    course_t *course);

// The same, from the emitter's checkpoints where they hold, and leaves them for a later time.
void motion_resume(const mover_t *mover, const instance_t *emitter, double time, particle_batch_t *batch,
                   checkpoint_ring_t checkpoints);
