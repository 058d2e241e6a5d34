#pragma once

#include <stdint.h>

typedef struct {
    uint32_t numerator, denominator;
} fraction_t;

// The simplest fraction that is as good as exact, so 29.97 is 2997/100; or the nearest that is found
// before a term would pass `most`.
fraction_t fraction_near(double value, uint32_t most);
