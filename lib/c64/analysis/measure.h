// Runs a module on the emulated 6502, to time its steps and their writes to the picture, and to compare its
// screen with the model's.
#pragma once

#include "c64/analysis/bounds.h"
#include "c64/asm/list.h"
#include "c64/beam/delays.h"

// Cycle counts, which include the `jsr` that calls the routine.
typedef struct {
    uint32_t least, mean, slowest; // of the calls of fire_step that were run
    uint32_t worst;                // no call takes longer; left for the caller to set
    uint32_t steps;                // how many were run, from the start of the show
    const step_times_t *times;     // of each
    uint32_t init;                 // of fire_init
} step_timing_t;

// One step more than the trace has, so that the return to the first scene is timed too.
static inline uint32_t measure_steps(const trace_t *trace) {
    return (uint32_t)trace->steps.count + 1;
}

// A slot for each step of a trace's period.
slot_map_t measure_slots(arena_t *arena, const trace_t *trace);

// `list` is the located module of the trace's fire. Returns the first step that goes wrong, counted from 1,
// or 0 if none does.
uint32_t measure_module(arena_t *arena, const asm_list_t *list, const trace_t *trace,
                        const heat_bounds_t *bounds, slot_map_t slots, step_timing_t *timing);

// Whether screen memory and colour RAM hold the burn's last step.
bool measure_shows_step(const burn_t *burn, const uint8_t *screen, const uint8_t *colors);
