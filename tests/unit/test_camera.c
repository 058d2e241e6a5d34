#include "support/support.h"

#include "particles/view/load.h"
#include "support/scenes.h"

#define GLOW_AT(position) "'effects': [{'type': 'glow', 'position': " position "}]}"

static void check_sprite(const sprite_t *sprite, double x, double y, double depth, double size) {
    assert_vector(((vec3_t){sprite->x, sprite->y, sprite->depth}), x, y, depth, 1e-3);
    assert_near(sprite->width, size, 1e-3);
}

#define THROUGH(camera) "'size': [200, 100], 'cameras': {'c': {'fov': 90, " camera "}}, "

static void perspective_and_orthographic_views_place_sprites(void **state) {
    const scene_t *deep = SCENE(*state, THROUGH("'position': [0, -5, 0]") GLOW_AT("[4, 5, 2]"));
    check_sprite(sprite_of(draw_list_at(*state, deep, 0), 0, 0), 120, 40, 10, 5);
    const scene_t *flat = SCENE(*state, FLAT_VIEW GLOW_AT("[4, 5, 2]"));
    check_sprite(sprite_of(draw_list_at(*state, flat, 0), 0, 0), 140, 30, 105, 10);
}

static void looking_straight_down_has_x_to_the_right(void **state) {
    const scene_t *scene = SCENE(*state, THROUGH("'position': [0, 0, 10], 'orbit': 90") GLOW_AT("[4, 2, 0]"));
    check_sprite(sprite_of(draw_list_at(*state, scene, 0), 0, 0), 120, 40, 10, 5);
    check_sprite(sprite_of(draw_list_at(*state, scene, 1), 0, 0), 110, 70, 10, 5);
}

static void cameras_orbit_and_follow_paths(void **state) {
    const scene_t *orbiting = SCENE(
        *state, THROUGH("'position': [1, -9, 3], 'look_at': [1, 1, 0], 'orbit': 45") GLOW_AT("[0, 0, 0]"));
    assert_vector(draw_list_at(*state, orbiting, 2)->view.eye, 11, 1, 3, 1e-9);
    const scene_t *flying =
        SCENE(*state,
              THROUGH("'path': 'fly'") "'paths': {'fly': {'ballistic': {'from': [-2, 0, 0], 'speed': 2, "
                                       "'elevation': 0, 'heading': 90, 'gravity': 0, 'time': 3}}}, " GLOW_AT(
                                           "[0, 0, 0]"));
    assert_vector(draw_list_at(*state, flying, 0.5)->view.eye, -1, 0, 0, 1e-9);
    assert_vector(draw_list_at(*state, flying, 0.5)->view.forward, 1, 0, 0, 1e-9);
    assert_near(vec3_length(draw_list_at(*state, flying, 1)->view.up), 1, 1e-9);
}

static void sprites_fade_as_the_camera_flies_through_them(void **state) {
    fixture_t *fixture = *state;
    const scene_t *scene = SCENE(
        fixture, THROUGH("'path': 'fly', 'look_at': [0, 99, 0]") "'paths': {'fly': {'ballistic': {'from': "
                                                                 "[0, -4, 0], 'speed': 2, 'elevation': 0, "
                                                                 "'heading': 0, 'gravity': 0, 'time': 3}}}, "
                                                                 "'effects': [{'type': 'glow', 'size': 3, "
                                                                 "'blend': 'premultiplied'}]}");
    double before = 1;
    for (int frame = 0; frame < 90; frame++) {
        const draw_list_t *list = draw_list_at(fixture, scene, frame / 30.0);
        const sprite_t sprite = list->layers.count ? *sprite_of(list, 0, 0) : (sprite_t){0};
        assert_true(sprite.a <= before && sprite.a > before - 0.05 && sprite.r == sprite.a);
        before = sprite.a;
    }
    assert_near(before, 0, 0);
}

static void stretching_follows_the_velocity_on_screen(void **state) {
    const scene_t *scene =
        SCENE(*state, FLAT_VIEW "'particles': {'p': {'texture': 'glow', 'stretch': 0.5, 'aspect': 0.5}}, "
                                "'effects': [{'type': 'emitter', 'shape': 'vector', 'burst': 1, 'particles': "
                                "['p'], 'direction': [-3, 12, 4], 'speed': 13}]}");
    const sprite_t *sprite = sprite_of(draw_list_at(*state, scene, 0), 0, 0);
    assert_vector(((vec3_t){sprite->width, sprite->height, sprite->angle}), 35, 5, degrees(atan2(4, -3)),
                  1e-4);
}

static void align_angle_turns_the_texture_but_not_the_streak(void **state) {
    const scene_t *scene =
        SCENE(*state, FLAT_VIEW "'particles': {'p': {'stretch': 0.5, 'aspect': 2, 'align_angle': -90}}, "
                                "'effects': [{'type': 'emitter', 'shape': 'vector', 'burst': 1, 'particles': "
                                "['p'], 'speed': 6}]}");
    const sprite_t *sprite = sprite_of(draw_list_at(*state, scene, 0), 0, 0);
    assert_vector(((vec3_t){sprite->width, sprite->height, sprite->angle}), 10, 20 + 30, 0, 1e-4);
}

static void a_sprite_can_take_the_shape_of_its_cell(void **state) {
    const scene_t *scene = SCENE(*state, FLAT_VIEW "'effects': [{'type': 'glow', 'aspect': 'texture', "
                                                   "'atlas': [6, 1], 'region': [0, 0, 1, 0.5]}]}");
    const sprite_t *sprite = sprite_of(draw_list_at(*state, scene, 0), 0, 0);
    assert_near(sprite->width, 10, 1e-4);
    assert_near(sprite->height, 30, 1e-4);
}

static void a_fitting_camera_holds_every_frame_and_wastes_little(void **state) {
    fixture_t *fixture = *state;
    const char *const cameras[] = {
        "", "'cameras': {'c': {'fit': true, 'position': [3, 1, 4], 'fov': 100}}, ",
        "'cameras': {'c': {'fit': true, 'orbit': 400}}, ",
        "'cameras': {'c': {'fit': true, 'projection': 'orthographic', 'position': [0, 0, 1]}}, "};
    for (size_t i = 0; i < COUNT_OF(cameras); i++) {
        const scene_t *scene = SCENE(
            fixture,
            "%s'particles': {'p': {'texture': 'glow', 'gravity': 1, 'life': [1, 2]}}, 'effects': ["
            "{'type': 'emitter', 'particles': ['p'], 'position': [500, 0, 0], 'speed': [5, 15], 'rate': 40}, "
            "{'type': 'glow', 'position': [530, 0, 0], 'size': 4, 'delay': 1, 'life': 0.05}]}",
            cameras[i]);
        const camera_t camera = camera_create(fixture->arena, scene, 0);
        draw_list_builder_t *builder = draw_list_builder_create(fixture->arena, scene, 1, SIZE_MAX);
        double most = 0;
        for (uint32_t frame = 0; frame < scene->frame_count; frame++) {
            const draw_list_t *list = draw_list_build(builder, &camera, frame / 30.0, ORDER_NONE);
            for (uint32_t j = 0; j < list->alive; j++) {
                const sprite_t *sprite = sprite_of(list, 0, j);
                most = fmax(most, fmax((fabs(sprite->x - 320.0) + sprite->width / 2) / 320,
                                       (fabs(sprite->y - 180.0) + sprite->width / 2) / 180));
                assert_near(sprite->a, 1, 1e-6);
            }
        }
        assert_true(most > 0.9 && most <= 0.94);
    }
}

static void a_cropping_camera_lets_a_stray_spark_go(void **state) {
    const char *const crops[] = {"0", "0.02"};
    double widths[COUNT_OF(crops)];
    for (size_t i = 0; i < COUNT_OF(crops); i++) {
        const scene_t *scene =
            SCENE(*state,
                  "'cameras': {'c': {'fit': true, 'crop': %s}}, 'effects': ["
                  "{'type': 'glow', 'size': 4, 'blend': 'add'},"
                  "{'type': 'glow', 'size': 0.1, 'blend': 'add', 'position': [200, 0, 0]}]}",
                  crops[i]);
        const draw_list_t *list = draw_list_at(*state, scene, 0);
        assert_int_equal(list->layers.items[0].count, i == 0 ? 2 : 1);
        widths[i] = list->layers.items[0].sprites[0].width;
    }
    assert_near(widths[0], 11.9, 0.1);
    assert_near(widths[1], 289.7, 0.1);
}

static void a_cropping_camera_keeps_a_solid_whole(void **state) {
    const scene_t *scene = SCENE(*state, "'cameras': {'c': {'fit': true, 'crop': 0.02}}, 'effects': ["
                                         "{'type': 'glow'}, {'type': 'solid', 'size': [2, 2, 30]}]}");
    const camera_view_t *view = &draw_list_at(*state, scene, 0)->view;
    const vec3_t top = view_point(view, (vec3_t){0, 0, 30});
    assert_true(top.z > 0 && top.y * view->scale / top.z < view->height / 2.0);
}

static double fitted_glow(fixture_t *fixture, const char *background, const char *prop) {
    const scene_t *scene =
        SCENE(fixture, "'background': '%s', 'effects': [{'type': 'glow'}%s]}", background, prop);
    return sprite_of(draw_list_at(fixture, scene, 0), 0, 0)->width;
}

static void a_fitting_camera_frames_only_what_is_drawn(void **state) {
    const char *const wall = ", {'type': 'solid', 'size': [30, 1, 30], 'backdrop': true}";
    const double alone = fitted_glow(*state, "transparent", "");
    assert_near(fitted_glow(*state, "transparent", wall), alone, 0);
    assert_true(fitted_glow(*state, "#000000", wall) < alone / 10);
    assert_near(fitted_glow(*state, "#000000", ", {'type': 'debris', 'radius': 0}"), alone, 0);
    assert_near(fitted_glow(*state, "#000000", ", {'type': 'debris', 'color': 'transparent'}"), alone, 0);
}

static void a_fitting_camera_that_looks_up_stays_above_the_ground(void **state) {
    const char *const eyes[] = {"[0, -10, -6]", "[0, 0, -1]"};
    for (size_t i = 0; i < COUNT_OF(eyes); i++) {
        const draw_list_t *list =
            draw_list_at(*state,
                         SCENE(*state,
                               "'cameras': {'c': {'fit': true, 'position': %s}}, 'effects': ["
                               "{'type': 'solid', 'shape': 'ground'}, {'type': 'solid', 'size': [1, 1, 20]}, "
                               "{'type': 'glow', 'position': [0, 0, 20]}]}",
                               eyes[i]),
                         0);
        assert_true(list->view.eye.z > 0 && list->view.forward.z > 0.3);
        assert_near(sprite_of(list, 0, 0)->y, 19, 0.5);
    }
}

static void an_empty_or_tiny_effect_can_be_fitted(void **state) {
    assert_near(vec3_length(draw_list_at(*state, SCENE(*state, "'effects': []}"), 0)->view.forward), 1,
                1e-12);
    const draw_list_t *list =
        draw_list_at(*state, SCENE(*state, "'effects': [{'type': 'glow', 'size': 0.001}]}"), 0);
    assert_near(sprite_of(list, 0, 0)->width, 360 * 0.94 / 20, 1e-3);
}

static void overdraw_counts_what_lies_in_the_frame(void **state) {
    fixture_t *fixture = *state;
    const scene_t *scene = SCENE(
        fixture, FLAT_VIEW
        "'effects': [{'type': 'glow', 'size': 50, 'angle': 30}, "
        "{'type': 'glow', 'size': 4, 'angle': 45, 'position': [10, 0, 0], 'delay': 1, 'life': 1}, "
        "{'type': 'glow', 'size': 2, 'count': 5, 'delay': 1.5}, {'type': 'glow', 'position': [99, 0, 0]}]}");
    const camera_t camera = camera_create(fixture->arena, scene, 0);
    const scene_load_t load = load_measure(fixture->arena, scene, &camera, 1, (resources_t){2, UINT64_MAX});
    assert_near(load.overdraw.value, 1 + (8.0 + 20) / 200, 1e-6);
    assert_near(load.mean_overdraw, 1 + (8.0 / 3 + 20.0 / 2) / 200, 1e-6);
    assert_near(load.particles.value, 8, 0);
    assert_int_equal(load.particles.frame, 45);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(perspective_and_orthographic_views_place_sprites),
        TEST(looking_straight_down_has_x_to_the_right),
        TEST(cameras_orbit_and_follow_paths),
        TEST(sprites_fade_as_the_camera_flies_through_them),
        TEST(stretching_follows_the_velocity_on_screen),
        TEST(align_angle_turns_the_texture_but_not_the_streak),
        TEST(a_sprite_can_take_the_shape_of_its_cell),
        TEST(a_fitting_camera_holds_every_frame_and_wastes_little),
        TEST(a_cropping_camera_lets_a_stray_spark_go),
        TEST(a_cropping_camera_keeps_a_solid_whole),
        TEST(a_fitting_camera_frames_only_what_is_drawn),
        TEST(a_fitting_camera_that_looks_up_stays_above_the_ground),
        TEST(an_empty_or_tiny_effect_can_be_fitted),
        TEST(overdraw_counts_what_lies_in_the_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
