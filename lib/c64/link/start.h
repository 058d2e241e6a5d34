// When a module's steps start: their raster line, their frames, and the delays of the light ones.
#pragma once

#include "base/buffer.h"
#include "c64/codegen/codegen.h"
#include "c64/link/module.h"

// The two are the same for a fixed show.
typedef struct {
    step_times_list_t all;    // they cover every step that the show can take
    step_times_list_t sample; // those that were run
} show_times_t;

// Whether the show is to catch up on PAL. Only heaters are timed in seconds, so a fire without them takes a
// frame more, and stays whole.
bool start_catches_up(const codegen_t *gen, step_times_list_t steps);

// Whether whole frames on PAL are worth a frame more on NTSC. For a show that is only bounded, most of its
// sample must tear without them.
bool start_may_slow_ntsc(const codegen_t *gen, step_times_list_t sample);

// Returns the `early_rows` with which the most of gen's steps fit behind the beam. `times` are of its code,
// which has no early rows or delays yet, and become an estimate for the code with those rows. The sample of a
// bounded show is left as it is.
uint32_t start_early_rows(codegen_t *gen, show_times_t *times);

// Whether `steps` leave each machine the frames of `unaided`, which are those of gen's code.
bool start_affords(const codegen_t *gen, step_times_list_t unaided, step_times_list_t steps);

// The delays for gen's steps, or NULL if they need none.
const delay_list_t *start_delays(const codegen_t *gen, step_times_list_t steps, slot_map_t slots);

// The line on which they will start with those delays, for code that must know it.
int32_t start_line(const codegen_t *gen, video_t video, show_times_t times, const delay_list_t *delays);

// Sets the module's paces, and exports its lines and frames.
void start_settle(const codegen_t *gen, show_times_t times, module_t *module, diag_t *diag);

// A line or two on how the module runs on one kind of machine, each after `indent`.
void start_describe(const module_t *module, video_t video, const char *indent, buffer_t *out);
