// Works out the particles of an emitter, or the one sprite of a glow, at any time.
#pragma once

#include "particles/scene/scene.h"
#include "particles/sim/batch.h"
#include "particles/sim/checkpoint.h"

// Births are numbered from 0, the burst first. A glow has one.
typedef struct {
    uint64_t first, count;
} births_t;

uint64_t emitter_birth_count(const instance_t *instance);
double emitter_birth_time(const instance_t *instance, uint64_t birth);

// Whether a particle takes its emitter's present fade, and not that of its birth. A burst does, or fade_in
// would hide it.
bool emitter_follows_fade(const instance_t *instance, uint64_t birth);

// The births that may be alive at `time`, which in a loop comes from instance_rounds.
births_t emitter_alive(const instance_t *instance, double time);

// Which of the scene's particle types a birth has.
uint32_t emitter_kind_of(const instance_t *instance, uint64_t birth);

// Fills a batch with `copies`, up to BATCH_SIZE, of one particle as it is born, ready for motion_advance.
void emitter_launch(const scene_t *scene, const instance_t *instance, uint64_t birth, uint32_t copies,
                    particle_batch_t *batch);

typedef void (*batch_fn)(void *context, const particle_batch_t *batch);

// Simulates those of `births` that are alive. Batches hold one type each, so they are not in order of birth.
void emitter_visit(const scene_t *scene, const instance_t *instance, double time, births_t births,
                   batch_fn visit, void *context);

// The same with the instance's checkpoints. Threads may share those if their births differ.
void emitter_resume(const scene_t *scene, const instance_t *instance, double time, births_t births,
                    checkpoint_ring_t checkpoints, batch_fn visit, void *context);
