#include "support/support.h"

#include "particles/texture/texture.h"

#include <math.h>
#include <string.h>

static texture_t load(fixture_t *fixture, const char *name) {
    texture_t texture;
    assert_ok(fixture, texture_load(fixture->arena, fixture_preset(fixture, "{'target': 'particles'}"), name,
                                    NOWHERE, &texture, &fixture->diag));
    return texture;
}

static size_t image_bytes(const image_t *image) {
    return image_row_bytes(image) * image->height;
}

// A texture that repeats has a left side that leads on from its right, where another is clear.
static void check_variant(const image_t *image, bool repeats) {
    const uint32_t last = image->width - 1;
    assert_int_equal(image->height, image->width);
    assert_int_equal(image->width & last, 0);
    for (uint32_t i = 0; i <= last; i++) {
        const uint8_t left = image_pixel(image, 0, i)[3], right = image_pixel(image, last, i)[3];
        assert_int_equal(image_pixel(image, i, 0)[3] | image_pixel(image, i, last)[3], 0);
        assert_near(left, repeats ? right : 0, repeats ? 8 : 0);
        assert_true(repeats || right == 0);
    }
    uint8_t densest = 0;
    for (size_t i = 3; i < image_bytes(image); i += PIXELS_RGBA)
        densest = MAX(densest, image->pixels[i]);
    assert_in_range(densest, 128, 255);
}

static void variants_differ_and_are_clear_along_the_border(void **state) {
    fixture_t *fixture = *state;
    for (uint32_t index = 0; texture_builtin_names[index]; index++) {
        const texture_t texture = texture_builtin(fixture->arena, index);
        assert_int_equal(texture.variant_count, TEXTURE_MAX_VARIANTS);
        for (size_t i = 0; i < texture.variant_count; i++) {
            const image_t *image = &texture.variants[i];
            check_variant(image, strcmp(texture_builtin_names[index], "trail") == 0);
            for (size_t other = 0; other < i; other++)
                assert_memory_not_equal(image->pixels, texture.variants[other].pixels, image_bytes(image));
        }
    }
}

static void flame_is_orange_and_puff_and_glow_are_neutral(void **state) {
    const texture_t flame = load(*state, "flame"), puff = load(*state, "Puff"), glow = load(*state, "glow");
    for (size_t i = 0; i < image_bytes(&flame.variants[0]); i += PIXELS_RGBA) {
        const uint8_t *fire = flame.variants[0].pixels + i;
        assert_true(fire[0] > fire[1] && fire[1] > fire[2]);
    }
    const image_t neutrals[] = {puff.variants[0], glow.variants[0]};
    for (const image_t *image = neutrals; image < neutrals + COUNT_OF(neutrals); image++)
        for (size_t i = 0; i < image_bytes(image); i += PIXELS_RGBA)
            assert_true(image->pixels[i] == image->pixels[i + 1] && image->pixels[i] == image->pixels[i + 2]);
}

// The mean distance of a texel from the mean of four others, a thirty-second of the side away.
static double detail(const image_t *image) {
    const uint32_t step = image->width / 32;
    double sum = 0, count = 0;
    for (uint32_t y = image->height / 4; y < image->height * 3 / 4; y++)
        for (uint32_t x = image->width / 4; x < image->width * 3 / 4; x++) {
            const int around = image_pixel(image, x - step, y)[1] + image_pixel(image, x + step, y)[1] +
                               image_pixel(image, x, y - step)[1] + image_pixel(image, x, y + step)[1];
            sum += fabs(image_pixel(image, x, y)[1] - around / 4.0);
            count++;
        }
    return sum / count;
}

static void smoke_and_fire_have_far_more_detail_than_a_blurred_disc(void **state) {
    fixture_t *fixture = *state;
    const texture_t glow = load(fixture, "glow"), billows[] = {load(fixture, "puff"), load(fixture, "flame")};
    const image_t disc = texture_premultiplied(fixture->arena, &glow.variants[0]);
    for (size_t i = 0; i < COUNT_OF(billows); i++)
        for (size_t variant = 0; variant < billows[i].variant_count; variant++) {
            const image_t image = texture_premultiplied(fixture->arena, &billows[i].variants[variant]);
            assert_true(detail(&image) > 5 * detail(&disc));
        }
}

static void premultiplying_rounds_to_the_nearest(void **state) {
    fixture_t *fixture = *state;
    uint8_t pixels[] = {255, 101, 1, 128, 255, 255, 255, 0, 1, 2, 3, 255};
    const uint8_t expected[] = {128, 51, 1, 128, 0, 0, 0, 0, 1, 2, 3, 255};
    const image_t image = {.width = 3, .height = 1, .format = PIXELS_RGBA, .pixels = pixels};
    assert_memory_equal(texture_premultiplied(fixture->arena, &image).pixels, expected, sizeof expected);
}

static void a_png_is_read_from_beside_the_preset(void **state) {
    fixture_t *fixture = *state;
    preset_t *preset = fixture_preset_file(fixture, "tests/bench/bench-smoke.json");
    texture_t texture;
    assert_ok(fixture,
              texture_load(preset->arena, preset, "bench-puff.png", NOWHERE, &texture, &fixture->diag));
    assert_int_equal(texture.variant_count, 1);
    assert_int_equal(texture.variants[0].format, PIXELS_RGBA);
    assert_int_equal(preset->files.count, 1);
    assert_int_equal(
        texture_load(preset->arena, preset, "bench-smoke.json", NOWHERE, &texture, &fixture->diag),
        STATUS_BAD_INPUT);
    assert_message(fixture, "PNG");
}

static void a_misspelt_name_gets_the_nearest(void **state) {
    fixture_t *fixture = *state;
    texture_t texture;
    assert_int_equal(texture_load(fixture->arena, fixture_preset(fixture, "{'target': 'particles'}"), "flmae",
                                  NOWHERE, &texture, &fixture->diag),
                     STATUS_BAD_INPUT);
    assert_message(fixture, "did you mean \"flame\"?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(variants_differ_and_are_clear_along_the_border),
        TEST(flame_is_orange_and_puff_and_glow_are_neutral),
        TEST(smoke_and_fire_have_far_more_detail_than_a_blurred_disc),
        TEST(premultiplying_rounds_to_the_nearest),
        TEST(a_png_is_read_from_beside_the_preset),
        TEST(a_misspelt_name_gets_the_nearest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
