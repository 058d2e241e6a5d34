#include "support/support.h"

#include "base/random.h"
#include "raster/solid/solid.h"

#include <string.h>

enum { WIDTH = 2 * SOLID_TILE_WIDTH, HEIGHT = 3 * SOLID_TILE_HEIGHT };

static const rgba_t white = {1, 1, 1, 1}, grey = {0.5F, 0.5F, 0.5F, 1};

// Both layers of every tile, flattened.
typedef struct {
    double color[HEIGHT][WIDTH][4];
    float depth[HEIGHT][WIDTH];
    uint8_t edge_cover[HEIGHT][WIDTH];
} flat_image_t;

static void flatten(const solid_tile_t *tile, uint32_t left, uint32_t top, flat_image_t *image) {
    for (size_t i = 0; i < SOLID_TILE_PIXELS; i++) {
        const size_t x = left + i % SOLID_TILE_WIDTH, y = top + i / SOLID_TILE_WIDTH;
        const uint8_t cover = image->edge_cover[y][x] = tile->has_edges ? tile->edge_cover[i] : 0;
        image->depth[y][x] = tile->has_depth ? tile->depth[i] : SOLID_NO_DEPTH;
        assert_true(isfinite(image->depth[y][x]) && (cover == 0 || isfinite(tile->edge_depth[i])));
        for (size_t channel = 0; channel < 4; channel++)
            image->color[y][x][channel] = (tile->color[i][channel] * (255 - cover) +
                                           (cover ? tile->edge_color[i][channel] * cover : 0)) /
                                          65025.0;
    }
}

static const flat_image_t *draw_with(arena_t *arena, const solid_patterns_t *patterns,
                                     const solid_scene_t *scene, solid_memo_t *memo) {
    const solid_frame_t *frame = solid_frame_create(arena, scene, patterns, memo);
    solid_tile_t *tile = arena_alloc_aligned(arena, 1, sizeof *tile);
    flat_image_t *image = ARENA_NEW(arena, flat_image_t, 1);
    for (uint32_t y = 0; y < HEIGHT; y += SOLID_TILE_HEIGHT)
        for (uint32_t x = 0; x < WIDTH; x += SOLID_TILE_WIDTH) {
            solid_draw_tile(frame, x, y, tile);
            flatten(tile, x, y, image);
        }
    return image;
}

static const flat_image_t *draw(fixture_t *fixture, solid_scene_t scene, const solid_t *solids,
                                size_t count) {
    scene.solids.items = solids;
    scene.solids.count = count;
    return draw_with(fixture->arena, solid_patterns_create(fixture->arena), &scene, NULL);
}

// A transparent sky, and white light from the sky alone.
static solid_scene_t scene_from(vec3_t eye, vec3_t forward, double scale, bool orthographic) {
    forward = vec3_unit(forward);
    const vec3_t right =
        forward.x == 0 && forward.y == 0 ? (vec3_t){1, 0, 0} : vec3_unit((vec3_t){forward.y, -forward.x, 0});
    return (solid_scene_t){
        .view = {WIDTH, HEIGHT, eye, right, vec3_cross(right, forward), forward, scale, orthographic, 0},
        .sun = {0, 0, 1},
        .ambient = white};
}

// Ten pixels to a metre, with the origin in the middle.
static solid_scene_t from_the_side(void) {
    return scene_from((vec3_t){0, -20, 0}, (vec3_t){0, 1, 0}, 10, true);
}

static solid_scene_t from_above(void) {
    return scene_from((vec3_t){0, 0, 20}, (vec3_t){0, 0, -1}, 10, true);
}

static solid_t box(vec3_t position, vec3_t size, rgba_t color) {
    return (solid_t){SOLID_BOX, position, size, .axis = {0, 0, 1}, .color = color, .grain = 1};
}

static solid_t ground(void) {
    return (solid_t){SOLID_GROUND, .color = grey, .grain = 1};
}

static double covered_area(const flat_image_t *image) {
    double area = 0;
    for (size_t y = 0; y < HEIGHT; y++)
        for (size_t x = 0; x < WIDTH; x++)
            area += image->color[y][x][3];
    return area;
}

static double red_at(const flat_image_t *image, double x, double y) {
    return image->color[(int)(HEIGHT / 2.0 - y * 10)][(int)(WIDTH / 2.0 + x * 10)][0];
}

static void a_rotated_box_covers_its_exact_area(void **state) {
    solid_t solid = box((vec3_t){0.123, -0.271, 0}, (vec3_t){5.37, 3.11, 2}, white);
    for (int step = 0; step < 5; step++) {
        solid.angle = step * 0.39;
        assert_near(covered_area(draw(*state, from_above(), &solid, 1)), 53.7 * 31.1, 0.5);
    }
    const flat_image_t *near =
        draw(*state, scene_from((vec3_t){0, 0, 12}, (vec3_t){0, 0, -1}, 70, false), &solid, 1);
    assert_near(covered_area(near), 5.37 * 3.11 * 7 * 7, 0.5);
    assert_near(near->depth[HEIGHT / 2][WIDTH / 2], 10, 1e-4);
}

static void a_tapered_cylinder_is_a_trapezium_with_no_seams(void **state) {
    const solid_t solid = {SOLID_CYLINDER, {0, 0, -3},     .radius = 3, .top_radius = 1,
                           .height = 6.25, .color = white, .grain = 1};
    const flat_image_t *image = draw(*state, from_the_side(), &solid, 1);
    // A round cylinder is drawn with 32 sides, and this view is across two of them.
    assert_near(covered_area(image), (30 + 10) * 62.5 * cos(M_PI / 32), 0.5);
    for (size_t x = WIDTH / 2 - 15; x < WIDTH / 2 + 15; x++) {
        assert_int_equal(image->edge_cover[HEIGHT / 2][x], 0);
        assert_near(image->color[HEIGHT / 2][x][3], 1, 0);
    }
    assert_near(image->depth[HEIGHT / 2][WIDTH / 2], 20 - (3 - 2 * 2.95 / 6.25), 0.02);
}

static void a_rock_stays_inside_its_radius(void **state) {
    fixture_t *fixture = *state;
    const solid_patterns_t *patterns = solid_patterns_create(fixture->arena);
    for (uint64_t seed = 0; seed < 10; seed++) {
        const solid_t rock = {SOLID_ROCK,     .radius = 4, .axis = {0, 0.6, 0.8}, .angle = (double)seed,
                              .color = white, .grain = 1,  .seed = seed};
        solid_scene_t scene = from_the_side();
        scene.solids.items = &rock;
        scene.solids.count = 1;
        const flat_image_t *image = draw_with(fixture->arena, patterns, &scene, NULL);
        assert_in_range(covered_area(image), M_PI * 27 * 27, M_PI * 33 * 33);
        for (size_t y = 0; y < HEIGHT; y++)
            for (size_t x = 0; x < WIDTH; x++) {
                const double out = hypot((double)x + 0.5 - WIDTH / 2.0, (double)y + 0.5 - HEIGHT / 2.0);
                assert_true(out < 41 || image->color[y][x][3] == 0);
                assert_true(out > 18 || image->color[y][x][3] == 1);
            }
    }
}

static void the_ground_has_the_depth_of_a_plane_below_the_horizon(void **state) {
    const solid_t plane = ground();
    const flat_image_t *image =
        draw(*state, scene_from((vec3_t){3, 4, 2}, (vec3_t){1, 1, 0}, 100, false), &plane, 1);
    assert_near(covered_area(image), WIDTH * HEIGHT / 2.0, 0.5);
    assert_true(image->depth[HEIGHT / 2 - 1][7] == SOLID_NO_DEPTH);
    for (size_t below = 0; below < HEIGHT / 2; below++) {
        assert_near(image->depth[HEIGHT / 2 + below][99], 2 * 100 / ((double)below + 0.5), 1e-3);
        assert_near(image->color[HEIGHT / 2 + below][99][0], 0.5, 0.004);
    }
}

static void the_ground_cuts_off_what_is_under_it(void **state) {
    const solid_t solids[] = {ground(), box((vec3_t){-2, 0, -3}, (vec3_t){2, 2, 2.9}, white),
                              box((vec3_t){2, 0, -3}, (vec3_t){2, 2, 3.1}, white)};
    const flat_image_t *image = draw(*state, from_above(), solids, COUNT_OF(solids));
    assert_near(image->depth[HEIGHT / 2][WIDTH / 2 - 20], 20, 1e-4);
    assert_near(image->depth[HEIGHT / 2][WIDTH / 2 + 20], 19.9, 1e-4);
}

static void an_outline_survives_what_is_drawn_behind_it(void **state) {
    // The long box reaches nearer than the small one, so it is drawn later, and yet lies behind it.
    solid_t solids[] = {box((vec3_t){0.05, -4, -1}, (vec3_t){2, 1, 2}, (rgba_t){0, 0, 0, 1}),
                        box((vec3_t){0, 2, -4}, (vec3_t){30, 1, 8}, white)};
    solids[1].angle = 0.7;
    const flat_image_t *image = draw(*state, from_the_side(), solids, COUNT_OF(solids));
    assert_in_range(image->edge_cover[HEIGHT / 2][WIDTH / 2 + 10], 127, 128);
    assert_near(red_at(image, 0.95, 0), 0, 0);
    assert_near(red_at(image, 1.05, 0), red_at(image, 1.15, 0) / 2, 0.004);
}

static void a_fading_solid_is_an_edge_all_over(void **state) {
    const solid_t solid = box((vec3_t){0, 0, -1}, (vec3_t){2, 2, 2}, (rgba_t){1, 1, 1, 0.4F});
    const flat_image_t *image = draw(*state, from_the_side(), &solid, 1);
    assert_int_equal(image->edge_cover[HEIGHT / 2][WIDTH / 2], 102);
    assert_true(image->depth[HEIGHT / 2][WIDTH / 2] == SOLID_NO_DEPTH);
}

static void a_shadow_falls_away_from_the_sun(void **state) {
    solid_scene_t scene = from_above();
    scene.sun = vec3_unit((vec3_t){-1, 0, 1});
    scene.sunlight = scene.ambient = grey;
    const solid_t solids[] = {ground(), box((vec3_t){0, 0, 0}, (vec3_t){2, 2, 3}, white)};
    const flat_image_t *image = draw(*state, scene, solids, COUNT_OF(solids));
    const double sunlit = 0.5 * (0.5 + 0.5 * sqrt(0.5));
    assert_near(red_at(image, 3, 0), 0.5 * 0.5, 0.02);
    assert_near(red_at(image, 4.6, 0), sunlit, 0.004);
    assert_near(red_at(image, -3, 0), sunlit, 0.004);
    assert_true(red_at(image, -1.05, 0) < 0.75 * sunlit);
}

static void lights_brighten_and_shade_only_within_their_reach(void **state) {
    const solid_light_t lights[] = {{{-3, 0, 0.5}, 2, {1, 0, 0, 1}}, {{3, 0, 0}, 2, {-1, -1, -1, 1}}};
    solid_scene_t scene = from_above();
    scene.lights.items = lights;
    scene.lights.count = COUNT_OF(lights);
    const solid_t plane = ground();
    const flat_image_t *image = draw(*state, scene, &plane, 1);
    assert_near(red_at(image, -3, 0), 0.7, 0.01);
    assert_near(red_at(image, 3, 0), 0.03, 0.01);
    assert_near(red_at(image, 0, 0), 0.5, 0.004);
    assert_near(red_at(image, -3, 2.1), 0.5, 0.004);
}

// More of each than a word of a sieve holds.
static void each_of_many_solids_has_its_own_light(void **state) {
    enum { COLUMNS = 15, COUNT = 9 * COLUMNS };
    solid_t solids[COUNT];
    solid_light_t lights[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        const size_t row = i / COLUMNS;
        const vec3_t place = {(double)(i % COLUMNS) * 0.8 - 5.6, (double)row * 0.8 - 3.2, 0};
        solids[i] = box(place, (vec3_t){0.6, 0.6, 1}, grey);
        lights[i] = (solid_light_t){{place.x, place.y, 1.1}, 0.4, {1, 0, 0, 1}};
    }
    solid_scene_t scene = from_above();
    scene.lights.items = lights;
    scene.lights.count = COUNT;
    const flat_image_t *image = draw(*state, scene, solids, COUNT);
    assert_near(covered_area(image), COUNT * 36, 1);
    for (size_t i = 0; i < COUNT; i++)
        assert_near(red_at(image, solids[i].position.x, solids[i].position.y), 0.69, 0.02);
}

// The share of the way from red to pure yellow that the yellowest of the bright pixels has gone.
static double yellowest(const flat_image_t *image) {
    double most = 0;
    for (size_t y = 0; y < HEIGHT; y++)
        for (size_t x = 0; x < WIDTH; x++) {
            const double *color = image->color[y][x];
            if (color[0] > 0.99)
                most = fmax(most, (color[1] - color[2]) / (color[0] - color[2]));
        }
    return most;
}

static void a_glow_past_white_keeps_clear_of_pure_yellow(void **state) {
    solid_t solids[] = {ground(), box((vec3_t){0}, (vec3_t){20, 20, 1}, grey)};
    for (size_t i = 0; i < COUNT_OF(solids); i++) {
        solids[i].color = (rgba_t){0.3F, 0.1F, 0, 1};
        solids[i].emissive = (rgba_t){1, 0.35F, 0, 1};
        solids[i].roughness = 1;
        const double hue = yellowest(draw(*state, from_above(), &solids[i], 1));
        assert_true(hue > 0.45 && hue < 0.6);
        solids[i].emissive = (rgba_t){1, 1, 0, 1};
        solids[i].roughness = 0;
        assert_true(yellowest(draw(*state, from_above(), &solids[i], 1)) > 0.85);
    }
}

static void haze_hides_half_at_its_distance(void **state) {
    solid_scene_t scene = from_above();
    scene.background = white;
    scene.haze = 20;
    const solid_t solids[] = {ground(), box((vec3_t){0, 0, 0}, (vec3_t){2, 2, 0.01}, grey)};
    const flat_image_t *image = draw(*state, scene, solids, COUNT_OF(solids));
    assert_near(red_at(image, 0, 0), 0.75, 0.004);
    assert_near(red_at(image, 4, 0), 0.75, 0.004);
}

static void hills_stay_under_their_angle(void **state) {
    solid_scene_t scene = scene_from((vec3_t){0, 0, 2}, (vec3_t){0, 1, 0}, 400, false);
    scene.hills = 5;
    scene.background = white;
    const solid_t plane = ground();
    const flat_image_t *image = draw(*state, scene, &plane, 1);
    for (size_t x = 0; x < WIDTH; x++) {
        assert_near(image->color[HEIGHT / 2 - 2][x][0], 0.9, 0.05);
        assert_near(image->color[HEIGHT / 2 - 37][x][0], 1, 0);
    }
}

static void a_transparent_background_leaves_out_the_backdrop(void **state) {
    solid_scene_t scene = from_above();
    scene.has_horizon = true;
    scene.horizon = white;
    solid_t solids[] = {ground(), box((vec3_t){-3, 0, 0}, (vec3_t){2, 2, 2}, white),
                        box((vec3_t){3, 0, 0}, (vec3_t){1, 1, 1}, white)};
    solids[0].backdrop = solids[1].backdrop = true;
    const flat_image_t *image = draw(*state, scene, solids, COUNT_OF(solids));
    assert_near(covered_area(image), 10 * 10, 0.1);
    assert_near(image->depth[HEIGHT / 2][WIDTH / 2 - 30], 20, 1e-4);
    scene.background = grey;
    assert_near(draw(*state, scene, solids, COUNT_OF(solids))->depth[HEIGHT / 2][WIDTH / 2 - 30], 18, 1e-4);
}

// Moving the view by whole pixels moves the tiles' borders across the scene.
static void tiles_leave_no_seams(void **state) {
    solid_t solids[] = {ground(), box((vec3_t){0.3, 1, 0}, (vec3_t){5, 4, 2}, grey)};
    solids[0].roughness = solids[1].roughness = 1;
    solids[1].angle = 0.5;
    solid_scene_t scene = from_above();
    const flat_image_t *before = draw(*state, scene, solids, COUNT_OF(solids));
    scene.view.eye = vec3_add(scene.view.eye, (vec3_t){2.4, -1.3, 0});
    const flat_image_t *after = draw(*state, scene, solids, COUNT_OF(solids));
    for (size_t y = 13; y < HEIGHT; y++)
        for (size_t x = 24; x < WIDTH; x++)
            assert_near(after->color[y - 13][x - 24][1], before->color[y][x][1], 0.02);
}

// The girths of these are halfway between two numbers of repeats.
static void a_pattern_stays_put_when_the_camera_moves(void **state) {
    fixture_t *fixture = *state;
    const solid_patterns_t *patterns = solid_patterns_create(fixture->arena);
    for (uint32_t side = 1; side <= 3; side += 2) {
        solid_t cube = box((vec3_t){0.3, 0.1, -0.5 * side}, (vec3_t){side, side, side}, grey);
        cube.surface = SURFACE_MASONRY;
        cube.roughness = 1;
        const flat_image_t *first = NULL;
        for (uint32_t step = 0; step < 8; step++) {
            solid_scene_t scene =
                scene_from((vec3_t){-6, -20, 0}, (vec3_t){0.3 + 1e-7 * step, 1, 0}, 40.0 / side, true);
            scene.solids.items = &cube;
            scene.solids.count = 1;
            const flat_image_t *image = draw_with(fixture->arena, patterns, &scene, NULL);
            first = first ? first : image;
            for (size_t y = 0; y < HEIGHT; y++)
                for (size_t x = 0; x < WIDTH; x++)
                    assert_near(image->color[y][x][1] * image->color[y][x][3],
                                first->color[y][x][1] * first->color[y][x][3], 0.02);
        }
    }
}

// Changes one thing about a scene, which a memo has to notice or to see past.
static void change(solid_scene_t *scene, solid_t *solid, solid_light_t *light, uint32_t what) {
    double *const numbers[] = {&solid->position.x, &solid->position.z, &solid->radius,     &solid->size.y,
                               &solid->angle,      &solid->grain,      &scene->view.eye.x, &scene->view.scale,
                               &scene->haze,       &light->position.x, &scene->hills};
    switch (what % (COUNT_OF(numbers) + 6)) {
    case 0: solid->emissive.r = solid->emissive.r > 0 ? 0 : 0.5F; break;
    case 1: solid->color = (rgba_t){solid->color.g, solid->color.r, 0.3F, 1.6F - solid->color.a}; break;
    case 2: solid->roughness = 1.2 - solid->roughness; break;
    case 3: solid->seed++; break;
    case 4: light->color.r = 3 - light->color.r; break;
    case 5: scene->sun = (vec3_t){scene->sun.y, -scene->sun.x, scene->sun.z}; break;
    default: *numbers[what % (COUNT_OF(numbers) + 6) - 6] += 0.13;
    }
}

static void a_memo_changes_no_pixel(void **state) {
    fixture_t *fixture = *state;
    const solid_patterns_t *patterns = solid_patterns_create(fixture->arena);
    solid_t solids[] = {ground(), box((vec3_t){-1, 1, 0}, (vec3_t){3, 2, 2}, white),
                        box((vec3_t){1, 0, 0.5}, (vec3_t){0}, grey)};
    solids[2].shape = SOLID_ROCK;
    solids[2].radius = 1.5;
    solids[0].roughness = solids[1].roughness = solids[2].roughness = 1;
    solid_light_t light = {{0, -2, 1}, 6, {1, 1, 0, 1}};
    solid_scene_t scene = scene_from((vec3_t){0, -9, 4}, (vec3_t){0, 9, -2.5}, 130, false);
    scene.hills = 4;
    scene.has_horizon = true;
    scene.horizon = white;
    scene.background = scene.ambient = scene.sunlight = grey;
    scene.sun = vec3_unit((vec3_t){1, 0.3, 1});
    scene.solids.items = solids;
    scene.solids.count = COUNT_OF(solids);
    scene.lights.items = &light;
    scene.lights.count = 1;
    solid_memo_t *const memos[] = {solid_memo_create(fixture->arena, SIZE_MAX),
                                   solid_memo_create(fixture->arena, 30000)};
    arena_t *scratch = arena_child(fixture->arena);
    for (uint32_t step = 0; step < 51; step++) {
        change(&scene, &solids[step % COUNT_OF(solids)], &light, step);
        const flat_image_t *fresh = draw_with(scratch, patterns, &scene, NULL);
        // A thing is kept on its second frame, and found on its third.
        for (size_t frame = 0; frame < 3 * COUNT_OF(memos); frame++) {
            const flat_image_t *kept = draw_with(scratch, patterns, &scene, memos[frame / 3]);
            if (memcmp((const uint8_t *)kept, (const uint8_t *)fresh, sizeof *fresh) != 0)
                fail_msg("step %u, frame %zu", step, frame);
        }
        arena_reset(scratch);
    }
}

// Often 0 or tiny or huge, and otherwise ordinary.
static double wild(uint64_t key, uint64_t purpose) {
    static const double sizes[] = {0, 1e-300, 1e-30, 1e-6, 1, 1, 3, 3, 3, 10, 1e5};
    return sizes[random_below(key, purpose, COUNT_OF(sizes))] *
           (random_below(key, purpose + 100, 2) ? 1 : random_unit(key, purpose + 200));
}

static vec3_t wild_point(uint64_t key) {
    return (vec3_t){wild(key, 0) - wild(key, 1), wild(key, 2) - wild(key, 3), wild(key, 4) - wild(key, 5)};
}

static solid_t wild_solid(uint64_t key) {
    return (solid_t){(solid_shape_t)random_below(key, 0, 4),
                     wild_point(random_mix(key, 1)),
                     {wild(key, 2), wild(key, 3), wild(key, 4)},
                     wild(key, 5),
                     wild(key, 6),
                     wild(key, 7),
                     random_below(key, 8, SOLID_MAX_SIDES + 1),
                     vec3_unit(wild_point(random_mix(key, 9))),
                     wild(key, 10),
                     {1, 0.5F, 0, (float)MIN(wild(key, 11), 1)},
                     grey,
                     (solid_surface_t)random_below(key, 12, SURFACE_COUNT),
                     random_unit(key, 13),
                     wild(key, 14) + 1e-300,
                     key,
                     random_below(key, 15, 4) == 0};
}

// The sanitisers judge this too.
static void degenerate_scenes_have_finite_depths(void **state) {
    fixture_t *fixture = *state;
    const solid_patterns_t *patterns = solid_patterns_create(fixture->arena);
    arena_t *scratch = arena_child(fixture->arena);
    for (uint64_t trial = 0; trial < 200; trial++) {
        const uint64_t key = random_mix(7, trial);
        solid_t solids[6];
        for (size_t i = 0; i < COUNT_OF(solids); i++)
            solids[i] = wild_solid(random_mix(key, 10 + i));
        const solid_light_t light = {wild_point(random_mix(key, 0)), wild(key, 1), {16, 16, 16, 1}};
        vec3_t forward = wild_point(random_mix(key, 2));
        forward = hypot(forward.x, forward.y) < 1e-20 ? (vec3_t){0, 0, forward.z} : forward;
        solid_scene_t scene =
            scene_from(wild_point(random_mix(key, 3)), forward, 1e-3 + 30 * wild(key, 4), trial % 3 == 0);
        scene.haze = wild(key, 5);
        scene.hills = MIN(wild(key, 6), 30);
        scene.sun = vec3_unit(wild_point(random_mix(key, 7)));
        scene.sunlight = white;
        scene.background.a = (float)(trial % 4 > 0);
        scene.solids.items = solids;
        scene.solids.count = COUNT_OF(solids);
        scene.lights.items = &light;
        scene.lights.count = 1;
        draw_with(scratch, patterns, &scene, NULL);
        arena_reset(scratch);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_rotated_box_covers_its_exact_area),
        TEST(a_tapered_cylinder_is_a_trapezium_with_no_seams),
        TEST(a_rock_stays_inside_its_radius),
        TEST(the_ground_has_the_depth_of_a_plane_below_the_horizon),
        TEST(the_ground_cuts_off_what_is_under_it),
        TEST(an_outline_survives_what_is_drawn_behind_it),
        TEST(a_fading_solid_is_an_edge_all_over),
        TEST(a_shadow_falls_away_from_the_sun),
        TEST(each_of_many_solids_has_its_own_light),
        TEST(lights_brighten_and_shade_only_within_their_reach),
        TEST(a_glow_past_white_keeps_clear_of_pure_yellow),
        TEST(haze_hides_half_at_its_distance),
        TEST(hills_stay_under_their_angle),
        TEST(a_transparent_background_leaves_out_the_backdrop),
        TEST(tiles_leave_no_seams),
        TEST(a_pattern_stays_put_when_the_camera_moves),
        TEST(a_memo_changes_no_pixel),
        TEST(degenerate_scenes_have_finite_depths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
