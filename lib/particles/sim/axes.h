// Three directions at right angles, made from one.
#pragma once

#include "base/vec3.h"

typedef struct {
    vec3_t across, side, axis;
} axes_t;

// `axis` is a unit vector.
static inline axes_t axes_about(vec3_t axis) {
    const vec3_t reference = fabs(axis.y) < 0.9 ? (vec3_t){0, 1, 0} : (vec3_t){0, 0, 1};
    const vec3_t across = vec3_unit(vec3_cross(reference, axis));
    return (axes_t){across, vec3_cross(axis, across), axis};
}

static inline vec3_t from_axes(axes_t axes, vec3_t v) {
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(axes.across, v.x), axes.side, v.y), axes.axis, v.z);
}
