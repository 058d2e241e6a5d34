// Facing, ribbons and motion blur, from presets to pixels, against rays cast at the shapes that they
// describe.
#include "support/support.h"

#include "particles/view/frames.h"
#include "particles/view/load.h"
#include "support/raster_reference.h"
#include "support/scenes.h"

#include <stdlib.h>
#include <string.h>

enum { RAYS_A_SIDE = 6 };

static image_t render_with(fixture_t *fixture, const scene_t *scene, uint32_t frame,
                           const raster_kernel_t *kernel, uint32_t threads) {
    const frame_source_t source =
        frames_create(fixture->arena, frame_assets_create(fixture->arena, scene, kernel),
                      &(frames_desc_t){.camera = camera_create(fixture->arena, scene, 0)});
    const image_t image = image_create(fixture->arena, source.shape);
    source.draw(source.open(source.model, fixture->arena, threads), frame, &image);
    return image;
}

// Every kernel that this processor has must give the same pixels.
static image_t render(fixture_t *fixture, const scene_t *scene, uint32_t frame) {
    static const char *const names[] = {"baseline", "avx2", "avx512"};
    image_t first = {0};
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        const raster_kernel_t *kernel;
        if (raster_kernel_choose(names[i], &kernel, &(diag_t){.arena = fixture->arena}) != STATUS_OK)
            continue;
        const image_t image = render_with(fixture, scene, frame, kernel, i + 1);
        first = first.pixels ? first : image;
        assert_memory_equal(image.pixels, first.pixels, image_row_bytes(&image) * image.height);
    }
    return first;
}

// The light of the scene's first cell, which is 0 outside it.
static double texture_light(const scene_t *scene, double u, double v) {
    const image_t *image = scene->cells.items[0].image;
    if (!(u >= 0 && u < 1 && v >= 0 && v < 1))
        return 0;
    const double x = CLAMP(u * image->width - 0.5, 0, image->width - 1.001),
                 y = CLAMP(v * image->height - 0.5, 0, image->height - 1.001);
    double light = 0;
    for (uint32_t row = (uint32_t)y; row <= (uint32_t)y + 1; row++)
        for (uint32_t column = (uint32_t)x; column <= (uint32_t)x + 1; column++) {
            const uint8_t *texel = image_pixel(image, column, row);
            light += texel[0] * texel[3] * (1 - fabs(x - column)) * (1 - fabs(y - row));
        }
    return light / (255 * 255);
}

typedef double (*surface_fn)(const scene_t *scene, const camera_view_t *view, vec3_t point);

// The mean light that rays through each pixel find on the plane through the origin with this normal.
static float_image_t cast_rays(fixture_t *fixture, const scene_t *scene, vec3_t normal, surface_fn light) {
    const camera_t camera = camera_create(fixture->arena, scene, 0);
    const camera_view_t view = camera_view(scene, &camera, 0);
    const float_image_t image = float_image_create(fixture->arena, view.width, view.height);
    for (uint32_t y = 0; y < view.height * RAYS_A_SIDE; y++)
        for (uint32_t x = 0; x < view.width * RAYS_A_SIDE; x++) {
            const vec3_t aside = vec3_add_scaled(
                vec3_scale(view.right, ((x + 0.5) / RAYS_A_SIDE - view.width / 2.0) / view.scale), view.up,
                (view.height / 2.0 - (y + 0.5) / RAYS_A_SIDE) / view.scale);
            const vec3_t from = view.orthographic ? vec3_add(view.eye, aside) : view.eye,
                         way = view.orthographic ? view.forward : vec3_add(view.forward, aside);
            const double depth = -vec3_dot(from, normal) / vec3_dot(way, normal);
            const double found = depth > 0 ? light(scene, &view, vec3_add_scaled(from, way, depth)) : 0;
            for (size_t channel = 0; channel < 3; channel++)
                image.pixels[y / RAYS_A_SIDE * view.width + x / RAYS_A_SIDE][channel] +=
                    (float)(found / (RAYS_A_SIDE * RAYS_A_SIDE));
        }
    return image;
}

static void assert_alike(const float_image_t *exact, const image_t *image, double decibels, double worst) {
    const double psnr = float_image_psnr(exact, image);
    if (psnr < decibels)
        fail_msg("%.1f dB from the rays", psnr);
    double brightest = 0;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        assert_near(image->pixels[i * image->format], 255 * exact->pixels[i][0], worst);
        brightest = MAX(brightest, exact->pixels[i][0]);
    }
    assert_true(brightest > 0.2);
}

static double sprite_light(const scene_t *scene, const camera_view_t *view, vec3_t point) {
    const look_settings_t *look = scene->effects.items[0].look.settings;
    const bool flat = look->facing == FACING_GROUND;
    const double right = flat ? point.x : vec3_dot(point, view->right), up = flat ? point.y : point.z;
    const double turn = radians(look->angle.low), size = look->size.items[0].value;
    return texture_light(scene, 0.5 + (right * cos(turn) + up * sin(turn)) / size,
                         0.5 - (up * cos(turn) - right * sin(turn)) / (size * look->aspect));
}

// The cameras are from 7 to 75 degrees up, and the nearest have a part of a flat sprite behind them.
static void planes_match_rays_from_any_side(void **state) {
    for (uint64_t key = 0; key < 24; key++) {
        const bool flat = key % 3 != 0;
        const double heading = random_between(key, 0, 0, 2 * M_PI),
                     distance = random_between(key, 1, flat ? 2 : 7, 12),
                     rise = exp(random_between(key, 2, -2.1, 1.3));
        const scene_t *scene = SCENE(*state,
                                     "'size': [139, 70], 'cameras': {'c': {'position': [%f, %f, %f], "
                                     "'projection': '%s', 'near_fade': 0}},"
                                     "'effects': [{'type': 'glow', 'texture': 'puff', 'cells': [0], "
                                     "'facing': '%s', 'size': 9, 'aspect': 0.8,"
                                     "'angle': %f, 'blend': '%s'}]}",
                                     distance * cos(heading), distance * sin(heading), distance * rise,
                                     key % 4 ? "perspective" : "orthographic", flat ? "ground" : "upright",
                                     random_between(key, 3, 0, 360), key % 2 ? "add" : "alpha");
        const float_image_t exact = cast_rays(
            *state, scene, flat ? (vec3_t){0, 0, 1} : (vec3_t){cos(heading), sin(heading), 0}, sprite_light);
        const image_t image = render(*state, scene, 0);
        assert_alike(&exact, &image, 40, 48);
    }
}

// Forty faint copies add up to one. The small ones are round, and are drawn as plain sprites.
static void a_crowd_of_planes_stays_near_the_rays(void **state) {
    uint32_t rectangles = 0;
    for (uint64_t key = 0; key < 16; key++) {
        const bool flat = key % 4 != 0, small = key % 2;
        const double rise = exp(random_between(key, 0, -2.1, small ? -1 : 0.5)),
                     aside = random_between(key, 1, -3, 3);
        const scene_t *scene = SCENE(*state,
                                     "'size': [139, 70], 'cameras': {'c': {'position': [0, -20, %f], "
                                     "'look_at': [%f, 0, 0], 'fov': 24}}, 'effects': ["
                                     "{'type': 'glow', 'count': 40, 'brightness': 0.025, 'texture': '%s', "
                                     "'cells': [0], 'facing': '%s',"
                                     "'size': %f, 'angle': %f}, {'type': 'solid', 'shape': 'ground', "
                                     "'color': '#000000', 'count': %d}]}",
                                     20 * rise, aside, small ? "glow" : "puff", flat ? "ground" : "upright",
                                     small ? 1.6 : 9.0, random_between(key, 2, 0, 360), flat);
        const float_image_t exact = cast_rays(
            *state, scene, flat ? (vec3_t){0, 0, 1} : vec3_unit((vec3_t){aside, 20, 0}), sprite_light);
        const image_t image = render(*state, scene, 0);
        // Any plain sprite that is two pixels thick is blurred to three, but it keeps its light.
        assert_alike(&exact, &image, 38, small ? 90 : 56);
        double light = 0, exact_light = 0;
        for (size_t i = 0; i < (size_t)image.width * image.height; i++) {
            light += image.pixels[i * image.format];
            exact_light += 255 * exact.pixels[i][0];
        }
        assert_near(light / exact_light, 1, 0.08);
        const draw_list_t *list = draw_list_at(*state, scene, 0);
        rectangles += !sprite_patch(list->patches, sprite_of(list, 0, 0));
    }
    assert_in_range(rectangles, 4, 8);
}

// Its hard edge keeps it from being drawn coarsely where it has no ground.
static void a_mark_does_not_fight_with_the_ground(void **state) {
    for (uint64_t key = 0; key < 12; key++) {
        image_t images[2];
        const double scale = exp(random_between(key, 0, 0, 6)), height = random_between(key, 1, -20, 20);
        for (uint32_t grounds = 0; grounds < 2; grounds++)
            images[grounds] = render(
                *state,
                SCENE(*state,
                      "'size': [139, 70], 'cameras': {'c': {'position': [0, %f, %f], 'look_at': [0, 0, %f]}},"
                      "'effects': [{'type': 'glow', 'texture': 'ball', 'facing': 'ground', 'size': %f, "
                      "'position': [0, 0, %f]},"
                      "{'type': 'solid', 'shape': 'ground', 'color': '#000000', 'count': %u, 'position': [0, "
                      "0, %f]}]}",
                      -scale, height + scale * exp(random_between(key, 2, -3, 1)), height, 3 * scale, height,
                      grounds, height),
                0);
        assert_true(image_pixel(&images[0], 69, 35)[0] > 100);
        for (size_t i = 0; i < image_row_bytes(&images[0]) * images[0].height; i++)
            assert_near(images[1].pixels[i], images[0].pixels[i], 1);
    }
}

static void marks_lie_under_every_pool(void **state) {
    const scene_t *scene =
        SCENE(*state, "'cameras': {'c': {}}, 'pools': {'smoke': {'mode': 'soft'}}, 'effects': ["
                      "{'type': 'glow', 'pool': 'smoke', 'position': [0, 3, 1]},"
                      "{'type': 'glow', 'facing': 'ground', 'size': 9, 'position': [0, 0, 2.5]},"
                      "{'type': 'glow', 'position': [0, 3, 3], 'blend': 'alpha'},"
                      "{'type': 'glow', 'facing': 'ground', 'size': 9, 'color': '#000000'}]}");
    const draw_list_t *list = draw_list_at(*state, scene, 0);
    assert_int_equal(list->layers.count, 3);
    assert_near(sprite_of(list, 0, 0)->r, 0, 0);
    assert_int_equal(list->layers.items[1].mode, LAYER_SOFT);
    // One in the air is sorted by its far edge.
    assert_non_null(sprite_patch(list->patches, sprite_of(list, 2, 0)));
}

// The head goes clockwise from +Y at 180 degrees a second, 3 m out. The frame is at 0.2 s, just past the
// seam.
static double ribbon_light(const scene_t *scene, const camera_view_t *view, vec3_t point) {
    (void)view;
    const double along = fmod(36 - degrees(atan2(point.x, point.y)) + 720, 360) / 270;
    const double width = 2 - 1.2 * along, strength = along < 0.2 ? along / 0.2 : (1 - along) / 0.8;
    return along < 1 ? strength * texture_light(scene, 1 - along, 0.5 + (3 - hypot(point.x, point.y)) / width)
                     : 0;
}

static void a_ribbon_is_one_smooth_band_across_joints_and_loops(void **state) {
    static const char *const cases[][3] = {
        {"camera", "add", "'projection': 'orthographic', 'position': [0, -0.001, 20]"},
        {"camera", "alpha", "'position': [0, -0.001, 12]"},
        {"ground", "alpha", "'position': [3, -6, 8]"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const scene_t *scene = SCENE(
            *state,
            "'size': [200, 180], 'loop': true, 'duration': 2, 'cameras': {'c': {%s}}, 'effects': [{'type': "
            "'mooring',"
            "'spin': 180, 'effects': [{'type': 'ribbon', 'position': [0, 3, 0], 'length': 1.5, 'cells': [0],"
            "'width': [[0, 2], [1, 0.8]], 'color': [[0, '#ffffff00'], [0.2, '#ffffff'], [1, '#ffffff00']],"
            "'facing': '%s', 'blend': '%s'}]}]}",
            cases[i][2], cases[i][0], cases[i][1]);
        const float_image_t exact = cast_rays(*state, scene, (vec3_t){0, 0, 1}, ribbon_light);
        const image_t image = render(*state, scene, 6);
        assert_alike(&exact, &image, 40, i < 2 ? 12 : 40);
    }
}

// The darkest green of any pixel that has bright ones on all four sides, within `reach` pixels.
static int darkest_hole(image_t image, uint32_t reach, int bright) {
    int darkest = UINT8_MAX;
    for (uint32_t y = reach; y < image.height - reach; y++)
        for (uint32_t x = reach; x < image.width - reach; x++)
            if (MIN(MIN(image_pixel(&image, x - reach, y)[1], image_pixel(&image, x + reach, y)[1]),
                    MIN(image_pixel(&image, x, y - reach)[1], image_pixel(&image, x, y + reach)[1])) >=
                bright)
                darkest = MIN(darkest, image_pixel(&image, x, y)[1]);
    return darkest;
}

#define RIBBON_ALONG(points, keys)                                                                           \
    FLAT_VIEW "'duration': 2, 'paths': {'p': {'duration': 1, 'points': " points                              \
              "}}, 'effects': [{'type': 'mooring', 'path': 'p', "                                            \
              "'effects': [{'type': 'ribbon', 'length': 1, 'blend': 'alpha', " keys "}]}]}"

// Two segments that each covered half of a pixel on their joint would leave a quarter of it bare.
static void a_ribbon_has_no_pinholes_and_no_slit_in_a_hairpin(void **state) {
    const scene_t *band =
        SCENE(*state, RIBBON_ALONG("[[-9, 0, -1], [0, 0, 1], [9, 0, -1]]", "'width': 9, 'segments': 500"));
    assert_in_range(darkest_hole(render(*state, band, 30), 1, 200), 195, 255);
    for (int width = 2; width <= 5; width++) {
        const scene_t *bend =
            SCENE(*state,
                  RIBBON_ALONG("[[-26, 0, -3.3], [-10, 0, -2], [3.3, 0, 0], [-10, 0, 2], [-26, 0, 3.3]]",
                               "'width': %g"),
                  width / 0.3);
        assert_in_range(darkest_hole(render(*state, bend, 30), 4, 110), 100, 255);
    }
}

// It ends at x = 150 and is 40 pixels wide. A straight taper would show a crease there.
static void a_ribbon_ends_in_a_round_tip(void **state) {
    const image_t image =
        render(*state, SCENE(*state, RIBBON_ALONG("[[-5, 0, 0], [5, 0, 0]]", "'width': 4")), 30);
    for (uint32_t y = 40; y <= 60; y += 10) {
        const int inside = image_pixel(&image, 149, y)[1];
        assert_in_range(image_pixel(&image, 153, y)[1], inside * 85 / 100, inside);
        assert_int_equal(image_pixel(&image, 170, y)[1], 0);
    }
    assert_true(image_pixel(&image, 163, 50)[1] > 40);
    assert_int_equal(image_pixel(&image, 163, 32)[1], 0);
}

static void a_tip_is_as_long_when_its_ribbon_moves_in_depth(void **state) {
    const image_t level =
        render(*state, SCENE(*state, RIBBON_ALONG("[[-5, 0, 0], [5, 0, 0]]", "'width': 4")), 30);
    const image_t deep =
        render(*state, SCENE(*state, RIBBON_ALONG("[[-5, 0, 0], [5, 60, 0]]", "'width': 4")), 30);
    for (size_t i = 0; i < image_row_bytes(&level) * level.height; i++)
        assert_near(deep.pixels[i], level.pixels[i], 2);
}

static void the_cell_and_the_light_do_not_step_along_a_ribbon(void **state) {
    static const char *const looks[] = {"'texture': 'puff', 'churn': 3",
                                        "'texture': 'puff', 'animation': 'loop'", "'lit': true"};
    for (size_t i = 0; i < COUNT_OF(looks); i++) {
        const image_t image = render(
            *state, SCENE(*state, RIBBON_ALONG("[[-7, 0, 0], [7, 0, 0]]", "'width': 4, %s"), looks[i]), 30);
        const image_t coarse =
            render(*state,
                   SCENE(*state, RIBBON_ALONG("[[-7, 0, 0], [7, 0, 0]]", "'width': 4, 'segments': 16, %s"),
                         looks[i]),
                   30);
        double light = 0, gaps = 0;
        for (size_t j = 0; j < image_row_bytes(&image) * image.height; j++) {
            light += image.pixels[j];
            gaps += abs(image.pixels[j] - coarse.pixels[j]);
        }
        assert_near(gaps / light, 0, 0.015);
    }
}

// Its curves are straight lines, so the number of segments should make no difference.
static void heat_and_erosion_change_smoothly_along_a_ribbon(void **state) {
    image_t images[2];
    for (size_t i = 0; i < 2; i++)
        images[i] = render(
            *state,
            SCENE(*state,
                  FLAT_VIEW "'paths': {'p': {'duration': 1, 'points': [[-8, 0, -2], [8, 0, 2]]}}, 'effects': "
                            "[{'type': 'mooring',"
                            "'path': 'p', 'effects': [{'type': 'ribbon', 'length': 1, 'segments': %d, "
                            "'width': 3, 'color': '#606060',"
                            "'ramp': 'ember', 'heat': [[0, 1], [1, 0.5]], 'erosion': [[0, 0], [1, 0.6]]}]}]}",
                  i ? 100 : 3),
            30);
    double light = 0, gaps = 0;
    for (size_t i = 0; i < image_row_bytes(&images[0]) * images[0].height; i++) {
        light += images[1].pixels[i];
        gaps += abs(images[0].pixels[i] - images[1].pixels[i]);
    }
    assert_near(gaps / light, 0, 0.08);
}

typedef struct {
    double light, variances[2]; // along a line 30 degrees up, and across it
} light_spread_t;

static void add_spread(light_spread_t *spread, const image_t *image, double weight) {
    for (uint32_t y = 0; y < image->height; y++)
        for (uint32_t x = 0; x < image->width; x++) {
            const double light = image_pixel(image, x, y)[0] * weight, right = x + 0.5 - image->width / 2.0,
                         up = image->height / 2.0 - y - 0.5;
            spread->light += light;
            spread->variances[0] += light * pow(right * cos(M_PI / 6) + up / 2, 2);
            spread->variances[1] += light * pow(up * cos(M_PI / 6) - right / 2, 2);
        }
}

static const scene_t *passing_glow(fixture_t *fixture, double size, uint32_t fps, double blur,
                                   const char *camera) {
    return SCENE(
        fixture,
        "'size': [200, 100], 'fps': %u, 'motion_blur': %g, 'paths': {'p': {'duration': 2, 'points':"
        "[[-34.641, 0, -20], [34.641, 0, 20]]}}, 'cameras': {'c': {'projection': 'orthographic',"
        "'position': [0, -100, 0] %s}}, 'effects': [{'type': 'mooring', 'path': 'p', 'effects': [{'type':"
        "'glow', 'size': %g, 'angle': 70}]}]}",
        fps, blur, camera, size);
}

static void blur_spreads_light_as_an_open_shutter_does(void **state) {
    enum { MOMENTS = 21 };
    static const double sizes[] = {1, 4};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const scene_t *sharp = passing_glow(*state, sizes[i], 10 * MOMENTS, 0, "");
        light_spread_t exact = {0}, blurred = {0};
        for (uint32_t moment = 0; moment < MOMENTS; moment++) {
            const image_t image = render(*state, sharp, 10 * MOMENTS - MOMENTS / 2 + moment);
            add_spread(&exact, &image, 1.0 / MOMENTS);
        }
        const image_t image = render(*state, passing_glow(*state, sizes[i], 10, 1, ""), 10);
        add_spread(&blurred, &image, 1);
        assert_near(blurred.light / exact.light, 1, 0.06);
        for (size_t axis = 0; axis < 2; axis++)
            assert_near(sqrt(blurred.variances[axis] / exact.variances[axis]), 1, 0.2);
    }
    const scene_t *followed = passing_glow(*state, 1, 10, 1, ", 'path': 'p', 'follow': 'p'");
    assert_near(sprite_of(draw_list_at(*state, followed, 1), 0, 0)->width, 10, 0.1);
}

#define EVERY_SHAPE                                                                                          \
    "'size': [139, 70], 'motion_blur': 1, 'duration': 1, 'cameras': {'c': {'position': [0, -3, 1]}},"        \
    "'pools': {'p': {'mode': '%s'}}, 'particles': {'a': {'facing': 'ground', 'lit': true}, 'b': {'facing': " \
    "'upright',"                                                                                             \
    "'ramp': 'blue', 'stretch': 0.1}, 'c': {}, 'd': {'facing': 'ground', 'blend': 'subtract'}},"             \
    "'effects': [{'type': 'solid', 'shape': 'ground'}, {'type': 'emitter', 'pool': 'p', 'particles': ['a', " \
    "'b', 'c', 'd'],"                                                                                        \
    "'burst': 40, 'spread': [0, 180], 'speed': [0, 9]}, {'type': 'debris', 'count': 9, 'speed': [2, 9], "    \
    "'elevation': [0, 90],"                                                                                  \
    "'effects': [{'type': 'ribbon', 'pool': 'p', 'repeat': 3, 'erosion': true}, {'type': 'ribbon', "         \
    "'facing': 'ground'}]}]}"

static void every_shape_is_the_same_in_each_kernel_and_when_remade(void **state) {
    static const char *const modes[] = {"sorted", "two-pass", "soft"};
    fixture_t *fixture = *state;
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        const scene_t *scene = SCENE(fixture, EVERY_SHAPE, modes[i]);
        for (uint32_t frame = 0; frame < 30; frame += 7)
            render(fixture, scene, frame);
        const camera_t camera = camera_create(fixture->arena, scene, 0);
        const draw_list_t *kept = draw_list_at(fixture, scene, 0.5);
        const draw_list_t *remade = draw_list_build(draw_list_builder_create(fixture->arena, scene, 2, 0),
                                                    &camera, 0.5, ORDER_ALL_POOLS);
        assert_true(kept->layers.count > 1 && kept->layers.count == remade->layers.count);
        for (size_t layer = 0; layer < kept->layers.count; layer++)
            for (uint32_t place = 0; place < kept->layers.items[layer].count; place++) {
                const sprite_t sprite = layer_sprite(&remade->layers.items[layer], place);
                assert_memory_equal(&sprite, sprite_of(kept, layer, place), sizeof sprite);
            }
    }
}

// From 30 degrees up, a square of 4 m is 40 by 20 pixels.
static void load_counts_the_foreshortened_area(void **state) {
    fixture_t *fixture = *state;
    const scene_t *scene = SCENE(
        fixture,
        "'size': [200, 100], 'cameras': {'c': {'projection': 'orthographic', 'position':"
        "[0, -17.3205, 10]}}, 'effects': [{'type': 'glow', 'facing': 'ground', 'size': 4, 'angle': 25}]}");
    const camera_t camera = camera_create(fixture->arena, scene, 0);
    assert_near(
        load_measure(fixture->arena, scene, &camera, 30, (resources_t){.processors = 1, .memory = 1U << 30})
            .overdraw.value,
        800.0 / 20000, 1e-5);
}

static void what_cannot_be_drawn_is_refused(void **state) {
    static const char *const cases[][2] = {
        {"'effects': [{'type': 'ribbon'}]}", "goes in the effects of"},
        {"'effects': [{'type': 'mooring', 'count': 3000, 'effects': [{'type': 'ribbon', 'segments': 500}]}]}",
         "the limit is 1000000"},
        {"'particles': {'p': {'facing': 'upright'}}, 'effects': [{'type': 'emitter', 'particles': ['p'], "
         "'burst': 1000001}]}",
         "allow 1000001 segments"}};
    fixture_t *fixture = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const scene_t *scene;
        assert_int_not_equal(
            scene_build(fixture_preset(fixture, PARTICLES "%s", cases[i][0]), &scene, &fixture->diag),
            STATUS_OK);
        assert_message(fixture, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(planes_match_rays_from_any_side),
        TEST(a_crowd_of_planes_stays_near_the_rays),
        TEST(a_mark_does_not_fight_with_the_ground),
        TEST(marks_lie_under_every_pool),
        TEST(a_ribbon_is_one_smooth_band_across_joints_and_loops),
        TEST(a_ribbon_has_no_pinholes_and_no_slit_in_a_hairpin),
        TEST(a_ribbon_ends_in_a_round_tip),
        TEST(a_tip_is_as_long_when_its_ribbon_moves_in_depth),
        TEST(the_cell_and_the_light_do_not_step_along_a_ribbon),
        TEST(heat_and_erosion_change_smoothly_along_a_ribbon),
        TEST(blur_spreads_light_as_an_open_shutter_does),
        TEST(every_shape_is_the_same_in_each_kernel_and_when_remade),
        TEST(load_counts_the_foreshortened_area),
        TEST(what_cannot_be_drawn_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
