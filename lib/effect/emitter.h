// The particles of an emitter, and the one sprite of a glow, at any time and in any order.
#pragma once

#include "effect/scene.h"

// Enough to hide the cost of setting up, and few enough to stay in the first-level cache.
enum { EMITTER_BATCH = 128 };

// Births are numbered from 0, the burst first. A glow has one.
typedef struct {
    uint64_t first, count;
} births_t;

uint64_t emitter_birth_count(const instance_t *instance);
double emitter_birth_time(const instance_t *instance, uint64_t birth);

// The births that may be alive at `time`, one of the instance's rounds.
births_t emitter_alive(const instance_t *instance, double time);

// Writes those that are, of at most EMITTER_BATCH births, and returns their number.
uint32_t emitter_particles(const scene_t *scene, const instance_t *instance, double time, births_t births,
                           particle_t *particles);
