// A preset's emitters as the engine's. An engine emitter has one blend mode, picks evenly from a short list
// of particles, and emits a whole number of milliseconds apart. So it can take several, each with a share of
// the births, to make one of a preset's.
#pragma once

#include "torque/export/pool.h"

// An emitter datablock that has been written.
typedef struct {
    const char *block;
    const draw_group_t *group;
    const char *tilt; // the modifier that aims it, or NULL
    uint32_t copies;
    double burst_seconds; // 0 if it runs for the effect's life
} engine_emitter_t;

typedef ARRAY_OF(engine_emitter_t) engine_emitter_list_t;

engine_emitter_list_t export_emitter(exporter_t *exporter, const effect_t *effect, const char *stem);
