// Shaded sprites and the film, against their formulas in floating point. `draw` holds every kernel to the
// same pixels.
#include "support/raster_fixture.h"

enum { SIDE = 48, LEFT = 40, TOP = 8 };

static double unit(double value) {
    return CLAMP(value, 0, 1);
}

static sprite_shading_t given_shading(const void *shadings, const sprite_t *sprite) {
    return ((const sprite_shading_t *)shadings)[sprite->material - 1];
}

static rgba_t random_color(uint64_t key, uint32_t draw, double most) {
    return (rgba_t){(float)random_between(key, draw, 0, most), (float)random_between(key, draw + 1, 0, most),
                    (float)random_between(key, draw + 2, 0, most), 1};
}

static uint8_t *plane_at(const test_frame_t *test, uint32_t cell, uint32_t plane, uint32_t x, uint32_t y) {
    const uint32_t sheet = cell * planes_sheets(*test->planes) + plane / SHEET_PLANES;
    return image_pixel(&test->textures[sheet].image, x, y) + plane % SHEET_PLANES;
}

// Two cells of noise, with light that is within its cover and normals that are at most 1 long. Rows come
// in equal pairs, since sampling takes in a 256th of the next row, which a steep ramp would magnify.
static void add_random_cells(test_frame_t *test, uint64_t key, const plane_set_t *planes, blend_t blend) {
    test->planes = planes;
    for (uint32_t i = 0; i < 2 * planes_sheets(*planes); i++)
        add_texture(test, noise(test, key + i, SIDE, SIDE, NOISE_COLORED, false), blend);
    const uint32_t cover = planes_cover(*planes);
    for (uint32_t i = 0; i < 2 * SIDE * SIDE; i++)
        for (uint32_t plane = 0; plane < planes_count(*planes); plane++) {
            const uint32_t cell = i % 2, x = i / 2 % SIDE, y = i / 2 / SIDE;
            uint8_t *value = plane_at(test, cell, plane, x, y);
            if (y % 2)
                *value = *plane_at(test, cell, plane, x, y - 1);
            else if (plane < cover)
                *value = (uint8_t)(*value * *plane_at(test, cell, cover, x, y) / 255);
            else if (planes->has_normals && plane > cover && plane <= cover + 2)
                *value = (uint8_t)(38 + *value * 180 / 255);
        }
}

static sprite_shading_t random_shading(arena_t *arena, uint64_t key, plane_set_t planes) {
    const uint32_t sheets = planes_sheets(planes);
    sprite_shading_t shading = {planes,
                                {{0, 1}, {sheets, sheets + 1}},
                                .mix = random_below(key, 0, 3) ? (float)random_unit(key, 1) : 0,
                                .erosion = (float)random_unit(key, 2),
                                .edge = (float)random_between(key, 3, 0.05, 1),
                                .color = random_color(key, 4, 1.5),
                                .heat = (float)random_between(key, 7, 0.3, 2),
                                .glow = random_color(key, 8, 1)};
    for (uint32_t i = 0; i < SHADING_LAMPS; i++) {
        const uint64_t lamp = random_mix(key, i);
        const vec3_t way = vec3_unit((vec3_t){random_between(lamp, 0, -1, 1), random_between(lamp, 1, -1, 1),
                                              random_between(lamp, 2, -1, 1)});
        shading.lamps[i] = (sprite_lamp_t){(float)way.x, (float)way.y, (float)way.z,
                                           (float)random_between(lamp, 3, 0, 3), random_color(lamp, 4, 0.7)};
    }
    if (planes.colored || random_below(key, 11, 3) == 0)
        return shading;
    heat_ramp_t *ramp = ARENA_NEW(arena, heat_ramp_t, 1);
    *ramp = (heat_ramp_t){.peak = (float)random_between(key, 12, 1, 3), .opaque = random_below(key, 13, 2)};
    for (uint32_t i = 0; i < 4 * HEAT_STEPS; i++)
        ramp->channels[i % 4][i / 4] =
            i % 4 == 3 && ramp->opaque ? 255 : (uint8_t)(i / 4 * 12 + random_below(key, 100 + i, 60));
    shading.ramp = ramp;
    return shading;
}

static double ramp_at(const heat_ramp_t *ramp, int channel, double heat) {
    const double place = unit(heat) * (HEAT_STEPS - 1);
    const size_t step = MIN((size_t)place, HEAT_STEPS - 2);
    const uint8_t *pair = &ramp->channels[channel][step];
    return (pair[0] + (pair[1] - pair[0]) * (place - (double)step)) / 255;
}

static double lamp_share(const sprite_lamp_t *lamp, const double *normal_planes, double cover) {
    const double x = 2 * normal_planes[0] - 1, y = 2 * normal_planes[1] - 1,
                 z = 1 - NORMAL_DROP * (x * x + y * y);
    return (fmax(x * lamp->x + y * lamp->y + z * lamp->z + lamp->wrap, 0) +
            LAMP_THROUGH * fmax(-lamp->z, 0) * (1 - cover)) /
           (1 + lamp->wrap);
}

// Light and cover.
static void shade_texel(const test_frame_t *test, const sprite_shading_t *shading, uint32_t x, uint32_t y,
                        double out[4]) {
    const plane_set_t set = shading->planes;
    const uint32_t count = planes_count(set), at = planes_cover(set);
    double planes[MAX_SHEETS * SHEET_PLANES] = {0};
    for (uint32_t i = 0; i < count; i++)
        planes[i] = (*plane_at(test, 0, i, x, y) * (1.0 - shading->mix) +
                     *plane_at(test, 1, i, x, y) * (double)shading->mix) /
                    255;
    const double kept =
        set.has_noise ? unit((planes[count - 1] - shading->erosion * (1 + shading->edge)) / shading->edge + 1)
                      : 1;
    const double cover = planes[at] * kept, grey = planes[0] * kept;
    const double heat = shading->heat > 1 ? grey * shading->heat : grey - (1 - shading->heat);
    const double alpha = shading->ramp ? ramp_at(shading->ramp, 3, heat) : 1;
    for (int c = 0; c < 3; c++) {
        double color = set.has_normals ? 0 : (&shading->color.r)[c];
        for (int i = 0; set.has_normals && i < SHADING_LAMPS; i++)
            color += lamp_share(&shading->lamps[i], &planes[at + 1], cover) * (&shading->lamps[i].color.r)[c];
        out[c] = color * (shading->ramp ? (grey + cover) / 2 : set.colored ? planes[c] * kept : grey);
        if (shading->ramp)
            out[c] += ramp_at(shading->ramp, c, heat) * shading->ramp->peak * (&shading->glow.r)[c] * cover;
        out[c] *= alpha;
    }
    out[3] = cover * alpha;
}

static plane_set_t plane_set(uint32_t bits) {
    return (plane_set_t){bits & 1, bits >> 1 & 1, bits >> 2 & 1};
}

// A texel to a pixel, so that nothing is filtered.
static void shading_follows_its_formula(void **state) {
    for (uint32_t key = 0; key < 48; key++) {
        test_frame_t test = frame_over(state, nothing);
        const plane_set_t planes = plane_set(key);
        add_random_cells(&test, 10 * (uint64_t)key, &planes, BLEND_ALPHA);
        const sprite_shading_t shading = random_shading(test.fixture->arena, key, planes);
        sprite_t sprite = square(0, SIDE, (rgba_t){0, 0, 0, 0.75F});
        sprite.material = 1;
        test.frame.shade = given_shading;
        test.frame.shader = &shading;
        add_layer(&test, key / 8 % 2 ? LAYER_SOFT : LAYER_SORTED, &sprite, 1);
        const image_t image = draw(&test);
        for (uint32_t i = 0; i < SIDE * SIDE; i += i % SIDE == SIDE - 1 ? SIDE + 1 : 1) {
            double expected[4];
            const uint32_t x = i % SIDE, y = i / SIDE;
            shade_texel(&test, &shading, x, y, expected);
            for (size_t c = 0; c < 4; c++)
                assert_near(image_pixel(&image, LEFT + x, TOP + y)[c], 255 * unit(0.75 * expected[c]), 2);
        }
    }
}

// Sprites of any size and angle, in every mode and among solids.
static void every_kernel_shades_alike(void **state) {
    enum { COUNT = 40 };
    for (uint32_t key = 0; key < 24; key++) {
        test_frame_t test = frame_over(state, key % 2 ? black : nothing);
        const plane_set_t planes = plane_set(key);
        add_random_cells(&test, key, &planes, (blend_t)(key / 3 % BLEND_COUNT));
        sprite_shading_t shadings[COUNT];
        sprite_t sprites[COUNT];
        for (uint32_t i = 0; i < COUNT; i++) {
            shadings[i] = random_shading(test.fixture->arena, random_mix(key, i), planes);
            sprites[i] = random_sprite(random_mix(key + 100, i), 1, 16 - 0.3 * i);
            sprites[i].material = (uint16_t)(i + 1);
        }
        test.frame.shade = given_shading;
        test.frame.shader = shadings;
        test.frame.film = (film_t){key % 5 ? 0.3F * (float)(key % 5) : 0, key % 5 > 2 ? 1 : 0, 0.3F, 20};
        add_layer(&test, (layer_mode_t)(key % 3), sprites, COUNT);
        add_solids(&test, 1);
        const image_t image = draw(&test);
        assert_true(red_sum(&image) > 1);
    }
}

// One cell fading into a copy of itself is the plain texture, so the reference knows how it is filtered.
static void a_shaded_sprite_is_sampled_as_a_plain_one(void **state) {
    static const plane_set_t planes = {.colored = true};
    for (uint32_t key = 0; key < 6; key++) {
        test_frame_t test = frame_over(state, black);
        for (int i = 0; i < 2; i++)
            add_texture(&test, noise(&test, key, 61, 61, NOISE_COLORED, key % 2), BLEND_PREMULTIPLIED);
        sprite_t sprites[20];
        sprite_shading_t shadings[COUNT_OF(sprites)];
        for (uint32_t i = 0; i < COUNT_OF(sprites); i++) {
            sprites[i] = random_sprite(random_mix(key, i), 1, 16 - 0.4 * i);
            sprites[i].material = (uint16_t)(i + 1);
            shadings[i] = (sprite_shading_t){
                planes, {{0}, {1}}, .mix = 0.4F, .color = {sprites[i].r, sprites[i].g, sprites[i].b, 1}};
        }
        test.planes = &planes;
        test.frame.shade = given_shading;
        test.frame.shader = shadings;
        add_layer(&test, (layer_mode_t)(key % 3), sprites, COUNT_OF(sprites));
        assert_like_reference(&test, 50);
    }
}

static double shoulder(double light) {
    const double room = 1 - FILM_KNEE, excess = light - FILM_KNEE;
    return excess > 0 ? FILM_KNEE + room * excess / (room + excess) : light;
}

static void roll_off(double light[3]) {
    const double high = fmax(fmax(light[0], light[1]), fmax(light[2], 1e-9));
    const double heat = unit((high - 1) / (FILM_WHITE - 1)), hue = FILM_HUE_KEPT * (1 - heat);
    for (int c = 0; c < 3; c++) {
        const double rolled = hue * light[c] * shoulder(high) / high + (1 - hue) * shoulder(light[c]);
        light[c] = 1 - (1 - rolled) * (1 - heat * heat);
    }
}

// Smoke in front of fire, so that light has to keep its range through the blending.
static void hot_light_rolls_off_to_white(void **state) {
    for (uint32_t key = 0; key < 30; key++) {
        test_frame_t test = frame_over(state, (rgba_t){0.2F, 0.1F, 0.3F, 1});
        const float exposure = (float)exp2(random_between(key, 0, -3, 2)),
                    gain = (float)random_between(key, 1, 0, 3);
        const sprite_t fire =
            square(add_white_texture(&test, BLEND_ADD), 40, (rgba_t){gain, 0.4F * gain, 0.1F * gain, 1});
        const sprite_t smoke =
            square(add_white_texture(&test, BLEND_ALPHA), 40, (rgba_t){0.3F, 0.3F, 0.3F, 0.4F});
        add_layer(&test, LAYER_SORTED, (sprite_t[]){fire, fire, fire}, 3);
        add_layer(&test, key % 2 ? LAYER_SOFT : LAYER_SORTED, &smoke, 1);
        test.frame.film.exposure = exposure;
        double expected[] = {0.2 + 3 * fire.r, 0.1 + 3 * fire.g, 0.3 + 3 * fire.b};
        for (int c = 0; c < 3; c++)
            expected[c] = (0.12 + 0.6 * expected[c]) * exposure;
        roll_off(expected);
        const image_t image = draw(&test);
        for (size_t c = 0; c < 3; c++)
            assert_near(image_pixel(&image, 64, 32)[c], 255 * expected[c], 1);
    }
}

static void light_under_the_knee_is_only_exposed(void **state) {
    size_t compared = 0;
    for (uint32_t key = 0; key < 6; key++) {
        test_frame_t test = frame_over(state, black);
        fill_at_random(&test, key, BLEND_COUNT);
        const float_image_t exact =
            reference_draw(test.fixture->arena, &test.frame, test.textures, WIDTH, HEIGHT);
        test.frame.film.exposure = 0.7F;
        const image_t image = draw(&test);
        for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++) {
            const float *pixel = exact.pixels[i];
            for (size_t c = 0; c < 3 && MAX(MAX(pixel[0], pixel[1]), pixel[2]) < 1; c++, compared++)
                assert_near(image.pixels[3 * i + c], 255 * 0.7 * pixel[c], 3);
        }
    }
    assert_true(compared > (size_t)WIDTH * HEIGHT * 6);
}

static void bloom_spreads_the_light_over_the_threshold(void **state) {
    test_frame_t test = frame_over(state, black);
    const sprite_t sprite = square(add_white_texture(&test, BLEND_ADD), 16, (rgba_t){0.4F, 0.2F, 0, 1});
    add_layer(&test, LAYER_SORTED, &sprite, 1);
    test.frame.film = (film_t){1, .bloom = 0.8F, .threshold = 0.45F, .radius = 8};
    const image_t dim = draw(&test);
    assert_near(red_sum(&dim), 256 * 0.4, 0.5);

    test.frame.film.threshold = 0.1F;
    const image_t image = draw(&test);
    assert_near(red_sum(&image), 256 * (0.4 + 0.8 * 0.3), 1.5);
    for (uint32_t away = 8; away < 24; away++) {
        const uint8_t *right = image_pixel(&image, 64 + away, 32);
        assert_near(right[1], right[0] / 2.0, 1);
        assert_true(right[0] <= right[-3] && (away > 12 || right[0] > 0));
        assert_near(image_pixel(&image, 63 - away, 32)[0], right[0], 1);
        assert_near(image_pixel(&image, 64, 32 + away)[0], right[0], 1);
        assert_near(image_pixel(&image, 64, 31 - away)[0], right[0], 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(shading_follows_its_formula),
        TEST(every_kernel_shades_alike),
        TEST(a_shaded_sprite_is_sampled_as_a_plain_one),
        TEST(hot_light_rolls_off_to_white),
        TEST(light_under_the_knee_is_only_exposed),
        TEST(bloom_spreads_the_light_over_the_threshold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
