// Small particle scenes for tests. Include it after support.h.
#pragma once

#include "particles/build.h"
#include "particles/scene/instance.h"
#include "particles/sim/emitter.h"
#include "particles/view/draw_list.h"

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

typedef struct {
    vec3_t position, velocity;
    double size, angle;
    color_t color;
    uint64_t key;
    uint32_t cell;
} particle_t;

typedef struct {
    arena_t *arena;
    particle_t *items;
    size_t count, capacity;
} particle_list_t;

static inline void list_batch(void *context, const particle_batch_t *batch) {
    particle_list_t *list = context;
    for (uint32_t i = 0; i < batch->count; i++)
        ARRAY_PUSH(list->arena, list,
                   (particle_t){vectors_get(&batch->position, i),
                                vectors_get(&batch->velocity, i),
                                batch->size[i],
                                batch->angle[i],
                                {batch->r[i], batch->g[i], batch->b[i], batch->a[i]},
                                batch->key[i],
                                batch->cell[i]});
}

// Every particle and glow, in the order of the effects. Those of one type are in order of birth.
static inline particle_list_t particles_at(fixture_t *fixture, const scene_t *scene, double time) {
    particle_list_t list = {.arena = fixture->arena};
    for (size_t i = 0; i < scene->instances.count; i++) {
        const instance_t *instance = &scene->instances.items[i];
        const rounds_t rounds = instance_rounds(scene, instance, time);
        for (uint32_t round = 0; round < rounds.count; round++) {
            const double own_time = rounds.latest - round * scene->duration;
            emitter_visit(scene, instance, own_time, emitter_alive(instance, own_time), list_batch, &list);
        }
    }
    return list;
}

static inline const draw_list_t *draw_list_at(fixture_t *fixture, const scene_t *scene, double time) {
    const camera_t camera = camera_create(fixture->arena, scene, 0);
    return draw_list_build(draw_list_builder_create(fixture->arena, scene, 1, SIZE_MAX), &camera, time,
                           ORDER_ALL_POOLS);
}

static inline const sprite_t *sprite_of(const draw_list_t *list, size_t layer, uint32_t place) {
    assert_true(layer < list->layers.count && place < list->layers.items[layer].count);
    return &list->layers.items[layer].sprites[list->layers.items[layer].order[place]];
}
