#include "effect/debris.h"

#include "effect/instance.h"
#include "effect/wall.h"

// A rock that is wedged or sliding stops after MOST_HOPS.
enum { MOST_HOPS = 256 };
enum { MOST_PAIRS = 10000000, MOST_HOPS_IN_ALL = 1000000 };

#define LEAST_RADIUS 1e-3    // metres
#define RESTING_SPEED 0.3    // metres a second: a hop of 5 mm
#define LEAST_REBOUND 0.1    // metres a second, so that every hop takes some time
#define STEEPEST_FLOOR 0.707 // the cosine of the slope

static hop_t launch(const instance_t *instance) {
    const debris_settings_t *debris = &instance->effect->settings->debris;
    const uint64_t key = instance->key;
    const pose_t mount = instance_mount(instance, instance->start);
    const vec3_t direction = flight_direction(draw_range(key, DRAW_HEADING, debris->heading),
                                              draw_range(key, DRAW_ELEVATION, debris->elevation));
    return (hop_t){
        .start = instance->start,
        .flight = {.start = mount.position,
                   .velocity =
                       vec3_scale(pose_turn(&mount, direction), draw_range(key, DRAW_SPEED, debris->speed)),
                   .acceleration = {0, 0, -GRAVITY * debris->gravity}},
        .angle = random_between(key, DRAW_ANGLE, 0, 2 * M_PI),
        .spin = radians(draw_range(key, DRAW_SPIN, debris->spin)),
    };
}

// The hop that follows a hit, unless the rock comes to rest.
static hop_t rebound(const debris_settings_t *debris, const hop_t *hop, const hit_t *hit, bool spent,
                     bool *rests) {
    const double seconds = hit->time - hop->start;
    const vec3_t velocity = flight_velocity(&hop->flight, seconds), gravity = hop->flight.acceleration;
    const double approach = -vec3_dot(velocity, hit->normal);
    const vec3_t along = vec3_add_scaled(velocity, hit->normal, approach);
    vec3_t kept = vec3_scale(along, debris->elasticity * (1 - debris->friction));
    double away = debris->elasticity * approach;
    const bool on_floor = -vec3_dot(hit->normal, gravity) > STEEPEST_FLOOR * vec3_length(gravity);
    *rests = on_floor && (spent || hypot(vec3_length(kept), away) < RESTING_SPEED);
    if (!on_floor && approach < RESTING_SPEED)
        kept = along; // it slides down a steep face
    away = MAX(away, LEAST_REBOUND);
    return (hop_t){
        .start = hit->time,
        .flight = {flight_position(&hop->flight, seconds), vec3_add_scaled(kept, hit->normal, away), gravity,
                   0},
        .angle = hop->angle + hop->spin * seconds,
        .spin = hop->spin * debris->elasticity,
    };
}

static const rock_t *throw_rock(arena_t *arena, const instance_t *instance, const wall_set_t *walls) {
    const debris_settings_t *debris = &instance->effect->settings->debris;
    const uint64_t key = instance->key, axis_key = random_mix(key, DRAW_AXIS);
    const uint32_t bounces =
        debris->bounces.low + random_below(key, DRAW_BOUNCES, debris->bounces.high - debris->bounces.low + 1);
    rock_t *rock = ARENA_NEW(arena, rock_t, 1);
    rock->radius = draw_range(key, DRAW_RADIUS, debris->radius);
    rock->axis = flight_direction(random_between(axis_key, DRAW_HEADING, 0, 360),
                                  degrees(asin(random_between(axis_key, DRAW_ELEVATION, -1, 1))));
    const scene_t *scene = walls->scene;
    const double until = scene->settings.loop ? instance->end : MIN(instance->end, scene->duration);
    hop_t hop = launch(instance);
    for (uint32_t hits = 0;; hits++) {
        ARRAY_PUSH(arena, &rock->hops, hop);
        hit_t hit;
        if (!walls_hit(walls, &hop.flight, MAX(rock->radius, LEAST_RADIUS), hop.start, until, &hit))
            return rock;
        bool rests;
        hop = rebound(debris, &hop, &hit, hits >= bounces, &rests);
        if (!rests && hits < MOST_HOPS)
            continue;
        ARRAY_PUSH(arena, &rock->hops, (hop_t){hop.start, {.start = hop.flight.start}, hop.angle, 0});
        if (hit.wall_ends >= until || hits >= MOST_HOPS)
            return rock;
        // What it lies on goes away first.
        hop = (hop_t){hit.wall_ends,
                      {.start = hop.flight.start, .acceleration = hop.flight.acceleration},
                      hop.angle,
                      0};
    }
}

status_t debris_throw(arena_t *arena, const scene_t *scene, instance_t *instances, diag_t *diag) {
    size_t rocks = 0, solids = 0;
    place_t place = NOWHERE;
    for (size_t i = 0; i < scene->instances.count; i++) {
        solids += instance_is_wall(&instances[i]);
        if (instances[i].effect->settings->type == EFFECT_DEBRIS) {
            rocks++;
            place = instances[i].effect->settings->origin.place;
        }
    }
    if (rocks == 0)
        return STATUS_OK;
    if (rocks * solids > MOST_PAIRS)
        return diag_error(diag, place,
                          "%zu rocks among %zu solids are too many; the limit is %d rocks times solids",
                          rocks, solids, MOST_PAIRS);
    arena_t *scratch = arena_child(arena);
    const wall_set_t walls = walls_create(scratch, scene);
    size_t hops = 0;
    for (size_t i = 0; i < scene->instances.count && hops <= MOST_HOPS_IN_ALL; i++) {
        if (instances[i].effect->settings->type == EFFECT_DEBRIS) {
            instances[i].rock = throw_rock(arena, &instances[i], &walls);
            hops += instances[i].rock->hops.count;
        }
    }
    arena_reset(scratch);
    if (hops > MOST_HOPS_IN_ALL)
        return diag_error(diag, place, "the debris bounces too often; the limit is %d bounces in all",
                          MOST_HOPS_IN_ALL);
    return STATUS_OK;
}

static const hop_t *hop_at(const rock_t *rock, double time) {
    const hop_t *hop = rock->hops.items, *last = hop + rock->hops.count - 1;
    while (hop < last && hop[1].start <= time)
        hop++;
    return hop;
}

pose_t rock_pose(const rock_t *rock, double time) {
    const hop_t *hop = hop_at(rock, time);
    return (pose_t){.position = flight_position(&hop->flight, time - hop->start),
                    .velocity = flight_velocity(&hop->flight, time - hop->start),
                    .cosine = 1};
}

double rock_angle(const rock_t *rock, double time) {
    const hop_t *hop = hop_at(rock, time);
    return hop->angle + hop->spin * (time - hop->start);
}
