// A recording of the model's steps, from which the other analyses work.
#pragma once

#include "c64/model/burn.h"

enum { TRACE_MAX_STEPS = 16384 };

typedef struct {
    cell_grid_t sums;
    uint8_t source[HEAT_ROW_BYTES]; // a row of a heat_grid_t
    const uint8_t *leans;           // by row
    const uint8_t *marks;           // the heaters', a whole cell_grid_t; NULL for none
    const ramp_t *ramp;
} trace_step_t;

typedef struct {
    // What was run: the preset's fire, or one with shorter phases when that is too long to record.
    const fire_t *fire;

    ARRAY_OF(trace_step_t) steps;

    // If this is not 0, the trace holds every step that the fire can ever take: its last `period` steps
    // repeat for ever, or end with the fire out. If it is 0, the trace is only a sample.
    uint32_t period;
} trace_t;

const trace_t *trace_record(arena_t *arena, const fire_t *fire);

// Records the first steps of a show over those in `trace`, with the wave `wave_step` steps on at the start.
void trace_opening(arena_t *arena, const fire_t *fire, uint32_t wave_step, uint32_t steps, trace_t *trace);

// Whether a cue is to be given before the next step, to run the show as the trace did.
bool trace_cues(const burn_t *burn);
