// The most cells that can change colour on one step, found by running the model through every state that cues
// can bring it to.
#pragma once

#include "c64/analysis/colors.h"

// Of the cells that could watch for a change.
typedef struct {
    uint32_t by_stage[TIMELINE_MAX_STAGES];
    uint32_t *by_step; // of the envelope, until a burn-out drops its first row; NULL without one
} color_changes_t;

// Whether the step at the playhead is one of those in `by_step`.
static inline bool changes_has_step(const envelope_t *envelope, const playhead_t *playhead) {
    return envelope && envelope_faded(envelope, envelope->fire, playhead) <
                           (int32_t)envelope->cold_after[envelope->fire->area.height - 1];
}

// Returns NULL if the host writes the source, or there are too many states. `recolored` is as for
// colors_follow_bit_7.
const color_changes_t *changes_bound(arena_t *arena, const fire_t *fire, const heat_bounds_t *bounds,
                                     const colors_t *colors, bool recolored);
