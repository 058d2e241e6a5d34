// Reading or choosing a palette, and dithering to it.
#include "support/support.h"

#include "base/random.h"
#include "palette/builtin.h"
#include "palette/decode.h"
#include "palette/dither.h"
#include "palette/oklab.h"
#include "palette/quantize.h"

#include <string.h>

enum { SIDE = 4 };

static void random_color(uint64_t key, uint8_t rgb[3]) {
    for (size_t channel = 0; channel < 3; channel++)
        rgb[channel] = (uint8_t)random_below(key, channel, 256);
}

// The mean of a square of one colour, once it is dithered.
static void dithered_mean(dither_state_t *dither, const palette_t *palette, const uint8_t rgb[3],
                          double mean[3]) {
    uint8_t row[SIDE][3], indices[SIDE];
    for (size_t x = 0; x < SIDE; x++)
        memcpy(row[x], rgb, 3);
    memset(mean, 0, 3 * sizeof *mean);
    for (uint32_t y = 0; y < SIDE; y++) {
        dither_row(dither, (const uint8_t *)row, PIXELS_RGB, SIDE, y, indices);
        for (size_t x = 0; x < SIDE; x++) {
            const uint8_t *dot = palette->rgb[indices[x]];
            for (size_t channel = 0; channel < 3; channel++)
                mean[channel] += dot[channel] / (double)(SIDE * SIDE);
        }
    }
}

static void colors_that_fit_the_palette_are_exact(void **state) {
    const fixture_t *fixture = *state;
    for (uint32_t count = 1; count <= PALETTE_MAX_COLORS; count += 51) {
        uint8_t colors[PALETTE_MAX_COLORS][3];
        histogram_t *histogram = histogram_create(fixture->arena);
        for (uint32_t i = 0; i < count; i++) {
            random_color(random_mix(count, i), colors[i]);
            for (uint32_t times = 0; times <= i * i % 97; times++)
                histogram_add(histogram, colors[i]);
        }
        const palette_t palette = histogram_palette(fixture->arena, histogram, PALETTE_MAX_COLORS);
        assert_int_equal(palette.count, count);
        dither_state_t *dither = dither_create(fixture->arena, &palette);
        for (uint32_t i = 0; i < count; i++) {
            double mean[3];
            dithered_mean(dither, &palette, colors[i], mean);
            for (size_t channel = 0; channel < 3; channel++)
                assert_near(mean[channel], colors[i][channel], 0);
        }
    }
}

// Greys 16 apart leave a nearest colour up to 8 off, and eight dots bring that to 1.
static void a_dithered_area_has_the_color_that_was_asked_for(void **state) {
    const fixture_t *fixture = *state;
    palette_t greys = {.count = 16};
    for (uint32_t i = 0; i < greys.count; i++)
        memset(greys.rgb[i], (int)(16 * i), 3);
    dither_state_t *dither = dither_create(fixture->arena, &greys);
    for (uint8_t grey = 0; grey <= 240; grey++) {
        double mean[3];
        dithered_mean(dither, &greys, (const uint8_t[]){grey, grey, grey}, mean);
        assert_near(mean[1], grey, 1);
    }
}

static void no_pixels_give_one_color(void **state) {
    const fixture_t *fixture = *state;
    assert_int_equal(histogram_palette(fixture->arena, histogram_create(fixture->arena), 255).count, 1);
}

static void oklab_has_the_known_primaries(void **state) {
    (void)state;
    static const struct {
        uint8_t rgb[3];
        vec3_t lab;
    } known[] = {{{255, 255, 255}, {1, 0, 0}},
                 {{255, 0, 0}, {0.628, 0.225, 0.126}},
                 {{0, 255, 0}, {0.866, -0.234, 0.179}},
                 {{0, 0, 255}, {0.452, -0.032, -0.312}}};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        const vec3_t lab = oklab_of(known[i].rgb);
        assert_near(vec3_distance((vec3_t){lab.x, lab.y / OKLAB_CHROMA_WEIGHT, lab.z / OKLAB_CHROMA_WEIGHT},
                                  known[i].lab),
                    0, 0.001);
    }
}

// In RGB the grey is the nearer.
static void dim_fire_takes_a_red_and_not_a_grey(void **state) {
    const fixture_t *fixture = *state;
    const palette_t palette = palette_unpack((const uint32_t[]){0x484848, 0xC83020}, 2);
    assert_int_equal(dither_nearest(dither_create_paired(fixture->arena, &palette, 0),
                                    (const uint8_t[]){0x80, 0x28, 0x18}),
                     1);
}

// So no seam shows in a gradient, and a pixel changes only once as its colour drifts.
static void a_paired_pattern_fills_in_by_quarters(void **state) {
    const fixture_t *fixture = *state;
    const palette_t palette = palette_unpack((const uint32_t[]){0xC0C0C0, 0x404040}, 2);
    dither_state_t *dither = dither_create_paired(fixture->arena, &palette, 0.6);
    uint32_t before = 0, patterns = 0;
    for (uint8_t grey = 0x40; grey <= 0xC0; grey++) {
        uint32_t light = 0;
        for (uint32_t i = 0; i < SIDE * SIDE; i++)
            light |=
                (uint32_t)(dither_pixel(dither, (const uint8_t[]){grey, grey, grey}, i % SIDE, i / SIDE) == 0)
                << i;
        assert_int_equal(light & before, before);
        assert_int_equal(__builtin_popcount(light) % 4, 0);
        patterns += light != before;
        before = light;
    }
    assert_int_equal(patterns, 4);
}

static void a_small_palette_keeps_a_few_sparks_beside_much_smoke(void **state) {
    const fixture_t *fixture = *state;
    histogram_t *histogram = histogram_create(fixture->arena);
    for (uint32_t i = 0; i < 50000; i++) {
        const uint8_t grey = (uint8_t)(30 + random_below(1, i, 90));
        histogram_add(histogram,
                      i % 500 ? (const uint8_t[]){grey, grey, grey} : (const uint8_t[]){255, 160, 20});
    }
    const palette_t palette = histogram_small_palette(fixture->arena, histogram, 4);
    assert_int_equal(palette.count, 4);
    assert_memory_equal(palette.rgb[3], ((const uint8_t[]){255, 160, 20}), 3);
    assert_true(palette.rgb[0][0] < palette.rgb[1][0] && palette.rgb[1][0] < palette.rgb[2][0]);
}

static void a_small_palette_of_an_empty_picture_is_black(void **state) {
    const fixture_t *fixture = *state;
    const palette_t palette = histogram_small_palette(fixture->arena, histogram_create(fixture->arena), 4);
    assert_int_equal(palette.count, 1);
    assert_int_equal(rgb_pack(palette.rgb[0]), 0);
}

// Each holds #102030 and #ffa005.
static const char *const palette_files[] = {
    "GIMP Palette\nName: 2 of them\nColumns: 8\n#\n 16  32  48\tDark blue\n255 160   5\t#FFA005\n",
    "\xEF\xBB\xBFGIMP Palette\r\n#Colors: 2\r\n16\t32\t48\t102030\r\n\r\n255\t160\t5\t0",
    "GIMP Palette\nChannels: RGBA\n#\n0 0 0 0 Clear\n16 32 48 255 a\n255 160 5 128 b\n",
    "JASC-PAL\r\n0100\r\n2\r\n16 32 48\r\n255 160 5 255\r\n",
    "102030\r\nffa005\r\n",
    "# Mine\n#102030 // dark\n#00000000\n#FFA005ff",
    "[\"#102030\", \"0xffa005\"]",
    ";paint.net Palette File\n;Colors: 2\nFF102030\nFFffa005\n",
    "#facade\n10 20 30 0\rFF A0 5 # Orange\r",
    "16 32 48\n255 160 5\n",
};

static status_t decode(fixture_t *fixture, const char *text, palette_t *palette) {
    buffer_t file = {.arena = fixture->arena};
    buffer_puts(&file, text);
    return palette_decode(fixture->arena, &file, "file", palette, &fixture->diag);
}

static void palette_files_are_read_as_programs_save_them(void **state) {
    for (size_t i = 0; i < COUNT_OF(palette_files); i++) {
        palette_t palette;
        assert_ok(*state, decode(*state, palette_files[i], &palette));
        assert_int_equal(palette.count, 2);
        assert_memory_equal(palette.rgb, "\x10\x20\x30\xff\xa0\x05", 6);
    }
}

static void a_damaged_file_gives_colors_or_a_message(void **state) {
    fixture_t *fixture = *state;
    for (uint32_t i = 0; i < 2000; i++) {
        char *text = arena_printf(fixture->arena, "%s", palette_files[i % COUNT_OF(palette_files)]);
        text[random_below(i, 0, (uint32_t)strlen(text))] = "\0\n #$;09fx-"[random_below(i, 1, 11)];
        palette_t palette;
        const size_t messages = fixture->diag.messages.count;
        if (decode(fixture, text, &palette) == STATUS_OK)
            assert_in_range(palette.count, 1, 4);
        else
            assert_true(fixture->diag.messages.count > messages);
        fixture->diag = (diag_t){.arena = fixture->arena};
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(colors_that_fit_the_palette_are_exact),
        TEST(a_dithered_area_has_the_color_that_was_asked_for),
        TEST(no_pixels_give_one_color),
        TEST(oklab_has_the_known_primaries),
        TEST(dim_fire_takes_a_red_and_not_a_grey),
        TEST(a_paired_pattern_fills_in_by_quarters),
        TEST(a_small_palette_keeps_a_few_sparks_beside_much_smoke),
        TEST(a_small_palette_of_an_empty_picture_is_black),
        TEST(palette_files_are_read_as_programs_save_them),
        TEST(a_damaged_file_gives_colors_or_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
