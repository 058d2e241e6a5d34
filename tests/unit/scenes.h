// Small particle scenes for tests. Include it after support.h.
#pragma once

#include "effect/emitter.h"
#include "effect/instance.h"
#include "effect/stage.h"

#define PARTICLES "{'target': 'particles', "

// Ten pixels a metre, looking along +Y from 100 m away at the origin, which is the middle of the frame.
#define FLAT_VIEW                                                                                            \
    "'size': [200, 100], 'cameras': {'flat': {'projection': 'orthographic', 'position': [0, -100, 0]}}, "

#define SCENE(fixture, ...) scene_from(fixture, fixture_preset(fixture, PARTICLES __VA_ARGS__))

static inline const scene_t *scene_from(fixture_t *fixture, preset_t *preset) {
    const scene_t *scene = NULL;
    assert_ok(fixture, scene_build(preset, &scene, &fixture->diag));
    return scene;
}

#define assert_vector(value, expected_x, expected_y, expected_z, tolerance)                                  \
    assert_near(vec3_distance(value, (vec3_t){expected_x, expected_y, expected_z}), 0, tolerance)

typedef ARRAY_OF(particle_t) particle_list_t;

// Every particle and glow, in the order of the effects and then of birth.
static inline particle_list_t particles_at(fixture_t *fixture, const scene_t *scene, double time) {
    particle_list_t list = {0};
    for (size_t i = 0; i < scene->instances.count; i++) {
        const instance_t *instance = &scene->instances.items[i];
        const rounds_t rounds = instance_rounds(scene, instance, time);
        for (uint32_t round = 0; round < rounds.count; round++) {
            const double own_time = rounds.latest - round * scene->duration;
            const births_t alive = emitter_alive(instance, own_time);
            ARRAY_RESERVE(fixture->arena, &list, list.count + alive.count);
            for (uint64_t birth = alive.first; birth < alive.first + alive.count; birth++)
                list.count += emitter_particles(scene, instance, own_time, (births_t){birth, 1},
                                                &list.items[list.count]);
        }
    }
    return list;
}

static inline const staged_t *staged_at(fixture_t *fixture, const scene_t *scene, double time) {
    const camera_t camera = camera_create(fixture->arena, scene, 0);
    return stage_frame(stage_create(fixture->arena, scene, 1), &camera, time, ORDER_ALL_POOLS);
}

static inline const sprite_t *sprite_of(const staged_t *staged, size_t layer, uint32_t place) {
    assert_true(layer < staged->layers.count && place < staged->layers.items[layer].count);
    return &staged->layers.items[layer].sprites[staged->layers.items[layer].order[place]];
}
