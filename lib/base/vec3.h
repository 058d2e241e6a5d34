// Points and directions in three dimensions, and angles.
#pragma once

#include <math.h>

typedef struct {
    double x, y, z;
} vec3_t;

static inline vec3_t vec3_add(vec3_t a, vec3_t b) {
    return (vec3_t){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3_t vec3_sub(vec3_t a, vec3_t b) {
    return (vec3_t){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3_t vec3_scale(vec3_t v, double factor) {
    return (vec3_t){v.x * factor, v.y * factor, v.z * factor};
}

// a + b * factor
static inline vec3_t vec3_add_scaled(vec3_t a, vec3_t b, double factor) {
    return vec3_add(a, vec3_scale(b, factor));
}

static inline vec3_t vec3_lerp(vec3_t a, vec3_t b, double share) {
    return vec3_add_scaled(a, vec3_sub(b, a), share);
}

static inline double vec3_dot(vec3_t a, vec3_t b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3_t vec3_cross(vec3_t a, vec3_t b) {
    return (vec3_t){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec3_length(vec3_t v) {
    return sqrt(vec3_dot(v, v));
}

static inline double vec3_distance(vec3_t a, vec3_t b) {
    return vec3_length(vec3_sub(a, b));
}

// Straight up for the zero vector, as in Torque3D.
static inline vec3_t vec3_unit(vec3_t v) {
    const double length = vec3_length(v);
    return length > 0 ? vec3_scale(v, 1 / length) : (vec3_t){0, 0, 1};
}

// Counter-clockwise, in radians, as seen from the tip of the unit vector `axis`.
static inline vec3_t vec3_rotate(vec3_t v, vec3_t axis, double angle) {
    const vec3_t sideways = vec3_cross(axis, v), inward = vec3_cross(axis, sideways);
    return vec3_add_scaled(vec3_add_scaled(v, sideways, sin(angle)), inward, 1 - cos(angle));
}

static inline double radians(double angle) {
    return angle * (M_PI / 180);
}

static inline double degrees(double angle) {
    return angle * (180 / M_PI);
}
