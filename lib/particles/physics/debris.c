#include "particles/physics/debris.h"

#include "particles/physics/wall.h"
#include "particles/scene/instance.h"

#include <string.h>

// A rock that is wedged, or creeps down a slope, stops after MAX_SEGMENTS.
enum { MAX_SEGMENTS = 256, MAX_SEGMENTS_TO_REST = 2 };
enum { MAX_SEGMENTS_IN_ALL = 1000000 };

#define MIN_RADIUS 1e-3    // metres
#define RESTING_SPEED 0.3  // metres a second: a bounce 5 mm high
#define MIN_REBOUND 0.1    // metres a second, so that every bounce takes some time
#define TOPPLING_SPEED 1.0 // metres a second, at which a rock leaves an edge that it overhangs
#define SLIDING_GRIP 0.8   // the braking of a rock that slides, as a share of gravity
#define LEVEL (1 - 1e-12)  // the cosine of the slope of a floor that a rock can slide on

// A rock while its trajectory is worked out.
typedef struct {
    wall_set_t *walls;
    double radius, until;
    size_t count;
    rock_segment_t segments[MAX_SEGMENTS + MAX_SEGMENTS_TO_REST];
} trajectory_t;

static rock_segment_t launch(const instance_t *instance) {
    const debris_settings_t *debris = &instance->effect->settings->debris;
    const uint64_t key = instance->key;
    const pose_t mount = instance_mount(instance, instance->start);
    const vec3_t direction = flight_direction(draw_range(key, DRAW_HEADING, debris->heading),
                                              draw_range(key, DRAW_ELEVATION, debris->elevation));
    return (rock_segment_t){
        .start = instance->start,
        .flight = {.start = mount.position,
                   .velocity =
                       vec3_scale(pose_rotate(&mount, direction), draw_range(key, DRAW_SPEED, debris->speed)),
                   .acceleration = {0, 0, -GRAVITY * debris->gravity}},
        .angle = random_between(key, DRAW_ANGLE, 0, 2 * M_PI),
        .spin = radians(draw_range(key, DRAW_SPIN, debris->spin)),
    };
}

static rock_segment_t halted(const rock_segment_t *segment, double time) {
    return (rock_segment_t){time,
                            {.start = flight_position(&segment->flight, time - segment->start)},
                            .angle = segment_angle(segment, time)};
}

// The segment that follows a hit. `spent` says that the rock has no bounces left. `rests` is set if it stops
// here.
static rock_segment_t rebound(const debris_settings_t *debris, const rock_segment_t *segment,
                              const hit_t *hit, bool spent, bool *rests) {
    const double seconds = hit->time - segment->start;
    const vec3_t velocity = flight_velocity(&segment->flight, seconds),
                 gravity = segment->flight.acceleration;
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
    return (rock_segment_t){
        .start = hit->time,
        .flight = {flight_position(&segment->flight, seconds), vec3_add_scaled(kept, hit->normal, away),
                   gravity, 0},
        .angle = segment_angle(segment, hit->time),
        .spin = segment->spin * debris->elasticity,
    };
}

static bool is_held_up(const trajectory_t *trajectory, vec3_t position, vec3_t gravity, double time) {
    hit_t hit;
    const flight_t sinking = {position, vec3_scale(vec3_unit(gravity), MIN_REBOUND), gravity, 0};
    return walls_hit(trajectory->walls, &sinking, trajectory->radius, time, time + 1e-3, &hit) &&
           vec3_length(hit.overhang) == 0;
}

// Lets the rock slide and roll to a halt, if its floor is level and reaches that far. Returns it at rest.
static rock_segment_t settle(trajectory_t *trajectory, rock_segment_t segment, const hit_t *landing) {
    const vec3_t gravity = segment.flight.acceleration,
                 run = {segment.flight.velocity.x, segment.flight.velocity.y, 0};
    const double seconds = vec3_length(run) / (SLIDING_GRIP * vec3_length(gravity));
    const rock_segment_t stopped = halted(&segment, segment.start);
    if (fabs(landing->normal.z) < LEVEL || vec3_length(run) < MIN_REBOUND)
        return stopped;
    segment.flight = (flight_t){segment.flight.start, run, vec3_scale(run, -1 / seconds), 0};
    segment.spin_change = -segment.spin / seconds;
    hit_t hit;
    double end = MIN(segment.start + seconds, landing->wall_ends);
    if (walls_hit(trajectory->walls, &segment.flight, trajectory->radius, segment.start, end, &hit))
        end = hit.time;
    if (!is_held_up(trajectory, halted(&segment, end).flight.start, gravity, segment.start))
        return stopped;
    trajectory->segments[trajectory->count++] = segment;
    return halted(&segment, end);
}

static void follow_trajectory(trajectory_t *trajectory, const instance_t *instance) {
    const scene_t *scene = trajectory->walls->scene;
    const debris_settings_t *debris = &instance->effect->settings->debris;
    const uint32_t bounces = draw_count(instance->key, DRAW_BOUNCES, debris->bounces);
    trajectory->radius = MAX(draw_range(instance->key, DRAW_RADIUS, debris->radius), MIN_RADIUS);
    trajectory->until = scene->settings.loop ? instance->end : MIN(instance->end, scene->duration);
    trajectory->count = 0;
    rock_segment_t segment = launch(instance);
    for (uint32_t hits = 0;; hits++) {
        trajectory->segments[trajectory->count++] = segment;
        hit_t hit;
        if (!walls_hit(trajectory->walls, &segment.flight, trajectory->radius, segment.start,
                       trajectory->until, &hit))
            return;
        bool rests;
        segment = rebound(debris, &segment, &hit, hits >= bounces, &rests);
        if (!rests && trajectory->count < MAX_SEGMENTS)
            continue;
        const vec3_t gravity = segment.flight.acceleration;
        segment = rests ? settle(trajectory, segment, &hit) : halted(&segment, segment.start);
        trajectory->segments[trajectory->count++] = segment;
        if (hit.wall_ends >= trajectory->until || trajectory->count >= MAX_SEGMENTS)
            return;
        // What it lies on goes away first.
        segment.start = hit.wall_ends;
        segment.flight.acceleration = gravity;
    }
}

static const rock_t *keep_rock(arena_t *arena, const instance_t *instance, const trajectory_t *trajectory) {
    const uint64_t axis_key = random_mix(instance->key, DRAW_AXIS);
    rock_segment_t *segments = ARENA_NEW(arena, rock_segment_t, trajectory->count);
    memcpy(segments, trajectory->segments, trajectory->count * sizeof *segments);
    rock_t *rock = ARENA_NEW(arena, rock_t, 1);
    *rock = (rock_t){
        .radius = draw_range(instance->key, DRAW_RADIUS, instance->effect->settings->debris.radius),
        .axis = flight_direction(random_between(axis_key, DRAW_HEADING, 0, 360),
                                 degrees(asin(random_between(axis_key, DRAW_ELEVATION, -1, 1)))),
        .segments = {segments, trajectory->count},
    };
    return rock;
}

static bool is_debris(const instance_t *instance) {
    return instance->effect->settings->type == EFFECT_DEBRIS;
}

// Such a rock cannot be thrown until its carrier's trajectory is stored, so the counting pass skips it.
static bool rides_a_rock(const instance_t *instance) {
    return instance->carrier && (is_debris(instance->carrier) || rides_a_rock(instance->carrier));
}

// Without an arena this only counts, so that too much is refused before anything is stored.
static status_t throw_rocks(arena_t *arena, wall_set_t walls, instance_t *instances, diag_t *diag) {
    trajectory_t trajectory = {.walls = &walls};
    size_t segments = 0;
    for (instance_t *instance = instances; instance < instances + walls.scene->instances.count; instance++) {
        if (!is_debris(instance) || (!arena && rides_a_rock(instance)))
            continue;
        follow_trajectory(&trajectory, instance);
        segments += trajectory.count;
        const place_t place = instance->effect->settings->origin.place;
        if (segments > MAX_SEGMENTS_IN_ALL)
            return diag_error(diag, place, "the debris bounces too often; the limit is %d bounces in all",
                              MAX_SEGMENTS_IN_ALL);
        if (walls.tests > WALL_MAX_TESTS)
            return diag_error(
                diag, place,
                "too many rocks bounce among %zu solids; the limit is %d tests of an arc against a face",
                walls.walls.count, WALL_MAX_TESTS);
        if (arena)
            instance->rock = keep_rock(arena, instance, &trajectory);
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
