// Spare lines. A step that is too long to fit behind the beam starts early, and computes its top rows before
// the beam has passed them. Those write to spare lines, which are then copied to the screen.
#pragma once

#include "c64/codegen/codegen.h"

// The cycles that copying row y takes, were it on a spare line.
cycle_range_t spare_row_cycles(codegen_t *gen, uint32_t y);

// Reserves the spare lines, and adds `show_spare`, which copies them. Returns its cycles.
uint32_t emit_spare(codegen_t *gen);

// The spare lines of "screen" or "colors", for painting. Empty if there are none.
byte_run_t spare_lines(codegen_t *gen, const char *matrix);

// Moves `time` past the copy of a row. If the row has any writes, they are now those of the copy.
static inline void spare_time_copy(cycle_range_t copy, cycle_range_t *time, write_times_t *writes) {
    if (writes->last > 0)
        *writes = (write_times_t){time->least, time->most + copy.most};
    time->least += copy.least;
    time->most += copy.most;
}
