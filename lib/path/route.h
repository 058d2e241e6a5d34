// A route is one motion with nothing random left in it: a ballistic flight, or a run along a spline.
#pragma once

#include "base/array.h"
#include "path/flight.h"
#include "path/spline.h"

#include <stdint.h>

// Coordinates are written to a tenth of a millimetre.
enum { POINT_DECIMALS = 4 };

typedef enum { LOOP_CONSTANT, LOOP_CYCLE, LOOP_OSCILLATE } loop_t;
extern const char *const loop_names[];

typedef struct {
    double duration;        // until the landing, or until the spline's end is first reached
    const spline_t *spline; // NULL for a flight
    double time_offset;     // the spline's clock at time 0
    loop_t loop;
    flight_t flight;
} route_t;

typedef LIST_OF(route_t) route_list_t;

// Outside its duration a route that does not loop stands still at its end.
vec3_t route_position(const route_t *route, double time);
vec3_t route_velocity(const route_t *route, double time);
