#include "effect/validate.h"

#include "effect/instance.h"

#include <stdlib.h>

#define SHORTEST_VECTOR 1e-9

typedef struct {
    arena_t *arena;
    diag_t *diag;
    status_t status;
} checker_t;

static void require(checker_t *checker, bool holds, place_t place, const char *key, const char *rule) {
    if (!holds)
        checker->status = diag_error(checker->diag, place_key(checker->arena, place, key), "%s", rule);
}

static void check_bounds(checker_t *checker, bounds_t bounds, place_t place) {
    require(checker,
            bounds.low.x <= bounds.high.x && bounds.low.y <= bounds.high.y && bounds.low.z <= bounds.high.z,
            place, "bounds", "the first corner must be the low one in x, y and z");
}

static void check_camera(checker_t *checker, const camera_settings_t *camera) {
    const place_t place = camera->origin.place;
    const bool moves = camera->path.name || camera->follow.name;
    const bool together =
        !moves || (camera->path.name && camera->follow.name && camera->path.index == camera->follow.index);
    require(checker, !together || vec3_distance(camera_position(camera), camera->look_at) >= SHORTEST_VECTOR,
            place, "look_at", "the camera looks at its own position; look_at must be another point");
    require(checker, !camera->fit || !moves, place, "fit",
            "a camera that fits the effect places itself, so it cannot have path or follow");
}

static void check_emitter(checker_t *checker, const effect_settings_t *effect) {
    const emitter_settings_t *emitter = &effect->emitter;
    const place_t place = effect->origin.place;
    require(checker, vec3_length(emitter->direction) >= SHORTEST_VECTOR, place, "direction",
            "a vector of no length has no direction");
    require(checker, emitter->shape != EMITTER_PATH || effect->path.name, place, "shape",
            "the path shape needs the key \"path\"");
    require(checker, emitter->shape == EMITTER_PATH || !effect->path.name, place, "path",
            "only the path shape takes a path; to move an emitter along one, put it in a mooring");
    require(checker,
            emitter->aim == AIM_DIRECTION || emitter->shape == EMITTER_DISC || emitter->shape == EMITTER_PATH,
            place, "aim", "only the disc and path shapes can aim outward or along a tangent");
    require(checker, !effect->pool.name || !(emitter->has_bounds || emitter->has_priority), place,
            emitter->has_bounds ? "bounds" : "priority",
            "an emitter in a pool is ordered by the pool's bounds and priority, and cannot have its own");
    check_bounds(checker, emitter->bounds, place);
}

static void check_effects(checker_t *checker, effect_list_t effects) {
    for (size_t i = 0; i < effects.count; i++) {
        const effect_settings_t *effect = &effects.items[i];
        if (effect->type == EFFECT_EMITTER)
            check_emitter(checker, effect);
        if (effect->type == EFFECT_SOLID && effect->solid.shape == SOLID_CYLINDER) {
            const solid_settings_t *solid = &effect->solid;
            require(checker, solid->sides == 0 || solid->sides >= 3, effect->origin.place, "sides",
                    "a cylinder has at least 3 sides, or 0 to be round");
            require(checker, solid->radius > 0 || solid_top_radius(solid) > 0, effect->origin.place, "radius",
                    "a cylinder needs a radius or a top_radius above 0");
        }
        check_effects(checker, effect->effects);
    }
}

static void check_sizes(checker_t *checker, const scene_settings_t *settings) {
    arena_t *arena = checker->arena;
    const place_t place = settings->origin.place;
    const double frames = round(settings->duration * settings->fps);
    require(checker, frames <= SCENE_MOST_FRAMES, place, "duration",
            arena_printf(arena, "%g seconds at %g fps are %.0f frames; the limit is %d", settings->duration,
                         settings->fps, frames, SCENE_MOST_FRAMES));
    require(checker, (uint64_t)settings->size[0] * settings->size[1] <= IMAGE_MOST_PIXELS, place, "size",
            arena_printf(arena, "%ux%u is too large; the limit is %d pixels", settings->size[0],
                         settings->size[1], IMAGE_MOST_PIXELS));
    size_t routes = 0;
    for (size_t i = 0; i < settings->paths.count; i++)
        routes += settings->paths.items[i].count;
    require(
        checker, routes <= SCENE_MOST_ROUTES, place, "paths",
        arena_printf(arena, "the counts add up to %zu paths; the limit is %d", routes, SCENE_MOST_ROUTES));
}

status_t validate_settings(arena_t *arena, const scene_settings_t *settings, diag_t *diag) {
    checker_t checker = {arena, diag, STATUS_OK};
    check_sizes(&checker, settings);
    for (size_t i = 0; i < settings->cameras.count; i++)
        check_camera(&checker, &settings->cameras.items[i]);
    for (size_t i = 0; i < settings->pools.count; i++)
        check_bounds(&checker, settings->pools.items[i].bounds, settings->pools.items[i].origin.place);
    check_effects(&checker, settings->effects);
    return checker.status;
}

typedef struct {
    double time, change;
} event_t;

static int by_time(const void *first, const void *second) {
    const event_t *a = first, *b = second;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return (a->change > b->change) - (a->change < b->change);
}

// The most rounds of a loop that something which lasts `seconds` can be seen from at once.
static double rounds_in(const scene_t *scene, double seconds) {
    return scene->settings.loop ? ceil(seconds / scene->duration) : 1;
}

static double most_alive(const scene_t *scene, const instance_t *instance) {
    const effect_settings_t *effect = instance->effect->settings;
    const double life = instance->end - instance->start;
    if (effect->type != EFFECT_EMITTER)
        return effect->type == EFFECT_GLOW ? rounds_in(scene, life) : 0;
    const double longest =
        scene->settings.loop ? instance->effect->longest : MIN(instance->effect->longest, scene->duration);
    const double births = (double)instance->births;
    const double in_a_life = births > 0 ? MIN(ceil(longest / instance->interval), births) : 0;
    return effect->emitter.burst * rounds_in(scene, longest) +
           MIN(births * rounds_in(scene, longest), in_a_life * rounds_in(scene, life + longest));
}

status_t validate_load(arena_t *arena, scene_t *scene, diag_t *diag) {
    event_t *events = ARENA_NEW(arena, event_t, 2 * scene->instances.count);
    place_t busiest = scene->settings.origin.place;
    double most = 0, copies = 0;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const instance_t *instance = &scene->instances.items[i];
        const double alive = most_alive(scene, instance), gone = instance_gone(instance);
        events[2 * i] = (event_t){scene->settings.loop ? 0 : instance->start, alive};
        events[2 * i + 1] = (event_t){scene->settings.loop ? 1 : gone, -alive};
        if (alive > most) {
            most = alive;
            busiest = instance->effect->settings->origin.place;
        }
        copies += rounds_in(scene, gone - instance->start);
        if (copies > 2 * SCENE_MOST_INSTANCES)
            return diag_error(diag, instance->effect->settings->origin.place,
                              "this lasts %g seconds in a loop of %g, so that %.0f copies of effects "
                              "overlap; the limit is %d",
                              gone - instance->start, scene->duration, copies, 2 * SCENE_MOST_INSTANCES);
    }
    qsort(events, 2 * scene->instances.count, sizeof *events, by_time);
    double alive = 0;
    for (size_t i = 0; i < 2 * scene->instances.count; i++) {
        alive += events[i].change;
        scene->most_particles = MAX(scene->most_particles, alive);
    }
    if (scene->most_particles > SCENE_MOST_PARTICLES)
        return diag_error(diag, busiest,
                          "rates, bursts, counts and lives allow %.0f live particles; the limit is %d",
                          scene->most_particles, SCENE_MOST_PARTICLES);
    return STATUS_OK;
}
