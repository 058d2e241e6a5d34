// Torque3D's path splines. The arithmetic is the engine's, in its order and in float32, so that this is
// also the model that measures a script's error.
#pragma once

#include "base/arena.h"
#include "base/vec3.h"

typedef enum {
    TIMING_LENGTH, // the engine's: segments share the duration by their chords, and the ends ease
    TIMING_EVEN,   // the points are samples at equal steps of time
} timing_t;

typedef struct {
    const vec3_t *points;
    size_t count;        // at least 1
    double duration;     // unused with `times`
    timing_t timing;     // unused with `times`
    const double *times; // NULL, or one a point, never falling: straight lines that halt at each point
} spline_desc_t;

typedef struct spline spline_t;

// The points and times must outlive the spline.
const spline_t *spline_create(arena_t *arena, const spline_desc_t *desc);
const spline_desc_t *spline_description(const spline_t *spline);

// The time at which the spline passes one of its points.
double spline_point_time(const spline_t *spline, size_t index);

// Before its start a spline stays at its first point, and after its end at its last.
vec3_t spline_position(const spline_t *spline, double time);
vec3_t spline_velocity(const spline_t *spline, double time);
