#include "path/route.h"

const char *const loop_names[] = {"constant", "cycle", "oscillate", NULL};

typedef struct {
    double time, rate;
} spline_clock_t;

static spline_clock_t spline_clock(const route_t *route, double time) {
    const double period = route->duration + route->time_offset;
    time = fmax(time, 0) + route->time_offset;
    if (route->loop == LOOP_CONSTANT || time <= period)
        return (spline_clock_t){time, 1};
    const bool returning = route->loop == LOOP_OSCILLATE && fmod(time, 2 * period) >= period;
    const double phase = fmod(time, period);
    return returning ? (spline_clock_t){period - phase, -1} : (spline_clock_t){phase, 1};
}

vec3_t route_position(const route_t *route, double time) {
    return route->spline ? spline_position(route->spline, spline_clock(route, time).time)
                         : flight_position(&route->flight, CLAMP(time, 0, route->duration));
}

vec3_t route_velocity(const route_t *route, double time) {
    if (time < 0)
        return (vec3_t){0};
    if (!route->spline)
        return time <= route->duration ? flight_velocity(&route->flight, time) : (vec3_t){0};
    const spline_clock_t clock = spline_clock(route, time);
    return vec3_scale(spline_velocity(route->spline, clock.time), clock.rate);
}
