// Runs a module, to count its cycles and to hold its picture against the model's.
#pragma once

#include "c64/analysis/trace.h"
#include "c64/asm/list.h"

// Each counts the `jsr` that calls the routine.
typedef struct {
    uint32_t least, mean, worst; // of fire_step
    uint32_t steps;              // that they are taken over, from the first
    const uint32_t *cycles;      // of each, or NULL if they are all the same
    uint32_t init;
} step_timing_t;

// One more step than the trace has takes in the return to the first scene.
static inline uint32_t measure_steps(const trace_t *trace) {
    return (uint32_t)trace->steps.count + 1;
}

// `list` is the located module of the trace's fire. Returns the first step that goes wrong, counted from 1,
// or 0 if none does.
uint32_t measure_module(arena_t *arena, const asm_list_t *list, const trace_t *trace, step_timing_t *timing);
