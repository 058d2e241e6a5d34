// Positions and orientations, with Torque3D's conventions.
#pragma once

#include "base/vec3.h"

// Where the local axes point.
typedef struct {
    vec3_t x, y, z;
} turn_t;

typedef struct {
    vec3_t position;
    turn_t turn;
} stance_t;

#define NO_TURN ((turn_t){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})
#define UP ((vec3_t){0, 0, 1})

static inline vec3_t turn_vector(turn_t turn, vec3_t v) {
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(turn.x, v.x), turn.y, v.y), turn.z, v.z);
}

// `inner` as seen from outside `outer`.
static inline turn_t turn_within(turn_t outer, turn_t inner) {
    return (turn_t){turn_vector(outer, inner.x), turn_vector(outer, inner.y), turn_vector(outer, inner.z)};
}

// Clockwise by `angle` degrees, seen from the tip of the axis.
static inline vec3_t vector_about(vec3_t v, vec3_t axis, double angle) {
    axis = vec3_unit(axis);
    const double cosine = cos(radians(angle)), sine = sin(radians(angle));
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(v, cosine), vec3_cross(v, axis), sine), axis,
                           vec3_dot(axis, v) * (1 - cosine));
}

static inline turn_t turn_about(vec3_t axis, double angle) {
    return (turn_t){vector_about(NO_TURN.x, axis, angle), vector_about(NO_TURN.y, axis, angle),
                    vector_about(NO_TURN.z, axis, angle)};
}

// Y along the direction, and X level.
static inline turn_t turn_towards(vec3_t direction) {
    const vec3_t y = vec3_unit(direction), across = vec3_cross(y, UP);
    const vec3_t x = vec3_length(across) > 1e-9 ? vec3_unit(across) : (vec3_t){0, -1, 0};
    return (turn_t){x, y, vec3_cross(x, y)};
}

// The axis tilted by theta, then turned about itself by phi.
static inline vec3_t direction_around(vec3_t axis, double theta, double phi) {
    return vector_about(vector_about(vec3_unit(axis), turn_towards(axis).x, theta), axis, phi);
}
