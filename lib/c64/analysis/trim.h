// Draws a fixed show's edges in further than liveness can prove safe, by rehearsing each change.
#pragma once

#include "c64/analysis/schedule.h"

// It adds no moves: it only shortens them, or makes them earlier or later. The trace must have a period.
void trim_schedule(arena_t *arena, const trace_t *trace, const heat_bounds_t *bounds,
                   const liveness_t *liveness, schedule_t *schedule);
