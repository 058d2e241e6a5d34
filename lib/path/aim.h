// Launches that pass through a target. The flight's start, drag and acceleration are given, and the
// acceleration points straight down.
#pragma once

#include "path/flight.h"

// The launch velocity that arrives after `time`.
vec3_t aim_velocity(const flight_t *flight, vec3_t target, double time);

// The flight time of the arc that peaks at the height `apex`, which neither end may lie above.
double aim_time_for_apex(const flight_t *flight, vec3_t target, double apex);

// The flight time of the slowest launch that arrives.
double aim_time_for_least_speed(const flight_t *flight, vec3_t target);

// The flight time at `speed`, which is at least the slowest launch's, on the higher or the lower arc.
double aim_time_for_speed(const flight_t *flight, vec3_t target, double speed, bool high);
