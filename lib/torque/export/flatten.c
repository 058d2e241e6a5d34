#include "torque/export/flatten.h"

#include "particles/scene/instance.h"
#include "particles/scene/timetable.h"
#include "torque/bake/flipbook.h"
#include "torque/export/limitation.h"

// Each takes up to 8 MB of a pool's texture.
enum { MAX_FLIPBOOKS = 24 };

typedef struct {
    exporter_t *exporter;
    cell_list_t cells;
    uint32_t flipbooks;
    const firelight_t *firelights; // by material, once one is lit
} flattener_t;

static look_t flatten_look(flattener_t *flattener, const look_t *look, double life) {
    if (!look->material)
        return *look;
    exporter_t *exporter = flattener->exporter;
    const origin_t *origin = &exporter->scene->materials.items[look->material - 1].origin;
    const material_settings_t *settings = &look->settings->material;
    const bool needed =
        material_has_ramp(settings) || material_erodes(settings) || settings->churn > 0 || settings->lit;
    const bool full = flattener->flipbooks == MAX_FLIPBOOKS;
    limitation_note(exporter, settings->blend_cells && !needed, origin, "blend_cells",
                    "Torque3D cuts from one cell to the next");
    limitation_note(
        exporter, needed && full, origin, NULL,
        "ramp, erosion, churn and lit become flipbooks, but only for the first 24 that have them");
    if (!needed || full)
        return (look_t){look->settings, look->texture, look->first_cell, look->cell_count, 0};
    limitation_note(exporter, settings->churn > FLIPBOOK_MAX_CHURN, origin, "churn",
                    "a flipbook for Torque3D holds one roll, so the texture churns more slowly");
    limitation_note(
        exporter, settings->lit, origin, "lit",
        "its usual light is painted into the texture, as Torque3D's particles take no lights and no shadows");
    flattener->flipbooks++;
    if (settings->lit && !flattener->firelights)
        flattener->firelights = firelight_measure(exporter->arena, exporter->scene);
    return flipbook_bake(exporter->arena, exporter->scene, look, life,
                         settings->lit ? &flattener->firelights[look->material - 1] : NULL,
                         &flattener->cells);
}

static const effect_t *flatten_effects(flattener_t *flattener, const effect_t *effects, size_t count) {
    effect_t *copies = ARENA_NEW(flattener->exporter->arena, effect_t, count);
    for (size_t i = 0; i < count; i++) {
        const effect_settings_t *settings = effects[i].settings;
        copies[i] = effects[i];
        if (settings->type == EFFECT_GLOW)
            copies[i].look =
                flatten_look(flattener, &effects[i].look,
                             settings->has_life ? settings->life.high : flattener->exporter->scene->duration);
        if (settings->type == EFFECT_RIBBON)
            copies[i].look = flatten_look(flattener, &effects[i].look, settings->ribbon.length);
        copies[i].carried.items =
            flatten_effects(flattener, effects[i].carried.items, effects[i].carried.count);
    }
    return copies;
}

static instance_list_t moved_list(arena_t *arena, instance_list_t list, const instance_t *from,
                                  const instance_t *to) {
    instance_list_t moved = {0};
    for (size_t i = 0; i < list.count; i++)
        ARRAY_PUSH(arena, &moved, to + (list.items[i] - from));
    return moved;
}

// Points everything in the copy of a scene at its own effects.
static void move_instances(arena_t *arena, scene_t *scene, const scene_t *original) {
    const instance_t *from = original->instances.items;
    instance_t *to = ARENA_NEW(arena, instance_t, original->instances.count);
    for (size_t i = 0; i < original->instances.count; i++) {
        const instance_t *carrier = from[i].carrier;
        to[i] = from[i];
        to[i].carrier = carrier ? to + (carrier - from) : NULL;
        to[i].effect =
            carrier ? to[i].carrier->effect->carried.items + (from[i].effect - carrier->effect->carried.items)
            : instance_is_on_particle(original, &from[i])
                ? scene->hosts + (from[i].effect - original->hosts)
                : scene->effects.items + (from[i].effect - original->effects.items);
    }
    scene->instances.items = to;
    scene->props = moved_list(arena, original->props, from, to);
    scene->pools.items = ARENA_NEW(arena, pool_t, original->pools.count);
    for (size_t i = 0; i < original->pools.count; i++) {
        scene->pools.items[i] = original->pools.items[i];
        scene->pools.items[i].members = moved_list(arena, original->pools.items[i].members, from, to);
    }
    timetables_build(arena, scene);
}

const scene_t *flatten_scene(exporter_t *exporter) {
    arena_t *arena = exporter->arena;
    const scene_t *original = exporter->scene;
    const film_settings_t *film = &original->settings.film;
    limitation_note(exporter, film->has_exposure || film->bloom > 0, &original->settings.origin,
                    film->has_exposure ? "exposure" : "bloom",
                    "in Torque3D exposure and bloom belong to the level, so the script does not set them");
    if (original->materials.count == 0)
        return original;
    flattener_t flattener = {.exporter = exporter};
    for (size_t i = 0; i < original->cells.count; i++)
        ARRAY_PUSH(arena, &flattener.cells, original->cells.items[i]);
    scene_t *scene = ARENA_NEW(arena, scene_t, 1);
    *scene = *original;
    look_t *looks = ARENA_NEW(arena, look_t, original->settings.particles.count);
    for (size_t i = 0; i < original->settings.particles.count; i++) {
        const range_t life = original->settings.particles.items[i].life;
        looks[i] = flatten_look(&flattener, &original->looks[i], (life.low + life.high) / 2);
    }
    scene->looks = looks;
    scene->effects.items = flatten_effects(&flattener, original->effects.items, original->effects.count);
    if (scene->instances.count > scene->listed_instances)
        scene->hosts = flatten_effects(&flattener, original->hosts, original->settings.particles.count);
    move_instances(arena, scene, original);
    scene->cells.items = flattener.cells.items;
    scene->cells.count = flattener.cells.count;
    return scene;
}
