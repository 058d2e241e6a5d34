// Runs a module on the emulated 6502, to count its cycles and to compare its screen with the model's.
#pragma once

#include "c64/analysis/trace.h"
#include "c64/asm/list.h"

// Cycle counts, which include the `jsr` that calls the routine.
typedef struct {
    uint32_t least, mean, worst; // of fire_step
    uint32_t steps;              // how many were run, from the start of the show
    const uint32_t *cycles;      // of each step, or NULL if they are all the same
    uint32_t init;               // of fire_init
} step_timing_t;

// One step more than the trace has, so that the return to the first scene is timed too.
static inline uint32_t measure_steps(const trace_t *trace) {
    return (uint32_t)trace->steps.count + 1;
}

// `list` is the located module of the trace's fire. Returns the first step that goes wrong, counted from 1,
// or 0 if none does.
uint32_t measure_module(arena_t *arena, const asm_list_t *list, const trace_t *trace, step_timing_t *timing);
