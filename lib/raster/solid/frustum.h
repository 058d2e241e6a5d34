// The part of view space that a tile sees, above the ground.
#pragma once

#include "raster/solid/frame.h"

// The four sides, the near plane and the ground.
enum { FRUSTUM_PLANES = 6 };

// A point is inside a plane if its distance is not below 0.
typedef struct {
    double x[FRUSTUM_PLANES], y[FRUSTUM_PLANES], z[FRUSTUM_PLANES], offset[FRUSTUM_PLANES];
    bool orthographic, sees_backs;
} frustum_t;

frustum_t frustum_of(const solid_frame_t *frame, pixel_rect_t rect);

static inline double frustum_distance(const frustum_t *frustum, size_t plane, vec3_t point) {
    return point.x * frustum->x[plane] + point.y * frustum->y[plane] + point.z * frustum->z[plane] +
           frustum->offset[plane];
}

// A bit for each plane that the point is outside.
static inline uint32_t frustum_outcode(const frustum_t *frustum, vec3_t point) {
    uint32_t outcode = 0;
#pragma GCC unroll 6
    for (size_t plane = 0; plane < FRUSTUM_PLANES; plane++)
        outcode |= (uint32_t)(frustum_distance(frustum, plane, point) < 0) << plane;
    return outcode;
}

// Whether a face through the point turns its front to the eye, by a margin.
static inline bool frustum_faces(const frustum_t *frustum, vec3_t normal, vec3_t point, double margin) {
    return frustum->sees_backs || (frustum->orthographic ? normal.z : vec3_dot(normal, point)) <= -margin;
}
