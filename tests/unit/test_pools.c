#include "support/support.h"

#include "particles/view/frames.h"
#include "support/scenes.h"

#include <stdlib.h>

#define DOT "'particles': {'p': {'texture': 'glow', 'life': 9}}, "
#define ONE(keys) "{'type': 'emitter', 'particles': ['p'], 'burst': 1, 'speed': 0, " keys "}"

static void one_stable_sort_runs_across_a_pools_emitters(void **state) {
    const scene_t *scene = SCENE(
        *state, FLAT_VIEW DOT
        "'effects': ["
        "{'type': 'emitter', 'particles': ['p'], 'burst': 3000, 'spread': [0, 360], 'speed': [0, 4]}, "
        "{'type': 'emitter', 'particles': ['p'], 'rate': 3000, 'shape': 'vector', 'direction': [1, 0, 0]}]}");
    const draw_list_t *list = draw_list_at(*state, scene, 1);
    assert_true(list->layers.count == 1 && list->layers.items[0].count == 6001);
    uint32_t ties = 0;
    for (uint32_t i = 1; i < 6001; i++) {
        const sprite_t *farther = sprite_of(list, 0, i - 1), *nearer = sprite_of(list, 0, i);
        assert_true(farther->depth > nearer->depth || (farther->depth == nearer->depth && farther < nearer));
        ties += farther->depth == nearer->depth;
    }
    assert_true(ties >= 3000);
}

static void particles_off_screen_are_culled_one_by_one(void **state) {
    const scene_t *scene =
        SCENE(*state, FLAT_VIEW DOT "'effects': [{'type': 'emitter', 'particles': ['p'], 'rate': 100, "
                                    "'shape': 'vector', 'direction': [1, 0, 0], 'speed': 10}]}");
    const draw_list_t *list = draw_list_at(*state, scene, 2);
    assert_int_equal(list->alive, 201);
    assert_int_equal(list->layers.items[0].count, 109);
}

static void check_pool_order(fixture_t *fixture, double camera_y, const char *expected) {
    const scene_t *scene =
        SCENE(fixture,
              "'cameras': {'c': {'position': [0, %f, 0], 'look_at': [0, 999, 0]}}, " DOT
              "'pools': {'low': {'bounds': [[-9, 0, -9], [9, 20, 9]], 'priority': 1}, 'high': "
              "{'bounds': [[-9, 10, -9], [9, 30, 9]], 'priority': 2}, "
              "'loose': {}}, 'effects': [{'type': 'mooring', 'position': [0, 500, 0], 'effects': "
              "[" ONE("'delay': 0") ", " ONE("'pool': 'loose'") ", " ONE("'pool': 'high'") ", " ONE(
                  "'pool': 'low'") ", " ONE("'name': 'lone', "
                                            "'bounds': [[-9, 0, -9], "
                                            "[9, 20, 9]]") "]}]}",
              camera_y);
    const draw_list_t *list = draw_list_at(fixture, scene, 0);
    buffer_t order = {.arena = fixture->arena};
    for (size_t i = 0; i < list->pools.count; i++)
        buffer_printf(&order, "%s ", list->pools.items[i]->name);
    assert_string_equal(buffer_text(&order), expected);
}

static void pools_go_by_distance_then_priority_then_preset_order(void **state) {
    check_pool_order(*state, -10, "high lone low loose shared ");
    check_pool_order(*state, 5, "high loose lone shared low ");
    check_pool_order(*state, 15, "loose lone shared low high ");
    check_pool_order(*state, 25, "lone low loose shared high ");
}

static void two_pass_factors_follow_the_clouds_mean_and_deviation(void **state) {
    const char *const puffs[] = {
        "'position': [0, 3, 0]",
        "'position': [0, 3, 0], 'radial_fade': false",
        "'position': [0, 3, 0], 'depth_fade': false",
        "'position': [50, -3, 0], 'count': 2",
        "'position': [0, -3, 0]",
        "'position': [0, 50, 0], 'depth_fade': false, 'radial_fade': false",
    };
    buffer_t effects = {.arena = ((fixture_t *)*state)->arena};
    for (size_t i = 0; i < COUNT_OF(puffs); i++)
        buffer_printf(&effects, "%s" ONE("'pool': 'c', %s"), i > 0 ? ", " : "", puffs[i]);
    const scene_t *scene = SCENE(
        *state,
        FLAT_VIEW "'particles': {'p': {'texture': 'glow', 'size': 4}}, "
                  "'pools': {'c': {'mode': 'two-pass', 'weight': 0.5, 'bounds': [[-1, -1, -2], [1, 1, 9]]}}, "
                  "'effects': [%s]}",
        buffer_text(&effects));
    const draw_list_t *list = draw_list_at(*state, scene, 0);
    const double radius = 2 * sqrt(9 + 1), depth = (radius - 3) / radius, radial = 13 / (radius * radius);
    const double factors[] = {1, depth * radial, depth, radial, radial};
    for (uint32_t i = 0; i < COUNT_OF(factors); i++) {
        assert_near(sprite_of(list, 0, i)->r, pow(0.5 * factors[i], 2), 1e-6);
        assert_near(sprite_of(list, 0, i)->a, 1, 0);
    }
}

static void the_clouds_extent_moves_smoothly_as_an_outlier_lives_and_dies(void **state) {
    const scene_t *scene =
        SCENE(*state,
              FLAT_VIEW "'pools': {'c': {'mode': 'two-pass'}}, "
                        "'particles': {'p': {'texture': 'glow', 'size': 4, 'life': 9}, 'brief': "
                        "{'like': 'p', 'life': 2, "
                        "'color': [[0, '#ffffff00'], [0.5, '#ffffffff'], [1, '#ffffff00']]}}, "
                        "'effects': [" ONE("'pool': 'c', 'radial_fade': false, 'position': [0, 3, "
                                           "0], 'count': 9") ", " ONE("'pool': 'c', 'position': [0, -3, 0], "
                                                                      "'count': 9") ", "
                                                                                    "{'type': 'emitter', "
                                                                                    "'particles': "
                                                                                    "['brief'], 'burst': "
                                                                                    "1, 'pool': 'c', "
                                                                                    "'position': [50, 20, "
                                                                                    "0], 'delay': 0.5}]}");
    const double calm = sprite_of(draw_list_at(*state, scene, 0), 0, 0)->r;
    double before = calm, most = 0;
    for (int frame = 1; frame < 90; frame++) {
        const double light = sprite_of(draw_list_at(*state, scene, frame / 30.0), 0, 0)->r;
        assert_near(light, before, 0.03);
        most = fmax(most, light - calm);
        before = light;
    }
    assert_near(most, 0.405, 0.01);
}

static void a_soft_pools_blur_is_given_or_follows_its_puffs(void **state) {
    const scene_t *scene =
        SCENE(*state, FLAT_VIEW
              "'pools': {'a': {'mode': 'soft'}, 'b': {'mode': 'soft', 'blur': 3}}, "
              "'effects': [{'type': 'glow', 'pool': 'a', 'size': 5}, {'type': 'glow', 'pool': 'b'}]}");
    const draw_list_t *list = draw_list_at(*state, scene, 0);
    assert_near(list->layers.items[0].blur, 1, 1e-6);
    assert_near(list->layers.items[1].blur, 3, 0);
}

static frame_source_t sequence_of(fixture_t *fixture, const scene_t *scene, uint32_t samples) {
    const raster_kernel_t *kernel;
    assert_ok(fixture, raster_kernel_choose(NULL, &kernel, &fixture->diag));
    const frames_desc_t desc = {.camera = camera_create(fixture->arena, scene, 0), .samples = samples};
    return frames_create(fixture->arena, frame_assets_create(fixture->arena, scene, kernel), &desc);
}

typedef struct {
    int largest_change, brightest;
    int first, last; // the middle pixel
} puff_crossing_t;

// A light puff starts 6 m in front of a dark one, and ends 6 m behind it.
static puff_crossing_t cross(fixture_t *fixture, const char *mode) {
    const scene_t *scene =
        SCENE(fixture,
              FLAT_VIEW "'background': '#303030', 'duration': 4, "
                        "'pools': {'c': {'mode': '%s', 'bounds': [[-9, -9, -9], [9, 9, 9]]}}, "
                        "'particles': {'light': {'size': 8, 'life': 9, 'color': '#c0c0c0'}, 'dark': {'like': "
                        "'light', 'color': '#202020'}}, 'effects': ["
                        "{'type': 'emitter', 'pool': 'c', 'particles': ['light'], 'burst': 1, 'shape': "
                        "'vector', 'position': [0, -3, 0], 'direction': [0, 1, 0], 'speed': 1.5}, "
                        "{'type': 'emitter', 'pool': 'c', 'particles': ['dark'], 'burst': 1, 'shape': "
                        "'vector', 'position': [0, 3, 0], 'direction': [0, -1, 0], 'speed': 1.5}]}",
              mode);
    const frame_source_t sequence = sequence_of(fixture, scene, 0);
    void *worker = sequence.open(sequence.model, fixture->arena, 1);
    const image_t images[] = {image_create(fixture->arena, sequence.shape),
                              image_create(fixture->arena, sequence.shape)};
    puff_crossing_t crossing = {0};
    for (uint32_t n = 0; n < sequence.count; n++) {
        const image_t *now = &images[n % 2], *before = &images[!(n % 2)];
        sequence.draw(worker, n, now);
        for (size_t i = 0; i < image_row_bytes(now) * now->height; i += now->format) {
            crossing.brightest = MAX(crossing.brightest, now->pixels[i]);
            if (n > 0)
                crossing.largest_change =
                    MAX(crossing.largest_change, abs(now->pixels[i] - before->pixels[i]));
        }
        *(n == 0 ? &crossing.first : &crossing.last) = *image_pixel(now, 100, 50);
    }
    return crossing;
}

static void smoke_does_not_pop_when_puffs_cross(void **state) {
    const puff_crossing_t sorted = cross(*state, "sorted"), two_pass = cross(*state, "two-pass"),
                          soft = cross(*state, "soft");
    assert_true(sorted.largest_change > 140);
    assert_in_range(two_pass.largest_change, 1, 6);
    assert_in_range(soft.largest_change, 1, 6);
    assert_in_range(soft.brightest, 0xb8, 0xc0);
    // Apart, the near puff hides the far one much as it does when sorted.
    assert_near(soft.first, sorted.first, 2);
    assert_near(soft.last, sorted.last, 2);
}

static void threads_change_no_sprite(void **state) {
    fixture_t *fixture = *state;
    const scene_t *scene = SCENE(
        fixture, FLAT_VIEW
        "'particles': {'p': {'texture': 'glow', 'life': [0, 2]}}, 'pools': {'c': {'mode': 'two-pass'}}, "
        "'effects': [{'type': 'emitter', 'pool': 'c', 'particles': ['p'], 'rate': 20000, 'speed': [0, "
        "20]}]}");
    const camera_t camera = camera_create(fixture->arena, scene, 0);
    draw_list_builder_t *builder = draw_list_builder_create(fixture->arena, scene, 3, SIZE_MAX);
    draw_list_build(builder, &camera, 2.5, ORDER_TO_DRAW);
    const draw_list_t *one = draw_list_at(fixture, scene, 1),
                      *three = draw_list_build(builder, &camera, 1, ORDER_ALL_POOLS);
    assert_int_equal(one->layers.items[0].count, three->layers.items[0].count);
    for (uint32_t i = 0; i < one->layers.items[0].count; i++)
        assert_memory_equal(sprite_of(one, 0, i), sprite_of(three, 0, i), sizeof(sprite_t));
}

static void remade_sprites_are_those_that_would_be_kept(void **state) {
    fixture_t *fixture = *state;
    const scene_t *scene = SCENE(
        fixture, FLAT_VIEW
        "'loop': true, 'duration': 1, 'pools': {'a': {'mode': 'two-pass'}, 'b': {'mode': 'soft'}}, "
        "'particles': {'p': {'life': [0, 2], 'turbulence': 1}, 'q': {'like': 'p', 'stretch': 0.1}}, "
        "'effects': ["
        "{'type': 'emitter', 'pool': 'a', 'particles': ['p', 'q'], 'rate': 3000, 'speed': [0, 20]}, "
        "{'type': 'emitter', 'pool': 'b', 'particles': ['p'], 'count': 3, 'burst': 9}, {'type': 'glow'}]}");
    const camera_t camera = camera_create(fixture->arena, scene, 0);
    draw_list_builder_t *builder = draw_list_builder_create(fixture->arena, scene, 2, 0);
    const draw_list_t *kept = draw_list_at(fixture, scene, 0.5),
                      *remade = draw_list_build(builder, &camera, 0.5, ORDER_ALL_POOLS);
    assert_int_equal(remade->layers.count, 3);
    for (size_t i = 0; i < remade->layers.count; i++) {
        const layer_t *layer = &remade->layers.items[i];
        assert_null(layer->sprites);
        assert_int_equal(layer->count, kept->layers.items[i].count);
        sprite_room_t room = {.arena = fixture->arena};
        const sprite_pick_t pick = layer_pick(layer, layer->order, layer->count, &room);
        for (uint32_t j = 0; j < layer->count; j++)
            assert_memory_equal(&pick.sprites[pick.indices[j]], sprite_of(kept, i, j), sizeof(sprite_t));
    }
}

static void sequences_have_exact_rates(void **state) {
    const scene_t *scene = SCENE(*state, "'fps': 29.97, 'duration': 2.5}");
    const frame_source_t whole = sequence_of(*state, scene, 0), sampled = sequence_of(*state, scene, 64);
    assert_true(whole.count == 75 && whole.rate.numerator == 2997 && whole.rate.denominator == 100);
    assert_true(sampled.count == 64 && sampled.rate.numerator == 128 && sampled.rate.denominator == 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(one_stable_sort_runs_across_a_pools_emitters),
        TEST(particles_off_screen_are_culled_one_by_one),
        TEST(pools_go_by_distance_then_priority_then_preset_order),
        TEST(two_pass_factors_follow_the_clouds_mean_and_deviation),
        TEST(the_clouds_extent_moves_smoothly_as_an_outlier_lives_and_dies),
        TEST(a_soft_pools_blur_is_given_or_follows_its_puffs),
        TEST(smoke_does_not_pop_when_puffs_cross),
        TEST(threads_change_no_sprite),
        TEST(remade_sprites_are_those_that_would_be_kept),
        TEST(sequences_have_exact_rates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
