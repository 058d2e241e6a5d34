#include "path/flight.h"

vec3_t flight_direction(double heading, double elevation) {
    const double level = cos(radians(elevation));
    return (vec3_t){level * sin(radians(heading)), level * cos(radians(heading)), sin(radians(elevation))};
}

double flight_heading(vec3_t direction) {
    return degrees(atan2(direction.x, direction.y));
}

double flight_elevation(vec3_t direction) {
    return degrees(atan2(direction.z, hypot(direction.x, direction.y)));
}

double flight_apex_time(const flight_t *flight) {
    const double rise = flight->velocity.z, gravity = -flight->acceleration.z;
    if (gravity < 0 || (gravity == 0 && rise > 0))
        return INFINITY;
    if (rise <= 0)
        return 0;
    return flight->drag > 0 ? log1p(flight->drag * rise / gravity) / flight->drag : rise / gravity;
}

bool flight_landing_time(const flight_t *flight, double height, double *time) {
    const double gravity = -flight->acceleration.z;
    if (gravity <= 0)
        return false;
    const double apex_time = flight_apex_time(flight);
    const double drop = flight_position(flight, apex_time).z - height;
    if (drop < 0)
        return false;
    // This formula is exact without drag. With drag it gives too early a time, which Newton's method then
    // corrects: the descent is concave, so it overshoots once and converges from above.
    const double sink = fmax(-flight->velocity.z, 0);
    *time = apex_time + (drop > 0 ? 2 * drop / (sink + sqrt(sink * sink + 2 * gravity * drop)) : 0);
    for (int steps = 0; flight->drag > 0 && drop > 0 && steps < 64; steps++) {
        const double step = (height - flight_position(flight, *time).z) / flight_velocity(flight, *time).z;
        if (!(fabs(step) > 1e-13 * *time) || isinf(step))
            break;
        *time += step;
    }
    return true;
}
