// A thrown rock and its trajectory, which physics/debris.c works out.
#pragma once

#include "base/array.h"
#include "particles/scene/pose.h"
#include "path/flight.h"

// A part of a trajectory: from one bounce to the next, a slide, or lying still.
typedef struct {
    double start;
    flight_t flight;    // its time counts from `start`
    double angle, spin; // at the start: radians, and radians a second
    double spin_change; // a second
} rock_segment_t;

typedef struct {
    double radius;
    vec3_t axis; // of its tumbling
    LIST_OF(rock_segment_t) segments;
} rock_t;

static inline double segment_angle(const rock_segment_t *segment, double time) {
    const double seconds = time - segment->start;
    return segment->angle + (segment->spin + segment->spin_change * seconds / 2) * seconds;
}

pose_t rock_pose(const rock_t *rock, double time);

// Radians about its axis.
double rock_angle(const rock_t *rock, double time);
