// Exact ratios, for frame rates and frame steps.
#pragma once

#include <stdint.h>

typedef struct {
    uint32_t numerator, denominator;
} fraction_t;

// The simplest fraction that equals `value` but for rounding, so 29.97 is 2997/100. If that needs a numerator
// or denominator above `max_term`, a near one that does not.
fraction_t fraction_near(double value, uint32_t max_term);
