// What Torque3D calls things, what it allows, and how its units relate to a preset's.
#pragma once

#include "preset/field.h"

enum {
    ENGINE_MAX_DATABLOCKS = 16384,
    ENGINE_MAX_NAME_LIST = 255, // characters of `paths`, `particles` and `animTexFrames`
    ENGINE_MAX_MODIFIERS = 32,
    ENGINE_MAX_KEYS = 8,
    ENGINE_MAX_PERIOD_MS = 2047,
    ENGINE_MAX_TILES = 256,
    ENGINE_MAX_FRAME_RATE = 255,
    ENGINE_MAX_DRAWN = 16384, // particles in one pool or emitter
    ENGINE_MAX_DRAG = 5,
    ENGINE_MAX_GRAVITY = 10,
    ENGINE_MAX_SIZE = 50,
    ENGINE_MAX_SPIN = 1000,
    ENGINE_MAX_DEBRIS_SECONDS = 1000,
    ENGINE_MAX_DEBRIS_SPIN = 10000, // degrees a second
};

#define ENGINE_MAX_SPREAD 179.5
#define ENGINE_MAX_EJECTION 655.35 // of a velocity or an offset
#define ENGINE_MAX_VELOCITY_VARIANCE 163.83

// The values of blendStyle, indexed by blend_t. Ends with NULL.
extern const char *const engine_blend_styles[];

// The names of an emitter's fade flags, indexed by fades_t.
extern const char *const engine_fade_fields[3];

// The engine's form of a range: mean - variance to mean + variance.
typedef struct {
    double mean, variance;
} varied_t;

static inline varied_t engine_varied(range_t range) {
    return (varied_t){(range.low + range.high) / 2, (range.high - range.low) / 2};
}

static inline range_t engine_range(varied_t varied) {
    return (range_t){varied.mean - varied.variance, varied.mean + varied.variance};
}

static inline range_t engine_debris_life(varied_t lifetime) {
    return (range_t){lifetime.mean - 3 * lifetime.variance, lifetime.mean + lifetime.variance};
}

// sortPriority is a signed byte. Higher values are drawn first, the reverse of a preset's priority, and the
// engine treats 0 as 1, so 0 is skipped.
static inline int32_t engine_sort_priority(uint32_t priority) {
    return priority < 127 ? 127 - (int32_t)priority : 126 - (int32_t)MIN(priority, 254);
}

static inline uint32_t engine_priority(int32_t sort_priority) {
    return (uint32_t)(sort_priority > 0 ? 127 - sort_priority : 126 - sort_priority);
}

// afxXM_RandomRotData about +Z: theta = 90 - elevation, and phi = heading - ENGINE_HEADING_OF_PHI_0.
enum { ENGINE_HEADING_OF_PHI_0 = 90 };
