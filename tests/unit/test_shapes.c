// The box, sphere, line and image shapes.
#include "support/support.h"

#include "support/scenes.h"

enum { BIRTHS = 20000 };

static particle_list_t born_in(fixture_t *fixture, const char *shape) {
    const scene_t *scene = SCENE(
        fixture,
        "'particles': {'p': {}}, 'effects': [{'type': 'emitter', 'particles': ['p'], 'burst': %d, %s}]}",
        BIRTHS, shape);
    return particles_at(fixture, scene, 0);
}

static double share_within(particle_list_t list, vec3_t low, vec3_t high) {
    double count = 0;
    for (size_t i = 0; i < list.count; i++) {
        const vec3_t at = list.items[i].position;
        count += at.x >= low.x && at.y >= low.y && at.z >= low.z && at.x <= high.x && at.y <= high.y &&
                 at.z <= high.z;
    }
    return count / BIRTHS;
}

static void a_box_and_a_line_are_filled_evenly(void **state) {
    const particle_list_t box = born_in(*state, "'shape': 'box', 'size': [2, 4, 6]");
    assert_near(share_within(box, (vec3_t){-1, -2, -3}, (vec3_t){1, 2, 3}), 1, 0);
    assert_near(share_within(box, (vec3_t){0, -1, 1}, (vec3_t){1, 1, 3}), 4.0 / 48, 0.006);
    const particle_list_t line =
        born_in(*state, "'shape': 'line', 'position': [1, 0, 0], 'to': [0, 3, 4], 'aim': 'tangent'");
    assert_near(share_within(line, (vec3_t){1, 0, 0}, (vec3_t){1, 0.75, 1}), 0.25, 0.01);
    assert_vector(line.items[5].velocity, 0, 0.6, 0.8, 1e-7);
}

static void a_sphere_is_filled_by_volume_and_can_aim_outward(void **state) {
    const particle_list_t ball = born_in(*state, "'shape': 'sphere', 'radius': [1, 3], 'aim': 'outward'");
    double inner = 0, polar = 0;
    for (size_t i = 0; i < ball.count; i++) {
        const vec3_t at = ball.items[i].position;
        assert_near(vec3_length(at), 2, 1 + 1e-7);
        assert_near(vec3_distance(ball.items[i].velocity, vec3_unit(at)), 0, 1e-7);
        inner += vec3_length(at) < 2;
        polar += vec3_unit(at).z > 0.5;
    }
    assert_near(inner / BIRTHS, 7.0 / 26, 0.01);
    assert_near(polar / BIRTHS, 0.25, 0.01);
}

static void an_image_gives_birth_where_it_shows(void **state) {
    const particle_list_t upright = born_in(*state, "'shape': 'image', 'width': 3, 'image': ['█', '#.#']");
    assert_near(share_within(upright, (vec3_t){-1.5, 0, 0}, (vec3_t){-0.5, 0, 1}), 1.0 / 3, 0.012);
    assert_near(share_within(upright, (vec3_t){0.5, 0, -1}, (vec3_t){1.5, 0, 0}), 1.0 / 3, 0.012);
    assert_near(share_within(upright, (vec3_t){-0.499, 0, -1}, (vec3_t){0.499, 0, 1}), 0, 0);
    const particle_list_t edge = born_in(
        *state, "'shape': 'image', 'width': 2, 'plane': 'ground', 'outline': true, 'image': ['##', '##']");
    assert_near(share_within(edge, (vec3_t){-0.99, -0.99, 0}, (vec3_t){0.99, 0.99, 0}), 0, 0);
    assert_near(share_within(edge, (vec3_t){-1, 0.99, 0}, (vec3_t){1, 1, 0}), 0.25, 0.012);
}

static void an_image_weighs_by_alpha_and_lends_its_colours(void **state) {
    fixture_t *fixture = *state;
    const particle_list_t list = born_in(fixture, "'shape': 'image', 'image': 'flame', 'colors': true");
    texture_t texture;
    assert_ok(fixture, texture_load(fixture->arena, fixture_preset(fixture, PARTICLES "'seed': 1}"), "flame",
                                    NOWHERE, &texture, &fixture->diag));
    const image_t *image = texture.variants;
    double sum = 0, squares = 0, drawn = 0;
    for (size_t i = 3; i < image_row_bytes(image) * image->height; i += 4) {
        sum += image->pixels[i];
        squares += image->pixels[i] * image->pixels[i];
    }
    for (size_t i = 0; i < list.count; i++) {
        const vec3_t at = list.items[i].position;
        const uint8_t *pixel = image_pixel(image, (uint32_t)((at.x + 0.5) * image->width),
                                           (uint32_t)((0.5 - at.z) * image->height));
        assert_near(list.items[i].color.g, pixel[1] / 255.0, 1e-12);
        drawn += pixel[3];
    }
    assert_near(drawn / BIRTHS, squares / sum, 2);
}

static void an_image_with_nothing_in_it_is_refused(void **state) {
    fixture_t *fixture = *state;
    const scene_t *scene;
    preset_t *preset =
        fixture_preset(fixture, PARTICLES "'particles': {'p': {}}, 'effects': [{'type': 'emitter', "
                                          "'particles': ['p'], 'shape': 'image', 'image': ['. .', '']}]}");
    assert_int_equal(scene_build(preset, &scene, &fixture->diag), STATUS_BAD_INPUT);
    assert_message(fixture, "effects[0].image: the picture is clear all over");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_box_and_a_line_are_filled_evenly),     TEST(a_sphere_is_filled_by_volume_and_can_aim_outward),
        TEST(an_image_gives_birth_where_it_shows),    TEST(an_image_weighs_by_alpha_and_lends_its_colours),
        TEST(an_image_with_nothing_in_it_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
