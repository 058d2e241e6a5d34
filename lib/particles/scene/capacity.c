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
    bool has_patches;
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
        return ribbon_points(&effect->ribbon) * rounds_in(scene, life + effect->ribbon.length);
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

static bool collides(const scene_t *scene, const effect_settings_t *effect) {
    for (size_t i = 0; i < effect->emitter.particles.count; i++)
        if (scene->settings.particles.items[effect->emitter.particles.items[i].index].collide != COLLIDE_NONE)
            return true;
    return false;
}

// Sorts the events.
static double peak_of(event_t *events, size_t count) {
    qsort(events, count, sizeof *events, by_time);
    double alive = 0, peak = 0;
    for (size_t i = 0; i < count; i++) {
        alive += events[i].change;
        peak = MAX(peak, alive);
    }
    return peak;
}

// `events` holds a pair for each instance.
static status_t bound_collisions(arena_t *arena, const scene_t *scene, const event_t *events, diag_t *diag) {
    ARRAY_OF(event_t) own = {0};
    place_t place = scene->settings.origin.place;
    double walls = 0;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const instance_t *instance = &scene->instances.items[i];
        walls += instance_is_wall(instance);
        if (!collides(scene, instance->effect->settings))
            continue;
        place = instance->effect->settings->origin.place;
        ARRAY_PUSH(arena, &own, events[2 * i]);
        ARRAY_PUSH(arena, &own, events[2 * i + 1]);
    }
    if (own.count == 0)
        return STATUS_OK;
    if (walls == 0)
        diag_warn(diag, place,
                  "these particles collide, but there is no solid to hit; an unseen ground is "
                  "{\"type\": \"solid\", \"shape\": \"ground\", \"color\": \"transparent\"}");
    const double alive = peak_of(own.items, own.count);
    if (alive * walls > MAX_COLLISION_PAIRS)
        return diag_error(diag, place,
                          "%.0f live particles may collide with %.0f solids; the limit is %.0f pairs", alive,
                          walls, MAX_COLLISION_PAIRS);
    return STATUS_OK;
}

status_t capacity_bound(arena_t *arena, scene_t *scene, diag_t *diag) {
    event_t *events = ARENA_NEW(arena, event_t, 2 * scene->instances.count);
    place_t busiest = scene->settings.origin.place;
    double most = 0, copies = 0;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const instance_t *instance = &scene->instances.items[i];
        const double alive = most_alive(scene, instance), gone = instance_gone(instance);
        events[2 * i] =
            (event_t){scene->settings.loop ? 0 : instance->start, alive, instance->effect->has_patches};
        events[2 * i + 1] = (event_t){scene->settings.loop ? 1 : gone, -alive, instance->effect->has_patches};
        if (alive > most) {
            most = alive;
            busiest = instance->effect->settings->origin.place;
        }
        copies += rounds_in(scene, gone - instance->start);
        if (copies > 2 * SCENE_MAX_INSTANCES)
            return diag_error(diag, instance->effect->settings->origin.place,
                              "this lasts %g seconds in a loop of %g, so that %.0f copies of effects "
                              "overlap; the limit is %d",
                              gone - instance->start, scene->duration, copies, 2 * SCENE_MAX_INSTANCES);
    }
    TRY(bound_collisions(arena, scene, events, diag));
    scene->max_particles = peak_of(events, 2 * scene->instances.count);
    for (size_t i = 0; i < 2 * scene->instances.count; i++)
        events[i].change = events[i].has_patches ? events[i].change : 0;
    scene->max_patches = peak_of(events, 2 * scene->instances.count);
    if (scene->max_patches > SCENE_MAX_PATCHES)
        return diag_error(diag, busiest,
                          "rates, bursts, counts and lives allow %.0f segments of ribbons and sprites that "
                          "do not face the camera; the limit is %d",
                          scene->max_patches, SCENE_MAX_PATCHES);
    if (scene->max_particles > SCENE_MAX_PARTICLES)
        return diag_error(diag, busiest,
                          "rates, bursts, counts and lives allow %.0f live particles; the limit is %d",
                          scene->max_particles, SCENE_MAX_PARTICLES);
    return STATUS_OK;
}
