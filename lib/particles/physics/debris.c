#include "particles/physics/debris.h"

#include "particles/physics/wall.h"
#include "particles/scene/instance.h"

#include <string.h>

// A rock that is wedged, or creeps down a slope, stops after MAX_HOPS.
enum { MAX_HOPS = 256, MAX_HOPS_TO_REST = 2 };
enum { MAX_HOPS_IN_ALL = 1000000 };

#define MIN_RADIUS 1e-3    // metres
#define RESTING_SPEED 0.3  // metres a second: a hop of 5 mm
#define MIN_REBOUND 0.1    // metres a second, so that every hop takes some time
#define TOPPLING_SPEED 1.0 // metres a second, at which a rock leaves an edge that it overhangs
#define SLIDING_GRIP 0.8   // the braking of a rock that slides, as a share of gravity
#define LEVEL (1 - 1e-12)  // the cosine of the slope of a floor that a rock can slide on

// A rock while its course is worked out.
typedef struct {
    wall_set_t *walls;
    double radius, until;
    size_t count;
    hop_t hops[MAX_HOPS + MAX_HOPS_TO_REST];
} course_t;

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
                       vec3_scale(pose_rotate(&mount, direction), draw_range(key, DRAW_SPEED, debris->speed)),
                   .acceleration = {0, 0, -GRAVITY * debris->gravity}},
        .angle = random_between(key, DRAW_ANGLE, 0, 2 * M_PI),
        .spin = radians(draw_range(key, DRAW_SPIN, debris->spin)),
    };
}

static hop_t halted(const hop_t *hop, double time) {
    return (hop_t){
        time, {.start = flight_position(&hop->flight, time - hop->start)}, .angle = hop_angle(hop, time)};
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
    const bool on_floor = -vec3_dot(hit->normal, gravity) > WALL_STEEPEST_FLOOR * vec3_length(gravity);
    const bool topples = on_floor && vec3_length(hit->overhang) > 0;
    *rests = on_floor && !topples && (spent || hypot(vec3_length(kept), away) < RESTING_SPEED);
    if (!on_floor && approach < RESTING_SPEED)
        kept = along; // it slides down a steep face
    if (topples && vec3_length(kept) < TOPPLING_SPEED)
        kept = vec3_scale(
            vec3_unit(vec3_add_scaled(hit->overhang, hit->normal, -vec3_dot(hit->overhang, hit->normal))),
            TOPPLING_SPEED);
    away = MAX(away, topples ? RESTING_SPEED : MIN_REBOUND);
    return (hop_t){
        .start = hit->time,
        .flight = {flight_position(&hop->flight, seconds), vec3_add_scaled(kept, hit->normal, away), gravity,
                   0},
        .angle = hop_angle(hop, hit->time),
        .spin = hop->spin * debris->elasticity,
    };
}

static bool is_held_up(const course_t *course, vec3_t position, vec3_t gravity, double time) {
    hit_t hit;
    const flight_t sinking = {position, vec3_scale(vec3_unit(gravity), MIN_REBOUND), gravity, 0};
    return walls_hit(course->walls, &sinking, course->radius, time, time + 1e-3, &hit) &&
           vec3_length(hit.overhang) == 0;
}

// Lets the rock slide and roll to a halt, if its floor is level and reaches that far. Returns it at rest.
static hop_t settle(course_t *course, hop_t hop, const hit_t *landing) {
    const vec3_t gravity = hop.flight.acceleration, run = {hop.flight.velocity.x, hop.flight.velocity.y, 0};
    const double seconds = vec3_length(run) / (SLIDING_GRIP * vec3_length(gravity));
    const hop_t stopped = halted(&hop, hop.start);
    if (fabs(landing->normal.z) < LEVEL || vec3_length(run) < MIN_REBOUND)
        return stopped;
    hop.flight = (flight_t){hop.flight.start, run, vec3_scale(run, -1 / seconds), 0};
    hop.spin_change = -hop.spin / seconds;
    hit_t hit;
    double end = MIN(hop.start + seconds, landing->wall_ends);
    if (walls_hit(course->walls, &hop.flight, course->radius, hop.start, end, &hit))
        end = hit.time;
    if (!is_held_up(course, halted(&hop, end).flight.start, gravity, hop.start))
        return stopped;
    course->hops[course->count++] = hop;
    return halted(&hop, end);
}

static void follow_course(course_t *course, const instance_t *instance) {
    const scene_t *scene = course->walls->scene;
    const debris_settings_t *debris = &instance->effect->settings->debris;
    const uint32_t bounces =
        debris->bounces.low +
        random_below(instance->key, DRAW_BOUNCES, debris->bounces.high - debris->bounces.low + 1);
    course->radius = MAX(draw_range(instance->key, DRAW_RADIUS, debris->radius), MIN_RADIUS);
    course->until = scene->settings.loop ? instance->end : MIN(instance->end, scene->duration);
    course->count = 0;
    hop_t hop = launch(instance);
    for (uint32_t hits = 0;; hits++) {
        course->hops[course->count++] = hop;
        hit_t hit;
        if (!walls_hit(course->walls, &hop.flight, course->radius, hop.start, course->until, &hit))
            return;
        bool rests;
        hop = rebound(debris, &hop, &hit, hits >= bounces, &rests);
        if (!rests && course->count < MAX_HOPS)
            continue;
        const vec3_t gravity = hop.flight.acceleration;
        hop = rests ? settle(course, hop, &hit) : halted(&hop, hop.start);
        course->hops[course->count++] = hop;
        if (hit.wall_ends >= course->until || course->count >= MAX_HOPS)
            return;
        // What it lies on goes away first.
        hop.start = hit.wall_ends;
        hop.flight.acceleration = gravity;
    }
}

static const rock_t *keep_rock(arena_t *arena, const instance_t *instance, const course_t *course) {
    const uint64_t axis_key = random_mix(instance->key, DRAW_AXIS);
    hop_t *hops = ARENA_NEW(arena, hop_t, course->count);
    memcpy(hops, course->hops, course->count * sizeof *hops);
    rock_t *rock = ARENA_NEW(arena, rock_t, 1);
    *rock = (rock_t){
        .radius = draw_range(instance->key, DRAW_RADIUS, instance->effect->settings->debris.radius),
        .axis = flight_direction(random_between(axis_key, DRAW_HEADING, 0, 360),
                                 degrees(asin(random_between(axis_key, DRAW_ELEVATION, -1, 1)))),
        .hops = {hops, course->count},
    };
    return rock;
}

static bool is_debris(const instance_t *instance) {
    return instance->effect->settings->type == EFFECT_DEBRIS;
}

// A rock that another one throws needs that one's course, so it is counted as it is kept.
static bool rides_a_rock(const instance_t *instance) {
    return instance->carrier && (is_debris(instance->carrier) || rides_a_rock(instance->carrier));
}

// Without an arena this only counts, so that too much is refused before anything is stored.
static status_t throw_rocks(arena_t *arena, wall_set_t walls, instance_t *instances, diag_t *diag) {
    course_t course = {.walls = &walls};
    size_t hops = 0;
    for (instance_t *instance = instances; instance < instances + walls.scene->instances.count; instance++) {
        if (!is_debris(instance) || (!arena && rides_a_rock(instance)))
            continue;
        follow_course(&course, instance);
        hops += course.count;
        const place_t place = instance->effect->settings->origin.place;
        if (hops > MAX_HOPS_IN_ALL)
            return diag_error(diag, place, "the debris bounces too often; the limit is %d bounces in all",
                              MAX_HOPS_IN_ALL);
        if (walls.tests > WALL_MAX_TESTS)
            return diag_error(
                diag, place,
                "too many rocks bounce among %zu solids; the limit is %d tests of an arc against a face",
                walls.walls.count, WALL_MAX_TESTS);
        if (arena)
            instance->rock = keep_rock(arena, instance, &course);
    }
    return STATUS_OK;
}

status_t debris_throw(arena_t *arena, const scene_t *scene, instance_t *instances, diag_t *diag) {
    arena_t *scratch = arena_child(arena);
    const wall_set_t walls = walls_create(scratch, scene);
    TRY(throw_rocks(NULL, walls, instances, diag));
    TRY(throw_rocks(arena, walls, instances, diag));
    arena_reset(scratch);
    return STATUS_OK;
}
