// A thrown rock. Its whole course is worked out once, as a chain of arcs between bounces and a last
// slide.
#pragma once

#include "particles/scene/scene.h"

typedef struct {
    double start;
    flight_t flight;    // its time counts from `start`
    double angle, spin; // at the start: radians, and radians a second
    double spin_change; // a second
} hop_t;

typedef struct rock {
    double radius;
    vec3_t axis; // of its tumbling
    LIST_OF(hop_t) hops;
} rock_t;

// Gives each instance of debris its rock. The poses of the still instances must be set.
status_t debris_throw(arena_t *arena, const scene_t *scene, instance_t *instances, diag_t *diag);

pose_t rock_pose(const rock_t *rock, double time);

// Radians about its axis.
double rock_angle(const rock_t *rock, double time);
