// The S-shaped curve from (0, 0) to (1, 1) that is level at both ends.
#pragma once

// In the precision of `t`, which must be from 0 to 1.
#define SMOOTHSTEP(t) ((t) * (t) * (3 - 2 * (t)))

static inline double smoothstep(double t) {
    return SMOOTHSTEP(t);
}
