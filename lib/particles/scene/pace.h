// The births of an emitter whose rate is a curve. They are spaced evenly in a time of their own, which runs
// faster where the rate is higher. Both times go from 0 to 1 over the emitter's life.
#pragma once

#include "preset/field.h"

typedef struct {
    number_curve_t rate; // straight between its keys, from 0 to 1, and with a mean of 1
    const double *born;  // by key: the share of the births that come before it
    double peak;         // of the rate
} pace_t;

// NULL for a rate that never changes.
const pace_t *pace_create(arena_t *arena, number_curve_t rate);

// The share of the births that come before `at`.
double pace_born_by(const pace_t *pace, double at);

// The earliest time by which this share has been born.
double pace_time_of(const pace_t *pace, double born);
