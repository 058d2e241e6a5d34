// The forces' flows. Each step keeps to a streamline, so that orbits hold their radius over long steps, and
// turbulence neither gathers particles nor thins them.
#pragma once

#include "particles/scene/scene.h"
#include "particles/sim/batch.h"

typedef struct flow airflow_t;

const airflow_t *flow_create(arena_t *arena, const scene_t *scene, const force_settings_t *force);

// A span of time, of which each particle takes its own part.
typedef struct {
    double from, until;
    const double *begun, *lasts; // each particle's part
    const double *seconds;       // `lasts` times its influence; with 0 it stays exactly where it is
    uint32_t count;
    vec3_t emitter_place; // what a local force counts from
    double emitter_start;
} flow_step_t;

void flow_carry(const airflow_t *flow, const flow_step_t *step, vectors_t *positions);
