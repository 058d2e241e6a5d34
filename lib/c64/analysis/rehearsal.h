// Plays a fixed show as the 6502 does when it skips cells, to find out whether it can skip more. Liveness has
// to allow for any heat that a skipped cell may hold; a rehearsal knows the heat that it does hold.
#pragma once

#include "c64/analysis/bounds.h"
#include "c64/analysis/columns.h"

typedef struct rehearsal rehearsal_t;

// `runs` has the cells that run on each step of the trace's period, which must give the right picture. The
// rehearsal keeps it, and changes it. Returns NULL if the show is too long.
rehearsal_t *rehearsal_create(arena_t *arena, const trace_t *trace, const heat_bounds_t *bounds,
                              uint64_t (*runs)[SCREEN_ROWS]);

// Skips `cells` of row y on the steps from `first` up to `end`, if the picture then stays right for ever.
// Returns whether it does. `first` may not be 0.
bool rehearsal_skip(rehearsal_t *rehearsal, uint32_t y, uint64_t cells, uint32_t first, uint32_t end);
