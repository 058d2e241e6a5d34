// A recording of the model's steps, for the optimiser to study.
#pragma once

#include "c64/model/burn.h"

enum { TRACE_MAX_STEPS = 16384 };

typedef struct {
    uint8_t sums[SCREEN_ROWS][BURN_COLUMNS];
    uint8_t source[1 + BURN_COLUMNS + 1];
    const uint8_t *leans; // by row
    const ramp_t *ramp;
} trace_step_t;

typedef struct {
    // What was run: the preset's fire, or one with shorter phases when that is too long to record.
    const fire_t *fire;

    ARRAY_OF(trace_step_t) steps;

    // Every step that the machine can ever take is among them: the last `period` steps repeat for ever,
    // or end in a fire that is out. Otherwise they are a sample, and `period` is 0.
    uint32_t period;
} trace_t;

const trace_t *trace_record(arena_t *arena, const fire_t *fire);

// Whether a sample run gives the cue before the next step.
bool trace_cues(const burn_t *burn);
