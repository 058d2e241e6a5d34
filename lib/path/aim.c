#include "path/aim.h"

#include "path/root.h"

typedef struct {
    flight_t flight;
    vec3_t target;
    double goal; // a height or a speed
} shot_t;

vec3_t aim_velocity(const flight_t *flight, vec3_t target, double time) {
    const flight_terms_t terms = flight_terms(flight->drag, time);
    const vec3_t way = vec3_add_scaled(vec3_sub(target, flight->start), flight->acceleration, -terms.fall);
    return vec3_scale(way, 1 / terms.coast);
}

static double apex_excess(const void *context, double rise) {
    const shot_t *shot = context;
    flight_t flight = shot->flight;
    flight.velocity.z = rise;
    return flight_position(&flight, flight_apex_time(&flight)).z - shot->goal;
}

double aim_time_for_apex(const flight_t *flight, vec3_t target, double apex) {
    shot_t shot = {*flight, target, apex};
    const double rise = apex > flight->start.z ? root_above(apex_excess, &shot, 0, 1) : 0;
    shot.flight.velocity = (vec3_t){0, 0, rise};
    // Rounding may leave the peak a hair below a target that lies on it.
    double time = flight_apex_time(&shot.flight);
    flight_landing_time(&shot.flight, target.z, &time);
    return time;
}

// Has the sign of the launch speed's derivative with respect to flight time, so its root is the slowest
// launch. Arriving later is like arriving on time at a point moved back along the arrival velocity.
static double speed_slope(const void *context, double time) {
    const shot_t *shot = context;
    flight_t flight = shot->flight;
    flight.velocity = aim_velocity(&flight, shot->target, time);
    return -vec3_dot(flight.velocity, flight_velocity(&flight, time));
}

double aim_time_for_least_speed(const flight_t *flight, vec3_t target) {
    return root_above(speed_slope, &(shot_t){*flight, target, 0}, 0, 1);
}

static double speed_excess(const void *context, double time) {
    const shot_t *shot = context;
    return vec3_length(aim_velocity(&shot->flight, shot->target, time)) - shot->goal;
}

static double speed_excess_by_rate(const void *context, double rate) {
    return speed_excess(context, 1 / rate);
}

double aim_time_for_speed(const flight_t *flight, vec3_t target, double speed, bool high) {
    const shot_t shot = {*flight, target, speed};
    const double easiest = aim_time_for_least_speed(flight, target);
    return high ? root_above(speed_excess, &shot, easiest, 1)
                : 1 / root_above(speed_excess_by_rate, &shot, 1 / easiest, 1);
}
