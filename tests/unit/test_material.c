// Ramps, erosion, churn and lit smoke, from the preset to the pixels.
#include "support/support.h"

#include "particles/view/density.h"
#include "particles/view/frames.h"
#include "support/scenes.h"

#include <stdlib.h>
#include <string.h>

#define GLOW(keys) FLAT_VIEW "'effects': [{'type': 'glow', 'size': 10, " keys "}]"

static image_t frame_of(fixture_t *fixture, const scene_t *scene, uint32_t n) {
    arena_t *arena = fixture->arena;
    const raster_kernel_t *kernel = NULL;
    assert_ok(fixture, raster_kernel_choose("", &kernel, &fixture->diag));
    const frame_source_t source = frames_create(arena, frame_assets_create(arena, scene, kernel),
                                                &(frames_desc_t){.camera = camera_create(arena, scene, 0)});
    const image_t image = image_create(arena, source.shape);
    source.draw(source.open(source.model, arena, 1), n, &image);
    return image;
}

// Of one channel, in the columns from `left` up to `right`.
static double light_in(image_t image, size_t channel, uint32_t left, uint32_t right) {
    double sum = 0;
    for (uint32_t y = 0; y < image.height; y++)
        for (uint32_t x = left; x < right; x++)
            sum += image_pixel(&image, x, y)[channel];
    return sum;
}

static double light_of(image_t image, size_t channel) {
    return light_in(image, channel, 0, image.width);
}

static double difference(image_t a, image_t b) {
    double sum = 0;
    for (size_t i = 0; i < image_row_bytes(&a) * a.height; i++)
        sum += abs(a.pixels[i] - b.pixels[i]);
    return sum;
}

// The glow is white, so its heat is its alpha, which the plain glow shows.
static void a_ramp_colors_the_heat_as_it_falls(void **state) {
    const image_t plain = frame_of(*state, SCENE(*state, GLOW("'blend': 'add'") "}"), 0);
    const scene_t *scene = SCENE(*state, GLOW("'ramp': ['#000000', '#0000ff', '#00ff00', '#ff0000']") "}");
    for (uint32_t n = 0; n < 90; n += 27) {
        const image_t image = frame_of(*state, scene, n);
        for (uint32_t x = 50; x < 150; x++) {
            const double alpha = image_pixel(&plain, x, 50)[0], place = 3 * (alpha / 255 - n / 90.0);
            for (int c = 0; c < 3; c++)
                assert_near(image_pixel(&image, x, 50)[c], alpha * fmax(1 - fabs(place - (3 - c)), 0), 3);
        }
    }
}

static void a_blue_flame_is_blue(void **state) {
    const image_t image = frame_of(*state, SCENE(*state, GLOW("'texture': 'flame', 'ramp': 'blue'") "}"), 15);
    assert_true(light_of(image, 2) > 1.5 * light_of(image, 1) &&
                light_of(image, 1) > 1.5 * light_of(image, 0));
}

// The same area of sprites: one of 96 pixels a side, or many small ones.
static void a_small_sprite_has_the_light_of_a_large_one(void **state) {
    const char *const looks[] = {"'texture': 'spark', 'ramp': 'blackbody', 'heat': 1",
                                 "'texture': 'flame', 'ramp': 'ember', 'heat': 0.7",
                                 "'texture': 'glow', 'ramp': ['transparent', '#ff8000'], 'heat': 1.5"};
    const uint32_t sides[] = {96, 12, 6, 3, 1};
    for (size_t i = 0; i < COUNT_OF(looks); i++) {
        double large[2] = {0};
        for (size_t j = 0; j < COUNT_OF(sides); j++) {
            const uint32_t across = 96 / sides[j];
            const scene_t *scene = SCENE(
                *state,
                FLAT_VIEW
                "'particles': {'p': {%s, 'blend': 'add', 'cells': [0], 'brightness': 0.25, 'size': %g}}, "
                "'effects': [{'type': 'emitter', 'particles': ['p'], 'burst': %u, 'shape': 'box', "
                "'size': [%d, 0, %d]}]}",
                looks[i], sides[j] / 10.0, across * across, j ? 18 : 0, j ? 8 : 0);
            const image_t image = frame_of(*state, scene, 0);
            for (size_t channel = 0; channel < COUNT_OF(large); channel++) {
                large[channel] = j == 0 ? light_of(image, channel) : large[channel];
                assert_near(light_of(image, channel) / large[channel], 1, 0.2);
            }
        }
    }
}

static void erosion_is_the_share_that_is_gone(void **state) {
    const double whole = light_of(frame_of(*state, SCENE(*state, GLOW("'blend': 'add'") "}"), 0), 0);
    const scene_t *scene = SCENE(*state, GLOW("'erosion': [[0, 0], [0.9, 1]], 'erosion_edge': 0") "}");
    for (uint32_t n = 0; n <= 81; n += 9)
        assert_near(light_of(frame_of(*state, scene, n), 0) / whole, 1 - n / 81.0, n % 81 ? 0.03 : 0.001);
}

// What is left of sprites or a ribbon of this many pixels, as a share of the light that they have whole.
static double left_by_erosion(fixture_t *fixture, const char *look, bool is_ribbon, uint32_t side,
                              double erosion) {
    double lights[2];
    for (size_t i = 0; i < 2; i++) {
        const scene_t *scene =
            is_ribbon
                ? SCENE(fixture,
                        FLAT_VIEW
                        "'paths': {'p': {'duration': 1, 'points': [[-8, 0, -1], [8, 0, 1]]}}, "
                        "'effects': [{'type': 'mooring', 'path': 'p', 'effects': [{'type': 'ribbon', %s, "
                        "'length': 1, 'brightness': 0.5, 'width': %g, 'erosion': %g}]}]}",
                        look, side / 10.0, i ? erosion : 0)
                : SCENE(fixture,
                        FLAT_VIEW
                        "'particles': {'p': {%s, 'life': 2, 'brightness': 0.5, 'size': %g, "
                        "'erosion': %g}}, 'effects': [{'type': 'emitter', 'particles': ['p'], 'speed': 0, "
                        "'burst': %u, 'shape': 'box', 'size': [13, 0, 3]}]}",
                        look, side / 10.0, i ? erosion : 0, DIVIDE_UP(1000, side * side));
        lights[i] = light_of(frame_of(fixture, scene, 29), 0);
    }
    return lights[1] / lights[0];
}

static void erosion_takes_the_same_share_at_any_size(void **state) {
    const char *const looks[] = {"'texture': 'spark', 'blend': 'add'",
                                 "'texture': 'puff', 'blend': 'alpha', 'erosion_edge': 0.05",
                                 "'texture': 'glow', 'blend': 'premultiplied'",
                                 "'texture': 'flame', 'blend': 'add', 'ramp': 'blackbody', 'heat': 1"};
    const uint32_t sides[] = {2, 4, 7, 14};
    for (size_t i = 0; i < 2 * COUNT_OF(looks); i++) {
        const double large = left_by_erosion(*state, looks[i / 2], i % 2, 64, 0.6);
        for (size_t j = 0; j < COUNT_OF(sides); j++)
            assert_near(left_by_erosion(*state, looks[i / 2], i % 2, sides[j], 0.6), large, 0.08);
    }
}

static void cells_blend_over_a_life_and_round_a_loop(void **state) {
#define CELLS "'texture': ['glow', 'ring'], 'blend_cells': true, 'cells': "
    const image_t first = frame_of(*state, SCENE(*state, GLOW(CELLS "[1], 'animation': 'life'") "}"), 0);
    const image_t last = frame_of(*state, SCENE(*state, GLOW(CELLS "[0], 'animation': 'life'") "}"), 0);
    const image_t thirds[] = {
        frame_of(*state, SCENE(*state, GLOW(CELLS "[1, 0], 'animation': 'life'") "}"), 30),
        frame_of(*state, SCENE(*state, GLOW(CELLS "[1, 0], 'animation': 'loop', 'frame_rate': 2") "}"), 25)};
    for (size_t i = 0; i < image_row_bytes(&first) * first.height; i++)
        for (size_t j = 0; j < COUNT_OF(thirds); j++)
            assert_near(thirds[j].pixels[i], (2 * first.pixels[i] + last.pixels[i]) / 3.0, 1.5);
}

// No step of a loop, its seam included, is much larger than the others, and they add up to a new picture.
static void churn_is_smooth_and_joins_up(void **state) {
    for (const char *const *name = rolling_names; *name; name++) {
        const scene_t *scene =
            SCENE(*state, "'loop': true, 'fps': 8, " GLOW("'texture': '%s', 'churn': 0.5") "}", *name);
        enum { FRAMES = 24 };
        image_t frames[FRAMES];
        for (uint32_t n = 0; n < COUNT_OF(frames); n++)
            frames[n] = frame_of(*state, scene, n);
        double sum = 0, most = 0;
        for (size_t n = 0; n < COUNT_OF(frames); n++) {
            const double step = difference(frames[n], frames[(n + 1) % COUNT_OF(frames)]);
            sum += step;
            most = MAX(most, step);
        }
        assert_true(most < 1.6 * sum / FRAMES);
        assert_true(difference(frames[0], frames[8]) > 2 * sum / FRAMES);
    }
}

// The loop is 3 s long. A glow that ends sooner keeps its own pace.
static void a_glow_plays_whole_cycles_in_a_loop(void **state) {
#define FLIPBOOK "'texture': ['glow', 'ring'], 'animation': 'loop', 'frame_rate': "
    const char *const pairs[][2] = {{FLIPBOOK "1.8", FLIPBOOK "2"},
                                    {FLIPBOOK "2.2, 'blend_cells': true", FLIPBOOK "2, 'blend_cells': true"},
                                    {"'texture': 'puff', 'churn': 1.2", "'texture': 'puff', 'churn': 1"},
                                    {"'texture': 'puff', 'churn': 0.1", "'texture': 'puff', 'churn': 0.5"}};
    for (size_t i = 0; i < 2 * COUNT_OF(pairs); i++) {
        image_t images[2];
        for (size_t j = 0; j < 2; j++)
            images[j] = frame_of(
                *state,
                SCENE(*state, "'loop': true, " GLOW("%s, 'life': %g") "}", pairs[i / 2][j], i % 2 ? 2.9 : 3),
                78);
        assert_int_equal(difference(images[0], images[1]) > 0, i % 2);
    }
}

// At two cells to three frames, a rest on each cell would make every third frame stand nearly still.
static void a_churning_particle_does_not_judder(void **state) {
    const scene_t *scene =
        SCENE(*state, FLAT_VIEW "'particles': {'puff': {'life': 8, 'size': 10, 'churn': 2.5}}, 'effects': "
                                "[{'type': 'emitter', 'particles': ['puff'], 'burst': 1, 'speed': 0}]}");
    double least = INFINITY, most = 0;
    image_t before = frame_of(*state, scene, 0);
    for (uint32_t n = 1; n <= 6; n++) {
        const image_t frame = frame_of(*state, scene, n);
        least = MIN(least, difference(before, frame));
        most = MAX(most, difference(before, frame));
        before = frame;
    }
    assert_true(most < 1.3 * least);
}

static void the_sun_lights_one_side_at_any_angle(void **state) {
    for (int angle = 0; angle < 360; angle += 70) {
        const scene_t *scenes[2];
        for (int side = 0; side < 2; side++)
            scenes[side] = SCENE(*state,
                                 "'lighting': {'sun': [%d, 0, 0], 'ambient': '#000000'}, " GLOW(
                                     "'texture': '%s', 'blend': 'alpha', 'lit': true, 'angle': %d") "}",
                                 2 * side - 1, angle % 140 ? "glow" : "puff", angle);
        const image_t from_left = frame_of(*state, scenes[0], 0), from_right = frame_of(*state, scenes[1], 0);
        assert_true(light_in(from_left, 0, 0, 100) > 2 * light_in(from_right, 0, 0, 100));
        assert_true(light_in(from_right, 0, 100, 200) > 2 * light_in(from_left, 0, 100, 200));
    }
}

#define LIT_PUFF "{'type': 'glow', 'texture': 'puff', 'name': 'a', 'blend': 'alpha', 'lit': true, 'size': 8"

// The sun shines along X, through a mooring at `x` on to a puff in the middle of the frame.
static double light_past(fixture_t *fixture, const char *caster, int x, int shadow) {
    const scene_t *scene =
        SCENE(fixture,
              FLAT_VIEW "'lighting': {'sun': [-1, 0, 0], 'ambient': '#000000'}, 'effects': [" LIT_PUFF "}, "
                        "{'type': 'mooring', 'position': [%d, 0, 0], 'spin': 360, 'effects': [%s, "
                        "'shadow': %d}]}]}",
              x, caster, shadow);
    return light_of(frame_of(fixture, scene, 20), 0);
}

static void smoke_outside_the_frame_casts_its_shadow(void **state) {
    const char *const casters[] = {
        LIT_PUFF ", 'count': 12", LIT_PUFF ", 'count': 12, 'facing': 'upright'",
        LIT_PUFF ", 'count': 40, 'alpha': 0.3, 'facing': 'upright'",
        LIT_PUFF ", 'count': 12, 'facing': 'ground'",
        "{'type': 'ribbon', 'lit': true, 'count': 2, 'width': 8, 'position': [2, 0, 0], 'facing': 'upright'"};
    for (size_t i = 0; i < COUNT_OF(casters); i++) {
        const double clear = light_past(*state, casters[i], -30, 0);
        assert_near(light_past(*state, casters[i], 30, 1) / clear, 1, 0.2);
        assert_true(light_past(*state, casters[i], -30, 1) < 0.5 * clear);
    }
}

static void a_light_falls_on_smoke_within_its_radius(void **state) {
    for (int radius = 4; radius <= 16; radius += 12) {
        const image_t image = frame_of(
            *state,
            SCENE(*state,
                  FLAT_VIEW "'lighting': {'sunlight': '#000000', 'ambient': '#000000'}, 'effects': [" LIT_PUFF
                            "}, {'type': 'light', 'color': '#00ff00', 'position': [6, 0, 0], 'radius': %d}]}",
                  radius),
            0);
        assert_true(light_of(image, 0) == 0 && (light_of(image, 1) > 0) == (radius > 6));
    }
}

// Small puffs fill a cube evenly, so the optical depth is a straight line through it.
static void the_grid_holds_the_optical_depth(void **state) {
    enum { ACROSS = 20 };
    const fixture_t *fixture = *state;
    density_grid_t *grid = density_create(fixture->arena, (vec3_t){0, 0, 1}, (vec3_t){1, 0, 0});
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < ACROSS * ACROSS * ACROSS; i++) {
            const div_t row = div(i, ACROSS), level = div(row.quot, ACROSS);
            const puff_t puff = {{100.5 + row.rem, 0.5 + level.rem, 0.5 + level.quot}, 0.5, 0.2};
            (pass ? density_add : density_measure)(grid, &puff);
        }
    density_finish(grid);
    const double density = M_PI * 0.25 * 0.2;
    for (int z = 4; z <= 16; z += 3) {
        const density_t found = density_at(grid, (vec3_t){109, 12, z});
        assert_near(found.density, density, 0.05 * density);
        assert_near(found.shade, density * (ACROSS - z), 0.05 * density * ACROSS);
    }
    assert_near(density_at(grid, (vec3_t){109, 12, 30}).shade, 0, 0.05);
    assert_near(density_at(grid, (vec3_t){140, 12, 0}).shade, 0, 0.05);
}

static void keys_that_can_mean_nothing_are_refused(void **state) {
    static const char *const cases[][2] = {
        {GLOW("'churn': 1"), "churn: only the whole of puff, flame, wisp or tongue can churn"},
        {GLOW("'texture': 'puff', 'atlas': [2, 1], 'churn': 1"), "churn: only the whole"},
        {GLOW("'texture': 'puff', 'cells': [1], 'churn': 1"), "cannot have animation or cells"},
        {GLOW("'blend': 'subtract', 'lit': true"), "lit: a sprite that subtracts"},
        {GLOW("'ramp': 'bleu'"), "did you mean \"blue\""},
        {"'size': [8192, 4100], 'bloom': 1", "too large for bloom"},
    };
    fixture_t *fixture = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const scene_t *scene;
        preset_t *preset = fixture_preset(fixture, PARTICLES "%s}", cases[i][0]);
        assert_int_equal(scene_build(preset, &scene, &fixture->diag), STATUS_BAD_INPUT);
        assert_message(fixture, cases[i][1]);
    }
}

static void a_key_that_needs_another_says_so(void **state) {
    static const char *const cases[][2] = {
        {GLOW("'heat': 1"), "heat: this has no effect without the key \"ramp\""},
        {GLOW("'erosion_edge': 0"), "erosion_edge: this has no effect without the key \"erosion\""},
        {"'particles': {'p': {'shadow': 2}}", "p.shadow: this has no effect without the key \"lit\""},
        {"'particles': {'p': {'influence': 2}}",
         "p.influence: this has no effect without the key \"forces\""},
        {"'bloom_radius': 0.5", "bloom_radius: this has no effect without the key \"bloom\""},
        {"'bloom_threshold': 2", "bloom_threshold: this has no effect without the key \"bloom\""},
    };
    fixture_t *fixture = *state;
    SCENE(fixture, "'bloom': 1, 'bloom_radius': 0.5, 'particles': {'p': {}}, %s}",
          GLOW("'ramp': 'blue', 'heat': 1"));
    assert_null(strstr(fixture_messages(fixture), "no effect"));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SCENE(fixture, "%s}", cases[i][0]);
        assert_message(fixture, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_ramp_colors_the_heat_as_it_falls),
        TEST(a_blue_flame_is_blue),
        TEST(a_small_sprite_has_the_light_of_a_large_one),
        TEST(erosion_is_the_share_that_is_gone),
        TEST(erosion_takes_the_same_share_at_any_size),
        TEST(a_glow_plays_whole_cycles_in_a_loop),
        TEST(cells_blend_over_a_life_and_round_a_loop),
        TEST(churn_is_smooth_and_joins_up),
        TEST(a_churning_particle_does_not_judder),
        TEST(the_sun_lights_one_side_at_any_angle),
        TEST(smoke_outside_the_frame_casts_its_shadow),
        TEST(a_light_falls_on_smoke_within_its_radius),
        TEST(the_grid_holds_the_optical_depth),
        TEST(keys_that_can_mean_nothing_are_refused),
        TEST(a_key_that_needs_another_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
