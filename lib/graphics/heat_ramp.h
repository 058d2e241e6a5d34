// A table from heat to colour.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { HEAT_STEPS = 16, HEAT_MAX_GAIN = 4 };

// Colours from cold to hot, evenly spaced: red, green and blue in 255ths of `peak`, and alpha.
typedef struct {
    uint8_t channels[4][HEAT_STEPS];
    float peak;
    bool opaque;
} heat_ramp_t;
