// The flat faces of a body. They are made anew for each tile, which is cheaper than keeping them.
#pragma once

#include "raster/solid/frustum.h"

// A convex polygon in view space. A point p on it has the pattern coordinates, in metres,
//     up = (p - centre) . v_axis        side = (p - centre) . u_axis / (1 + taper * up)
//     u = u_start + side * u_scale      v = v_start + up
// and the normal `normal + u_axis * side * bend`, which rounds a cylinder.
typedef struct {
    const vec3_t *corners;
    size_t corner_count;
    vec3_t normal, centre, u_axis, v_axis;
    double u_start, u_scale, v_start, taper, bend;
    uint32_t crossed; // a bit for each of the frustum's planes that cuts it
} face_t;

typedef void (*face_fn)(void *context, const face_t *face);

void mesh_visit(const body_t *body, face_fn visit, void *context);

// Leaves out the faces that look away, or lie outside a plane of the frustum.
void mesh_visit_seen(const body_t *body, const frustum_t *frustum, face_fn visit, void *context);
