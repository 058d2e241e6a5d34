// When a module's steps start: their raster line, their frames, and the delays of the light ones.
#pragma once

#include "base/buffer.h"
#include "c64/codegen/codegen.h"
#include "c64/link/module.h"

static inline step_times_list_t start_measured(const module_t *module) {
    return (step_times_list_t){module->timing.times, module->timing.steps};
}

// What code needs, for the most of its steps to fit behind the beam.
typedef struct {
    uint32_t spare_rows;        // as in plan_desc_t
    const delay_list_t *delays; // NULL for none
    int32_t lines[VIDEO_COUNT]; // only if it recolours; the others' are found from their final times
} start_plan_t;

// `steps` cover every step of gen's code, which has no spare lines or delays yet.
start_plan_t start_plan(codegen_t *gen, step_times_list_t steps, slot_map_t slots, bool may_spare);

// Sets the module's paces, and exports its lines and frames. `steps` cover every step of gen's code.
void start_settle(const codegen_t *gen, step_times_list_t steps, module_t *module, diag_t *diag);

// A line or two on how the module runs on one kind of machine, each after `indent`.
void start_describe(const module_t *module, video_t video, const char *indent, buffer_t *out);
