#include "particles/scene/capacity.h"

#include "particles/scene/instance.h"

#include <stdlib.h>

// Of colliding particles that may be alive at once, times the solids that they may hit.
#define MAX_COLLISION_PAIRS 2e7

static const struct {
    const char *things;
    uint32_t max;
} limits[EFFECT_KINDS] = {[EFFECT_DEBRIS] = {"rocks", 50000},
                          [EFFECT_SOLID] = {"solids", 10000},
                          [EFFECT_LIGHT] = {"lights", 10000}};

status_t capacity_add(const scene_settings_t *settings, const effect_settings_t *effect, double carriers,
                      capacity_tally_t *tally, diag_t *diag) {
    const bool on_paths = effect->type == EFFECT_MOORING && effect->path.name;
    const double copies =
        carriers * effect->count * (on_paths ? settings->paths.items[effect->path.index].count : 1);
    tally->instances += copies;
    tally->of_kind[effect->type] += copies;
    if (tally->instances > SCENE_MAX_INSTANCES)
        return diag_error(
            diag, effect->origin.place,
            "the counts of effects, moorings and paths multiply to %.0f copies; the limit is %d",
            tally->instances, SCENE_MAX_INSTANCES);
    if (limits[effect->type].max && tally->of_kind[effect->type] > limits[effect->type].max)
        return diag_error(diag, effect->origin.place, "the counts come to %.0f %s; the limit is %u",
                          tally->of_kind[effect->type], limits[effect->type].things,
                          limits[effect->type].max);
    for (size_t i = 0; i < effect->effects.count; i++)
        TRY(capacity_add(settings, &effect->effects.items[i], copies, tally, diag));
    return STATUS_OK;
}

status_t capacity_count(const scene_settings_t *settings, capacity_tally_t *tally, diag_t *diag) {
    for (size_t i = 0; i < settings->effects.count; i++)
        TRY(capacity_add(settings, &settings->effects.items[i], 1, tally, diag));
    return STATUS_OK;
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

// In a loop, something that lasts `seconds` overlaps itself. This is the most copies that show at once.
static double rounds_in(const scene_t *scene, double seconds) {
    return scene->settings.loop ? ceil(seconds / scene->duration) : 1;
}

static double most_alive(const scene_t *scene, const instance_t *instance) {
    const effect_settings_t *effect = instance->effect->settings;
    const double life = instance->end - instance->start;
    if (effect->type == EFFECT_RIBBON)
        return ribbon_points(effect) * rounds_in(scene, life + effect->ribbon.length);
    if (effect->type != EFFECT_EMITTER)
        return effect->type == EFFECT_GLOW ? rounds_in(scene, life) : 0;
    const double longest =
        scene->settings.loop ? instance->effect->longest : MIN(instance->effect->longest, scene->duration);
    const double births = (double)instance->births;
    const double peak = instance->effect->pace ? instance->effect->pace->peak : 1;
    const double in_a_life = births > 0 ? MIN(ceil(peak * longest / instance->interval), births) : 0;
    return instance->burst * rounds_in(scene, longest) +
           MIN(births * rounds_in(scene, longest), in_a_life * rounds_in(scene, life + longest));
}

static bool is_any(const scene_t *scene, const instance_t *instance) {
    (void)scene, (void)instance;
    return true;
}

static bool has_patches(const scene_t *scene, const instance_t *instance) {
    (void)scene;
    return instance->effect->has_patches;
}

static bool collides(const scene_t *scene, const instance_t *instance) {
    const effect_settings_t *effect = instance->effect->settings;
    for (size_t i = 0; i < effect->emitter.particles.count; i++)
        if (scene->settings.particles.items[effect->emitter.particles.items[i].index].collide != COLLIDE_NONE)
            return true;
    return false;
}

typedef bool (*instance_test_t)(const scene_t *scene, const instance_t *instance);

// The most sprites that some instances have at once.
typedef struct {
    double alive;
    place_t busiest;
} throng_t;

static throng_t peak_of(arena_t *arena, const scene_t *scene, instance_test_t counts) {
    arena_t *scratch = arena_child(arena);
    ARRAY_OF(event_t) events = {0};
    throng_t peak = {0, scene->settings.origin.place};
    double alive = 0, most = 0;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const instance_t *instance = &scene->instances.items[i];
        const double own = counts(scene, instance) ? most_alive(scene, instance) : 0;
        if (own == 0)
            continue;
        if (own > most) {
            most = own;
            peak.busiest = instance->effect->settings->origin.place;
        }
        double from = instance->start, until = instance_gone(instance);
        if (scene->settings.loop) {
            const double span = MIN(until - from, scene->duration);
            from = span < scene->duration ? fmod(from, scene->duration) : 0;
            until = from + span;
            // What runs past the loop's end is there at its start.
            if (until > scene->duration) {
                until -= scene->duration;
                alive += own;
            }
        }
        ARRAY_PUSH(scratch, &events, (event_t){from, own});
        ARRAY_PUSH(scratch, &events, (event_t){until, -own});
    }
    peak.alive = alive;
    if (events.count > 0)
        qsort(events.items, events.count, sizeof *events.items, by_time);
    for (size_t i = 0; i < events.count; i++) {
        alive += events.items[i].change;
        peak.alive = MAX(peak.alive, alive);
    }
    arena_reset(scratch);
    return peak;
}

static status_t bound_rounds(const scene_t *scene, diag_t *diag) {
    double copies = 0;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const instance_t *instance = &scene->instances.items[i];
        const double seconds = instance_gone(instance) - instance->start;
        copies += rounds_in(scene, seconds);
        if (copies > 2 * SCENE_MAX_INSTANCES)
            return diag_error(diag, instance->effect->settings->origin.place,
                              "this lasts %g seconds in a loop of %g, so that %.0f copies of effects "
                              "overlap; the limit is %d",
                              seconds, scene->duration, copies, 2 * SCENE_MAX_INSTANCES);
    }
    return STATUS_OK;
}

static status_t bound_collisions(arena_t *arena, const scene_t *scene, diag_t *diag) {
    const throng_t peak = peak_of(arena, scene, collides);
    double walls = 0;
    for (size_t i = 0; i < scene->instances.count; i++)
        walls += instance_is_wall(&scene->instances.items[i]);
    if (peak.alive > 0 && walls == 0)
        diag_warn(diag, peak.busiest,
                  "these particles collide, but there is no solid to hit; an unseen ground is "
                  "{\"type\": \"solid\", \"shape\": \"ground\", \"color\": \"transparent\"}");
    if (peak.alive * walls > MAX_COLLISION_PAIRS)
        return diag_error(diag, peak.busiest,
                          "%.0f live particles may collide with %.0f solids; the limit is %.0f pairs",
                          peak.alive, walls, MAX_COLLISION_PAIRS);
    return STATUS_OK;
}

status_t capacity_bound(arena_t *arena, scene_t *scene, diag_t *diag) {
    TRY(bound_rounds(scene, diag));
    TRY(bound_collisions(arena, scene, diag));
    const throng_t particles = peak_of(arena, scene, is_any), patches = peak_of(arena, scene, has_patches);
    scene->max_particles = particles.alive;
    scene->max_patches = patches.alive;
    if (scene->max_patches > SCENE_MAX_PATCHES)
        return diag_error(diag, patches.busiest,
                          "rates, bursts, counts and lives allow %.0f segments of ribbons and sprites that "
                          "do not face the camera; the limit is %d",
                          scene->max_patches, SCENE_MAX_PATCHES);
    if (scene->max_particles > SCENE_MAX_PARTICLES)
        return diag_error(diag, particles.busiest,
                          "rates, bursts, counts and lives allow %.0f live particles; the limit is %d",
                          scene->max_particles, SCENE_MAX_PARTICLES);
    return STATUS_OK;
}
