#include "support/support.h"

#include "base/random.h"
#include "c64/model/fire.h"

static const ramp_t *first_ramp(fixture_t *fixture, preset_t *preset) {
    const fire_t *fire;
    assert_ok(fixture, fire_build(preset, &fire, &fixture->diag));
    return fire->scenes.items[0].ramp;
}

static uint32_t pixels_of(const ramp_t *ramp, uint32_t sum, uint32_t color) {
    const uint32_t glyph = ramp->charcodes[sum] % ECM_GLYPHS;
    const uint32_t set = glyph == GLYPH_SOLID ? GLYPH_PIXELS : glyph;
    return (ramp->colcodes[sum] == color ? set : 0) +
           (ramp->backgrounds[ramp->charcodes[sum] / ECM_GLYPHS] == color ? GLYPH_PIXELS - set : 0);
}

static void assert_shows(const ramp_t *ramp, const stop_t *stops, uint32_t count) {
    for (uint32_t sum = 0; sum < stops[0].at; sum++)
        assert_int_equal(pixels_of(ramp, sum, stops[0].color), GLYPH_PIXELS);
    for (uint32_t sum = stops[count - 1].at; sum < RAMP_SUMS; sum++)
        assert_int_equal(pixels_of(ramp, sum, stops[count - 1].color), GLYPH_PIXELS);
    for (const stop_t *a = stops, *b = a + 1; b < stops + count; a++, b++) {
        for (uint32_t sum = a->at; sum < b->at; sum++) {
            if (a->color == b->color || sum == a->at) {
                assert_int_equal(pixels_of(ramp, sum, a->color), GLYPH_PIXELS);
                continue;
            }
            assert_int_equal(pixels_of(ramp, sum, a->color) + pixels_of(ramp, sum, b->color), GLYPH_PIXELS);
            assert_near(pixels_of(ramp, sum, b->color), (sum - a->at) * 64.0 / (b->at - a->at), 1);
        }
    }
}

// Whether `left` more backgrounds can give every blend one, by trying both ends of the first that has none.
static bool can_cover(const stop_t *stops, uint32_t count, uint32_t backgrounds, uint32_t left) {
    for (const stop_t *a = stops, *b = a + 1; b < stops + count; a++, b++)
        if (a->color != b->color && b->at - a->at > 1 && !(backgrounds & (1U << a->color | 1U << b->color)))
            return left > 0 && (can_cover(stops, count, backgrounds | 1U << a->color, left - 1) ||
                                can_cover(stops, count, backgrounds | 1U << b->color, left - 1));
    return true;
}

static void random_ramps_are_shown_exactly_when_ecm_can(void **state) {
    fixture_t *fixture = *state;
    uint32_t refused = 0;
    for (uint64_t key = 0; key < 400; key++) {
        stop_t stops[24] = {0};
        const uint32_t count = 1 + random_below(key, 100, COUNT_OF(stops));
        const uint32_t colors = key % 2 ? VIC_COLORS : 5;
        for (uint32_t i = 0, at = 0; i < count; i++) {
            at += random_below(key, 2 * i, random_below(key, 200 + i, 4) ? 500 / count : 3);
            stops[i] = (stop_t){.at = MIN(at, 255), .color = random_below(key, 2 * i + 1, colors)};
        }
        ramp_t ramp;
        const status_t status = ramp_solve(&(stop_list_t){stops, count}, &ramp, &fixture->diag);
        assert_int_equal(status == STATUS_OK, can_cover(stops, count, 0, ECM_BACKGROUNDS));
        if (status == STATUS_OK)
            assert_shows(&ramp, stops, count);
        else
            refused++;
    }
    assert_in_range(refused, 20, 200);
}

static void the_long_ramp_has_the_articles_backgrounds_and_foregrounds(void **state) {
    const ramp_t *ramp = first_ramp(*state, fixture_preset_file(*state, "presets/long-ramp.json"));
    assert_memory_equal(ramp->backgrounds, ((uint8_t[]){0x07, 0x08, 0x02, 0x0B}), 4);
    const uint8_t foregrounds[] = {0x00, 0x09, 0x09, 0x04, 0x04, 0x0A, 0x0A, 0x01};
    for (uint32_t band = 0; band < 8; band++) {
        assert_int_equal(ramp->colcodes[band * 32 + 16], foregrounds[band]);
        assert_int_equal(ramp->charcodes[band * 32 + 16] >> 6, 3 - band / 2);
    }
}

static void bit_7_picks_between_gumbos_two_foregrounds(void **state) {
    const ramp_t *ramp = first_ramp(*state, fixture_preset_file(*state, "presets/gumbo.json"));
    assert_int_equal(ramp->charcodes[0], 0);
    for (uint32_t sum = 0; sum < RAMP_SUMS; sum++) {
        assert_int_equal(ramp->colcodes[sum], sum > 0x60 ? 7 : 2);
        assert_int_equal(ramp->charcodes[sum] >> 7, sum > 0x60);
    }
}

static void three_colors_need_one_foreground(void **state) {
    const ramp_t *ramp = first_ramp(
        *state, fixture_preset(*state, "{'target': 'c64', 'ramp': [{'at': 9, 'color': 'blue'},"
                                       "{'at': 99, 'color': 'Light Gray'}, {'at': 199, 'color': 1}]}"));
    for (uint32_t sum = 0; sum < RAMP_SUMS; sum++)
        assert_int_equal(ramp->colcodes[sum], 15);
}

static void a_fifth_background_is_refused_with_its_stops(void **state) {
    fixture_t *fixture = *state;
    stop_t stops[12];
    for (uint32_t i = 0; i < COUNT_OF(stops); i++)
        stops[i] = (stop_t){.at = 16 * i, .color = i};
    const stop_list_t list = {stops, COUNT_OF(stops)};
    ramp_t ramp;
    assert_int_equal(ramp_solve(&list, &ramp, &fixture->diag), STATUS_BAD_INPUT);
    assert_message(fixture, "ECM has four backgrounds");
    assert_message(fixture, "five:\n  stops 0 and 1: $00 black to $10 white\n  stops 2 and 3:");
    assert_message(fixture, "stops 8 and 9: $80 orange to $90 brown\ndrop");
    assert_ok(fixture, ramp_solve_plain(&list, &ramp, &fixture->diag));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(random_ramps_are_shown_exactly_when_ecm_can),
        TEST(the_long_ramp_has_the_articles_backgrounds_and_foregrounds),
        TEST(bit_7_picks_between_gumbos_two_foregrounds),
        TEST(three_colors_need_one_foreground),
        TEST(a_fifth_background_is_refused_with_its_stops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
