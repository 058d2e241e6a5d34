// Positions and orientations, with Torque3D's conventions.
#pragma once

#include "base/vec3.h"

// Where the local axes point.
typedef struct {
    vec3_t x, y, z;
} mat3_t;

typedef struct {
    vec3_t position;
    mat3_t turn;
} transform_t;

#define MAT3_IDENTITY ((mat3_t){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})
#define UP ((vec3_t){0, 0, 1})

static inline vec3_t mat3_apply(mat3_t turn, vec3_t v) {
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(turn.x, v.x), turn.y, v.y), turn.z, v.z);
}

// `inner` as seen from outside `outer`.
static inline mat3_t mat3_multiply(mat3_t outer, mat3_t inner) {
    return (mat3_t){mat3_apply(outer, inner.x), mat3_apply(outer, inner.y), mat3_apply(outer, inner.z)};
}

// Clockwise by `angle` degrees, seen from the tip of the axis.
static inline vec3_t vector_about(vec3_t v, vec3_t axis, double angle) {
    axis = vec3_unit(axis);
    const double cosine = cos(radians(angle)), sine = sin(radians(angle));
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(v, cosine), vec3_cross(v, axis), sine), axis,
                           vec3_dot(axis, v) * (1 - cosine));
}

static inline mat3_t mat3_rotation(vec3_t axis, double angle) {
    return (mat3_t){vector_about(MAT3_IDENTITY.x, axis, angle), vector_about(MAT3_IDENTITY.y, axis, angle),
                    vector_about(MAT3_IDENTITY.z, axis, angle)};
}

// Y along the direction, and X level.
static inline mat3_t mat3_look_along(vec3_t direction) {
    const vec3_t y = vec3_unit(direction), across = vec3_cross(y, UP);
    const vec3_t x = vec3_length(across) > 1e-9 ? vec3_unit(across) : (vec3_t){0, -1, 0};
    return (mat3_t){x, y, vec3_cross(x, y)};
}

// The axis tilted by theta, then turned about itself by phi.
static inline vec3_t direction_around(vec3_t axis, double theta, double phi) {
    return vector_about(vector_about(vec3_unit(axis), mat3_look_along(axis).x, theta), axis, phi);
}
