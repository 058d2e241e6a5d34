// Fits a route with afxPathData splines whose sum, in the engine's arithmetic, is at the right place at the
// right time.
#pragma once

#include "path/route.h"

// More points could overflow the packet that carries a datablock.
enum { FIT_MAX_POINTS = 48, FIT_MAX_PATHS = 7 };

typedef struct {
    spline_desc_t spline; // timed by length or by times; points are rounded to POINT_DECIMALS
    double time_offset;
    loop_t loop;
} fit_path_t;

typedef struct {
    fit_path_t paths[FIT_MAX_PATHS];
    uint32_t count;
    double seconds; // that the fit covers; after them the route stands still, but the paths may move on
    double error;   // the worst distance from the route, measured in the engine's arithmetic
} route_fit_t;

// Fits the first `seconds` of the route with as few paths and points as keep it within fit_tolerance,
// or else as closely as it can.
route_fit_t fit_route(arena_t *arena, const route_t *route, double seconds);

// The error that is allowed, in metres.
double fit_tolerance(const route_t *route);

// Rounds a point to POINT_DECIMALS, as it will be written.
vec3_t fit_round(vec3_t point);
