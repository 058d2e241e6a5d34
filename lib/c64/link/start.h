// When a module's steps start: their raster line, their frames, and the delays of the light ones.
#pragma once

#include "base/buffer.h"
#include "c64/link/module.h"

static inline step_times_list_t start_measured(const module_t *module) {
    return (step_times_list_t){module->timing.times, module->timing.steps};
}

// The delays for code whose steps have these times without any. NULL if it needs none.
const delay_list_t *start_delays(arena_t *arena, const fire_t *fire, step_times_list_t steps,
                                 slot_map_t slots);

// Sets the module's paces, and exports its lines and frames. `steps` must cover every step of the show.
void start_settle(arena_t *arena, module_t *module, step_times_list_t steps);

// A line or two on how the module runs on one kind of machine, each after `indent`.
void start_describe(const module_t *module, video_t video, const char *indent, buffer_t *out);
