// The small float functions that shading languages have built in.
#pragma once

#include "base/smoothstep.h"

#include <stdint.h>

static inline float mix(float from, float to, float share) {
    return from + (to - from) * share;
}

static inline float saturate(float value) {
    const float floored = value > 0 ? value : 0;
    return floored < 1 ? floored : 1;
}

// From 0..1 to 0..255, clamped and rounded.
static inline uint32_t unit_byte(float value) {
    return (uint32_t)(int32_t)(saturate(value) * 255 + 0.5F);
}

// Rises smoothly from 0 at `from` to 1 at `to`, which may be the lower.
static inline float smoothstepf(float from, float to, float value) {
    const float share = saturate((value - from) * (1 / (to - from)));
    return SMOOTHSTEP(share);
}
