#include "torque/export/reduce.h"

#include "particles/scene/instance.h"
#include "particles/scene/timetable.h"
#include "particles/sim/carrier.h"
#include "particles/sim/emitter.h"
#include "particles/sim/motion.h"
#include "torque/export/limitation.h"

enum { MAX_CARRYING_BIRTHS = 256, MAX_CARRIED_COPIES = 1024 };

static void note_tint(exporter_t *exporter, const look_settings_t *look, const origin_t *origin) {
    limitation_note(exporter, look->tint.count > 1, origin, "tint",
                    "Torque3D has no random colours, so all get the mean");
}

static void reduce_particle(exporter_t *exporter, particle_settings_t *kind, bool carries) {
    const origin_t *origin = &kind->origin;
    limitation_note(exporter, kind->collide != COLLIDE_NONE, origin, "collide",
                    "particles do not collide in Torque3D");
    limitation_note(
        exporter, kind->effects.count > 0 && !carries, origin, "effects",
        "in Torque3D a particle with effects needs an emitter to itself, and there are over 256 births "
        "or 1024 copies of effects, so these are left out");
    note_tint(exporter, &kind->look, origin);
    kind->effects.count = carries ? kind->effects.count : 0;
    kind->collide = COLLIDE_NONE;
}

// Effects follow the courses that particles take in the preview, so each such birth has to be replayed.
static bool can_carry(const scene_t *scene) {
    uint64_t births = 0;
    for (size_t i = 0; i < scene->instances.count; i++)
        if (carriers_come_from(scene, scene->instances.items[i].effect->settings))
            births += emitter_birth_count(&scene->instances.items[i]);
    return births <= MAX_CARRYING_BIRTHS &&
           scene->instances.count - scene->listed_instances <= MAX_CARRIED_COPIES;
}

// The instances that particles carry come last.
static size_t count_listed(const scene_t *scene, instance_list_t list) {
    while (list.count > 0 && instance_is_on_particle(scene, list.items[list.count - 1]))
        list.count--;
    return list.count;
}

static void drop_carried(arena_t *arena, scene_t *scene, const scene_t *whole) {
    scene->instances.count = whole->listed_instances;
    scene->props.count = count_listed(whole, whole->props);
    scene->pools.items = ARENA_NEW(arena, pool_t, whole->pools.count);
    for (size_t i = 0; i < whole->pools.count; i++) {
        scene->pools.items[i] = whole->pools.items[i];
        scene->pools.items[i].members.count = count_listed(whole, whole->pools.items[i].members);
    }
    timetables_build(arena, scene);
}

const scene_t *reduce_scene(exporter_t *exporter) {
    arena_t *arena = exporter->arena;
    const scene_t *whole = exporter->scene;
    const size_t count = whole->settings.particles.count;
    const bool carries = can_carry(whole);
    scene_t *scene = ARENA_NEW(arena, scene_t, 1);
    *scene = *whole;
    if (!carries)
        drop_carried(arena, scene, whole);
    particle_settings_t *kinds = ARENA_NEW(arena, particle_settings_t, count);
    bool *used = ARENA_NEW(arena, bool, count);
    for (size_t i = 0; i < scene->instances.count; i++) {
        const effect_settings_t *effect = scene->instances.items[i].effect->settings;
        note_tint(exporter, &effect->glow, &effect->origin);
        limitation_note(exporter, effect->emitter.colors, &effect->origin, "colors",
                        "particles do not take an image's colours in Torque3D");
        for (size_t j = 0; j < effect->emitter.particles.count; j++)
            used[effect->emitter.particles.items[j].index] = true;
    }
    for (size_t i = 0; i < count; i++) {
        kinds[i] = whole->settings.particles.items[i];
        if (used[i])
            reduce_particle(exporter, &kinds[i], carries);
    }
    scene->settings.particles.items = kinds;
    scene->movers = movers_create(arena, scene);
    return scene;
}
