// Builds a module with the real ca65 and ld65, and runs it in sim65 under a small host program.
#pragma once

#include "c64/link/module.h"

// The host lies in the system area, which no module may use.
enum { SIM_HOST_START = 0x0200, SIM_HOST_END = 0x0400, SIM_MEMORY_END = 0xFFF0 };
enum { SIM_MAX_EVENTS = 16, SIM_EXTERNAL_ROWS = 64 };

typedef struct {
    const module_t *module;
    const char *folder;
    uint8_t memory[ASM_MEMORY]; // as loaded; what the file does not cover has a pattern
} sim_machine_t;

typedef struct {
    uint32_t step; // the event happens just before this step
    bool restarts; // calls fire_init, not fire_cue
} sim_event_t;

typedef struct {
    uint32_t steps;
    sim_event_t events[SIM_MAX_EVENTS]; // in order, at most one a step
    uint32_t event_count;
    // On step t, an external source's row starts at t % SIM_EXTERNAL_ROWS.
    uint8_t external[SIM_EXTERNAL_ROWS + SCREEN_COLUMNS];
} sim_plan_t;

// What the machine holds after a step.
typedef struct {
    uint8_t codes[SCREEN_CELLS], colors[SCREEN_CELLS], backgrounds[ECM_BACKGROUNDS], done;
} sim_frame_t;

typedef struct {
    const sim_frame_t *frames;
    const uint8_t *memory; // at the end, below SIM_MEMORY_END
} sim_result_t;

status_t sim_link(arena_t *arena, const module_t *module, sim_machine_t **machine, diag_t *diag);

status_t sim_run(arena_t *arena, const sim_machine_t *machine, const sim_plan_t *plan, sim_result_t *result,
                 diag_t *diag);

// The cycles of the calls of fire_step from `first` to `last`, as sim65 counts them.
status_t sim_cycles(arena_t *arena, const sim_machine_t *machine, uint32_t first, uint32_t last,
                    uint64_t *cycles, diag_t *diag);
