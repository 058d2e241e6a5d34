// Works out the points of a ribbon at any time: where its carrier has been, with the look of a particle that
// was left there.
#pragma once

#include "particles/sim/emitter.h"

// Visits at most ribbon_points of them, from the tail to the head. Their births count from 0.
void ribbon_visit(const scene_t *scene, const instance_t *instance, double time, batch_fn visit,
                  void *context);

// Where a point of this age lies across the texture. If that repeats, each copy adds 1.
double ribbon_texture_place(const scene_t *scene, const instance_t *instance, double time, double age,
                            double life);

// How far a cycle of `period` seconds that began with the ribbon has come, from 0 to 1.
double ribbon_cycle_place(const scene_t *scene, const instance_t *instance, double time, double period);
