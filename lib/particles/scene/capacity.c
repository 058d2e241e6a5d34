#include "particles/scene/capacity.h"

#include "particles/scene/instance.h"

#include <stdlib.h>

typedef struct {
    double instances, of_kind[EFFECT_KINDS];
} tally_t;

static const struct {
    const char *things;
    uint32_t max;
} limits[EFFECT_KINDS] = {[EFFECT_DEBRIS] = {"rocks", 50000},
                          [EFFECT_SOLID] = {"solids", 10000},
                          [EFFECT_LIGHT] = {"lights", 10000}};

static status_t count_copies(const scene_settings_t *settings, effect_list_t effects, double carriers,
                             tally_t *tally, diag_t *diag) {
    for (size_t i = 0; i < effects.count; i++) {
        const effect_settings_t *effect = &effects.items[i];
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
        TRY(count_copies(settings, effect->effects, copies, tally, diag));
    }
    return STATUS_OK;
}

status_t capacity_count(const scene_settings_t *settings, size_t *copies, diag_t *diag) {
    tally_t tally = {0};
    TRY(count_copies(settings, settings->effects, 1, &tally, diag));
    *copies = (size_t)tally.instances;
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
    const double in_a_life = births > 0 ? MIN(ceil(longest / instance->interval), births) : 0;
    return effect->emitter.burst * rounds_in(scene, longest) +
           MIN(births * rounds_in(scene, longest), in_a_life * rounds_in(scene, life + longest));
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
    qsort(events, 2 * scene->instances.count, sizeof *events, by_time);
    double alive = 0, patches = 0;
    for (size_t i = 0; i < 2 * scene->instances.count; i++) {
        alive += events[i].change;
        scene->max_particles = MAX(scene->max_particles, alive);
        patches += events[i].has_patches ? events[i].change : 0;
        scene->max_patches = MAX(scene->max_patches, patches);
    }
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
