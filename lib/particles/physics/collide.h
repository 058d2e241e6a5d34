// What a particle does at the ground and at solids: it bounces, slides or dies.
#pragma once

#include "particles/physics/wall.h"

// A particle that is wedged, or has bounced and slid this often, stays where it is.
enum { COURSE_MAX_ARCS = 24, COURSE_MAX_IMPACTS = 8 };

typedef struct {
    wall_set_t walls;
    collide_t response;
    double radius, elasticity, friction;
} collider_t;

collider_t collider_create(wall_set_t walls, const particle_settings_t *kind, const look_settings_t *look);

typedef struct {
    double time;
    vec3_t position, velocity; // as it leaves
} impact_t;

// What has happened to a particle. Start it zeroed.
typedef struct {
    uint32_t arc_count, impact_count;
    rock_segment_t arcs[COURSE_MAX_ARCS];
    impact_t impacts[COURSE_MAX_IMPACTS]; // the first, and the hard ones after it
} course_t;

// A flight, as it is at `from`, that meets no wall before `until`.
typedef struct {
    flight_t flight;
    double from, until;
} free_arc_t;

// Follows a flight from wall to wall, and leaves the arc that it is on at `time`. False if the particle dies
// before then. No hit is looked for after the `until` that is given. `course` may be NULL.
bool collide_flight(const collider_t *collider, free_arc_t *arc, double time, course_t *course);

// Follows a short step that is taken to be a parabola: from `before` to the flight's start, where the
// particle would be at `until` if there were no walls. False if it dies. It records no arcs.
bool collide_step(const collider_t *collider, vec3_t before, flight_t *flight, double from, double until,
                  course_t *course);

// No less than the farthest that such a step strays from a straight line.
static inline double collide_step_sag(const flight_t *flight, double seconds) {
    const vec3_t pull = vec3_add_scaled(flight->acceleration, flight->velocity, -flight->drag);
    return (fabs(pull.x) + fabs(pull.y) + fabs(pull.z)) * seconds * seconds / 8;
}

// How far a particle here can move in any direction without touching a wall.
double collide_room(const collider_t *collider, vec3_t position);
