// Seeded random numbers. Each is a hash of what it belongs to and what it is for, so none depends on the
// order in which they are drawn.
#pragma once

#include "base/random.h"
#include "preset/field.h"

// What a random number is for. Add new purposes at the end: renumbering these changes every effect.
typedef enum {
    DRAW_DELAY,
    DRAW_LIFE,
    DRAW_KIND,
    DRAW_SCALE,
    DRAW_ANGLE,
    DRAW_SPIN,
    DRAW_SPIN_SIDE,
    DRAW_CELL,
    DRAW_ELEVATION,
    DRAW_HEADING,
    DRAW_SPEED,
    DRAW_OFFSET,
    DRAW_RADIUS,
    DRAW_PLACE,
    DRAW_ROUTE,
    DRAW_BOUNCES,
    DRAW_AXIS,
    DRAW_BIRTHS,
    DRAW_FLICKER,
    DRAW_TURBULENCE,
    DRAW_DRAG,
    DRAW_BURST,
    DRAW_TINT,
    DRAW_ACROSS,
    DRAW_ALONG,
    DRAW_UP,
} draw_purpose_t;

static inline double draw_range(uint64_t key, draw_purpose_t purpose, range_t range) {
    return random_between(key, purpose, range.low, range.high);
}

static inline uint32_t draw_count(uint64_t key, draw_purpose_t purpose, integer_range_t range) {
    return range.low + random_below(key, purpose, range.high - range.low + 1);
}
