// Checkpoints may change how long a frame takes, and nothing else.
#include "support/support.h"

#include "particles/sim/checkpoint.h"
#include "support/scenes.h"

#define WORLD                                                                                                \
    FLAT_VIEW "'duration': 3, 'forces': {'t': {'type': 'turbulence', 'size': 2, 'speed': 3}, "               \
              "'r': {'type': 'ring', 'local': true, 'delay': 0.3}, 'v': {'type': 'vortex'}}, "
#define WALLS                                                                                                \
    "{'type': 'solid', 'shape': 'ground', 'position': [0, 0, -2]}, "                                         \
    "{'type': 'solid', 'size': [2, 2, 1], 'position': [1, 0, -2], 'life': 2}"
#define EMITTER(keys)                                                                                        \
    "{'type': 'emitter', 'particles': ['p', 'q'], 'spread': [0, 90], 'speed': [1, 5], " keys "}"

static void assert_same_sprites(const draw_list_t *list, const draw_list_t *expected) {
    assert_int_equal(list->alive, expected->alive);
    assert_int_equal(list->layers.count, expected->layers.count);
    for (size_t layer = 0; layer < list->layers.count; layer++) {
        assert_int_equal(list->layers.items[layer].count, expected->layers.items[layer].count);
        for (uint32_t i = 0; i < list->layers.items[layer].count; i++)
            assert_memory_equal(sprite_of(list, layer, i), sprite_of(expected, layer, i), sizeof(sprite_t));
    }
}

static void frames_in_any_order_are_those_drawn_alone(void **state) {
    fixture_t *fixture = *state;
    static const char *const kinds[] = {
        "'forces': ['t', 'r'], 'drag': [0, 2], 'influence': [[0, 0], [1, 1]]",
        "'collide': 'bounce', 'drag': [0, 1]",
        "'collide': 'slide'",
        "'collide': 'die'",
        "'forces': ['v'], 'collide': 'bounce', 'turbulence': 0.2",
        "'forces': ['t'], 'collide': 'die'",
        "'forces': ['r'], 'attached': true",
    };
    for (uint32_t run = 0; run < 2 * COUNT_OF(kinds); run++) {
        const scene_t *scene = SCENE(
            fixture,
            WORLD
            "'loop': %s, 'particles': {'p': {'life': [1, 4], 'gravity': 0.5, 'stretch': 0.1, %s}, 'q': {}}, "
            "'effects': [" WALLS ", " EMITTER(
                "'rate': 40, 'burst': 30") ", {'type': 'mooring', 'spin': 120, "
                                           "'effects': [" EMITTER("'rate': 30, 'position': [2, 0, 0]") "]}]}",
            run % 2 ? "true" : "false", kinds[run / 2]);
        const camera_t camera = camera_create(fixture->arena, scene, 0);
        draw_list_builder_t *builder = draw_list_builder_create(fixture->arena, scene, 1, SIZE_MAX);
        // Every third has room for only some of its rings.
        draw_list_keep_checkpoints(builder, checkpoint_memo_bytes(scene) / (run % 3 ? 1 : 5));
        for (uint32_t step = 0, frame = 0; step < 100; step++) {
            frame = (frame + (step % 25 == 24 ? random_below(run, step, 72) : 1)) % 72;
            assert_same_sprites(draw_list_build(builder, &camera, frame / 24.0, ORDER_ALL_POOLS),
                                draw_list_at(fixture, scene, frame / 24.0));
        }
    }
}

// Moving a checkpoint moves the particle, so the way from its birth was not taken again.
static void a_later_frame_starts_from_the_checkpoint(void **state) {
    fixture_t *fixture = *state;
    static const char *const kinds[] = {"'forces': ['t'], 'influence': 0", "'collide': 'bounce'"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const scene_t *scene =
            SCENE(fixture,
                  WORLD "'particles': {'p': {'life': 3, %s}}, 'effects': "
                        "[{'type': 'emitter', 'particles': ['p'], 'burst': 1}, " WALLS "]}",
                  kinds[i]);
        checkpoint_t checkpoint = {0};
        particle_list_t list = {.arena = fixture->arena};
        const checkpoint_ring_t ring = {&checkpoint, 1};
        emitter_resume(scene, scene->instances.items, 1, (births_t){0, 1}, ring, list_batch, &list);
        checkpoint.flight.start.y += 7;
        emitter_resume(scene, scene->instances.items, 1.5, (births_t){0, 1}, ring, list_batch, &list);
        assert_near(list.items[1].position.y - particles_at(fixture, scene, 1.5).items[0].position.y, 7,
                    1e-9);
    }
}

static void rings_keep_to_the_budget_and_make_way_for_new_ones(void **state) {
    fixture_t *fixture = *state;
    const scene_t *scene =
        SCENE(fixture, WORLD "'particles': {'p': {'forces': ['t']}, 'q': {}}, 'effects': [" EMITTER(
                           "'burst': 128, 'count': 3") "]}");
    const instance_t *emitters = scene->instances.items;
    checkpoint_memo_t *memo = checkpoint_memo_create(fixture->arena, scene, 300 * sizeof(checkpoint_t));
    for (uint32_t i = 0; i < 3; i++) {
        checkpoint_memo_begin_frame(memo);
        assert_int_equal(checkpoint_memo_ring(memo, &emitters[i], 0, 128).count, i < 2 ? 128 : 0);
    }
    checkpoint_memo_begin_frame(memo);
    assert_int_equal(checkpoint_memo_ring(memo, &emitters[2], 0, 128).count, 128);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(frames_in_any_order_are_those_drawn_alone),
        TEST(a_later_frame_starts_from_the_checkpoint),
        TEST(rings_keep_to_the_budget_and_make_way_for_new_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
