// Choosing a palette, and dithering to it.
#include "support/support.h"

#include "base/random.h"
#include "image/dither.h"
#include "image/quantize.h"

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

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(colors_that_fit_the_palette_are_exact),
        TEST(a_dithered_area_has_the_color_that_was_asked_for),
        TEST(no_pixels_give_one_color),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
