// Positions and orientations, with Torque3D's conventions.
#pragma once

#include "base/vec3.h"

// A rotation matrix by columns: the directions of the local axes.
typedef struct {
    vec3_t x, y, z;
} mat3_t;

typedef struct {
    vec3_t position;
    mat3_t rotation;
} transform_t;

#define MAT3_IDENTITY ((mat3_t){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})
#define UP ((vec3_t){0, 0, 1})

static inline vec3_t mat3_apply(mat3_t rotation, vec3_t v) {
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(rotation.x, v.x), rotation.y, v.y), rotation.z, v.z);
}

// The rotation that applies `inner` first, then `outer`.
static inline mat3_t mat3_multiply(mat3_t outer, mat3_t inner) {
    return (mat3_t){mat3_apply(outer, inner.x), mat3_apply(outer, inner.y), mat3_apply(outer, inner.z)};
}

// The engine's rotations are in degrees, and clockwise as seen from the tip of the axis, which may have any
// length.
static inline vec3_t rotate_clockwise(vec3_t v, vec3_t axis, double angle) {
    return vec3_rotate(v, vec3_unit(axis), -radians(angle));
}

static inline mat3_t mat3_rotation(vec3_t axis, double angle) {
    return (mat3_t){rotate_clockwise(MAT3_IDENTITY.x, axis, angle),
                    rotate_clockwise(MAT3_IDENTITY.y, axis, angle),
                    rotate_clockwise(MAT3_IDENTITY.z, axis, angle)};
}

// The rotation that points Y along the direction and keeps X horizontal.
static inline mat3_t mat3_look_along(vec3_t direction) {
    const vec3_t y = vec3_unit(direction), across = vec3_cross(y, UP);
    const vec3_t x = vec3_length(across) > 1e-9 ? vec3_unit(across) : (vec3_t){0, -1, 0};
    return (mat3_t){x, y, vec3_cross(x, y)};
}

// The unit vector `theta` degrees away from the axis, and `phi` degrees around it.
static inline vec3_t direction_around(vec3_t axis, double theta, double phi) {
    return rotate_clockwise(rotate_clockwise(vec3_unit(axis), mat3_look_along(axis).x, theta), axis, phi);
}
