#include "particles/physics/collide.h"

enum { MAX_BOUNCES = 12, MAX_HITS_A_STEP = 6 };

#define RESTING_SPEED 0.3 // metres a second: a bounce 5 mm high
#define HARD_HIT 1.0      // metres a second
#define PARTING 1e-4      // metres a second, at which it leaves a face that nothing presses it to
#define NONE 1e-9         // of a velocity or an acceleration along a normal
#define SLIDING_DRAG 10   // a second, at a friction of 1

collider_t collider_create(wall_set_t walls, const particle_settings_t *kind, const look_settings_t *look) {
    const double size = curve_number(look->size, 0.5) * (look->scale.low + look->scale.high) / 2;
    return (collider_t){walls, kind->collide, kind->has_radius ? kind->radius : size / 4, kind->elasticity,
                        kind->friction};
}

static vec3_t along(vec3_t v, vec3_t normal) {
    return vec3_add_scaled(v, normal, -vec3_dot(v, normal));
}

// The velocity after a hit, which is along the face unless it bounces.
static vec3_t rebound(const collider_t *collider, vec3_t velocity, vec3_t normal, bool spent, bool *bounces) {
    const double away = -collider->elasticity * vec3_dot(velocity, normal);
    *bounces = collider->response != COLLIDE_SLIDE && !spent && away > RESTING_SPEED;
    return *bounces
               ? vec3_add_scaled(vec3_scale(along(velocity, normal), 1 - collider->friction), normal, away)
               : along(velocity, normal);
}

static void record_impact(course_t *course, impact_t impact, double approach) {
    if (course && course->impact_count < COURSE_MAX_IMPACTS &&
        (course->impact_count == 0 || approach >= HARD_HIT))
        course->impacts[course->impact_count++] = impact;
}

// A particle among walls. It slides on the faces in `walls.touched`: one, or the crease between two.
typedef struct {
    const collider_t *collider;
    wall_set_t walls;
    flight_t flight;
    vec3_t force; // and the drag, in the air
    double drag;
} slider_t;

static void let_go(wall_set_t *walls, uint32_t which) {
    walls->touched[which] = walls->touched[--walls->touched_count];
}

// Keeps the flight on the faces that it slides on.
static void constrain(slider_t *slider) {
    const wall_set_t *walls = &slider->walls;
    flight_t *flight = &slider->flight;
    flight->acceleration = slider->force;
    flight->drag = slider->drag + (walls->touched_count > 0 ? SLIDING_DRAG * slider->collider->friction : 0);
    if (walls->touched_count == 1) {
        flight->velocity = along(flight->velocity, walls->touched[0].normal);
        flight->acceleration = along(slider->force, walls->touched[0].normal);
    } else if (walls->touched_count == 2) {
        const vec3_t crease = vec3_unit(vec3_cross(walls->touched[0].normal, walls->touched[1].normal));
        flight->velocity = vec3_scale(crease, vec3_dot(flight->velocity, crease));
        flight->acceleration = vec3_scale(crease, vec3_dot(slider->force, crease));
    }
}

// Decides which faces it slides on after a hit. False if it is caught in a corner.
static bool take_hold(slider_t *slider, const hit_t *hit, bool bounces) {
    wall_set_t *walls = &slider->walls;
    const vec3_t velocity = slider->flight.velocity;
    const bool pressed = !bounces && vec3_dot(slider->flight.acceleration, hit->normal) < -NONE;
    const vec3_t force = pressed ? along(slider->force, hit->normal) : slider->force;
    for (uint32_t i = walls->touched_count; i-- > 0;) {
        const double leaving = vec3_dot(velocity, walls->touched[i].normal);
        if (leaving > NONE || (leaving > -NONE && vec3_dot(force, walls->touched[i].normal) > -NONE))
            let_go(walls, i);
    }
    if (pressed && walls->touched_count == COUNT_OF(walls->touched))
        return false;
    if (pressed)
        walls->touched[walls->touched_count++] = *hit;
    else if (!bounces)
        slider->flight.velocity = vec3_add_scaled(velocity, hit->normal, PARTING);
    return true;
}

// When it first slides off a face, or the face is gone; else `until`.
static double next_release(const slider_t *slider, double now, double until, uint32_t *which) {
    for (uint32_t i = 0; i < slider->walls.touched_count; i++) {
        const double time = wall_leaving_time(&slider->walls.touched[i], &slider->flight,
                                              slider->collider->radius, now, until);
        *which = time < until ? i : *which;
        until = MIN(time, until);
    }
    return until;
}

bool collide_flight(const collider_t *collider, free_arc_t *arc, double time, course_t *course) {
    slider_t slider = {collider, collider->walls, arc->flight, arc->flight.acceleration, arc->flight.drag};
    const double until = arc->until;
    double from = arc->from;
    bool stuck = false;
    for (uint32_t arcs = 1;; arcs++) {
        stuck = stuck || arcs == COURSE_MAX_ARCS;
        if (stuck)
            slider.flight = (flight_t){.start = slider.flight.start};
        if (course)
            course->arcs[course->arc_count++] = (rock_segment_t){.start = from, .flight = slider.flight};
        if (stuck) {
            *arc = (free_arc_t){slider.flight, from, until};
            return true;
        }
        uint32_t released = 0;
        hit_t hit;
        const double release = next_release(&slider, from, until, &released);
        const bool hits = walls_hit(&slider.walls, &slider.flight, collider->radius, from, release, &hit);
        if (hit.time >= time) {
            *arc = (free_arc_t){slider.flight, from, hit.time};
            return true;
        }
        flight_advance(&slider.flight, hit.time - from);
        from = hit.time;
        if (hits) {
            const double approach = -vec3_dot(slider.flight.velocity, hit.normal);
            bool bounces;
            slider.flight.velocity =
                rebound(collider, slider.flight.velocity, hit.normal, arcs > MAX_BOUNCES, &bounces);
            record_impact(course, (impact_t){from, slider.flight.start, slider.flight.velocity}, approach);
            if (collider->response == COLLIDE_DIE)
                return false;
            stuck = !take_hold(&slider, &hit, bounces);
        } else {
            let_go(&slider.walls, released);
        }
        constrain(&slider);
    }
}

bool collide_step(const collider_t *collider, vec3_t before, flight_t *flight, double from, double until,
                  course_t *course) {
    const double sag = collide_step_sag(flight, until - from) / WALL_FLOOR_SHARE;
    if (walls_clear_of(&collider->walls, before, flight->start, collider->radius + sag))
        return true;
    wall_set_t walls = collider->walls;
    vec3_t pull = vec3_add_scaled(flight->acceleration, flight->velocity, -flight->drag);
    for (uint32_t hits = 0; from < until; hits++) {
        const double seconds = until - from;
        const vec3_t mean = vec3_scale(vec3_sub(flight->start, before), 1 / seconds);
        flight_t arc = {before, vec3_add_scaled(mean, pull, -seconds / 2), pull, 0};
        hit_t hit;
        if (!walls_hit(&walls, &arc, collider->radius, from, until, &hit))
            break;
        flight_advance(&arc, hit.time - from);
        before = arc.start;
        from = hit.time;
        if (hits == MAX_HITS_A_STEP) {
            flight->start = before;
            flight->velocity = (vec3_t){0};
            break;
        }
        // It bounces by its own velocity. A flow only ever slides it along.
        const double left = until - from;
        const vec3_t own = vec3_add_scaled(flight->velocity, pull, -left);
        const vec3_t carried = along(vec3_sub(arc.velocity, own), hit.normal);
        bool bounces;
        const vec3_t leaving = rebound(collider, own, hit.normal, false, &bounces);
        record_impact(course, (impact_t){from, before, leaving}, -vec3_dot(own, hit.normal));
        if (collider->response == COLLIDE_DIE)
            return false;
        walls.touched[0] = hit;
        walls.touched_count = !bounces;
        const double drag = flight->drag + (bounces ? 0 : SLIDING_DRAG * collider->friction);
        arc = (flight_t){before, leaving,
                         bounces ? flight->acceleration : along(flight->acceleration, hit.normal), drag};
        flight_advance(&arc, left);
        flight->start = vec3_add_scaled(arc.start, vec3_add_scaled(carried, hit.normal, PARTING), left);
        flight->velocity = arc.velocity;
        pull = vec3_add_scaled(arc.acceleration, arc.velocity, -drag);
    }
    return true;
}

double collide_room(const collider_t *collider, vec3_t position) {
    return walls_room(&collider->walls, position, collider->radius);
}
