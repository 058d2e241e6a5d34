// The trained displays: how smooth they are, how true to the heat, and what they refuse.
#include "support/support.h"

#include "c64/model/burn.h"
#include "c64/model/display.h"
#include "support/random_fire.h"

#include <math.h>
#include <string.h>

enum { BLOCK = 4, COLUMNS = 2 * SCREEN_COLUMNS, ROWS = 2 * SCREEN_ROWS, FIRST_STEP = 100, LAST_STEP = 300 };

// Each pixel counts as its colour's place in the ramp, and blocks of 4x4 are averaged.
typedef struct {
    double across, inside; // the mean difference between neighbouring blocks, level plus upright
    double error;          // the root of the mean square by which a cell differs from the place of its sums
} blockiness_t;

static const fire_t *build(fixture_t *fixture, preset_t *preset) {
    const fire_t *fire;
    assert_ok(fixture, fire_build(preset, &fire, &fixture->diag));
    return fire;
}

static const fire_t *gumbo(fixture_t *fixture, const char *display, uint32_t seed) {
    preset_t *preset = fixture_preset_file(fixture, "presets/gumbo.json");
    cJSON_AddStringToObject(preset->root, "display", display);
    cJSON_ReplaceItemInObject(preset->root, "seed", cJSON_CreateNumber(seed));
    if (strcmp(display, "multicolor") == 0) {
        cJSON_DeleteItemFromObject(preset->root, "ramp");
        cJSON_DeleteItemFromArray(cJSON_GetObjectItem(preset->root, "show"), 1);
    }
    return build(fixture, preset);
}

static double place_of_sum(const stop_list_t *stops, double sum) {
    double place = 0;
    for (const stop_t *stop = stops->items + 1; stop < stops->items + stops->count; stop++)
        place += CLAMP((sum - stop[-1].at) / (stop->at - stop[-1].at), 0, 1);
    return place;
}

static void average_blocks(const burn_t *burn, double blocks[ROWS][COLUMNS]) {
    const stop_list_t *stops = &burn->fire->settings->ramp;
    uint32_t places[VIC_COLORS] = {0};
    for (uint32_t i = 0; i < stops->count; i++)
        places[stops->items[i].color] = i;
    vic_screen_t screen;
    burn_screen(burn, &screen);
    memset(blocks, 0, sizeof(double[ROWS][COLUMNS]));
    for (uint32_t y = 0; y < ROWS * BLOCK; y++) {
        for (uint32_t x = 0; x < COLUMNS * BLOCK; x++) {
            const uint32_t cell = y / GLYPH_SIDE * SCREEN_COLUMNS + x / GLYPH_SIDE;
            const uint8_t color = display_pixel(burn->fire, screen.backgrounds, screen.codes[cell],
                                                screen.colors[cell], x % GLYPH_SIDE, y % GLYPH_SIDE);
            blocks[y / BLOCK][x / BLOCK] += places[color] / (double)(BLOCK * BLOCK);
        }
    }
}

static void add_step(const burn_t *burn, blockiness_t *totals) {
    double blocks[ROWS][COLUMNS];
    average_blocks(burn, blocks);
    for (uint32_t y = 0; y < ROWS; y++) {
        for (uint32_t x = 0; x < COLUMNS; x++) {
            if (x + 1 < COLUMNS)
                *(x % 2 ? &totals->across : &totals->inside) +=
                    fabs(blocks[y][x] - blocks[y][x + 1]) / (ROWS * (SCREEN_COLUMNS - x % 2));
            if (y + 1 < ROWS)
                *(y % 2 ? &totals->across : &totals->inside) +=
                    fabs(blocks[y][x] - blocks[y + 1][x]) / (COLUMNS * (SCREEN_ROWS - y % 2));
        }
    }
    for (size_t y = 0; y < SCREEN_ROWS; y++) {
        for (size_t x = 0; x < SCREEN_COLUMNS; x++) {
            const double own = burn->sums[y][x],
                         top = burn->fire->slopes.cells[y][x] ? burn->sums[y - 1][x] : own;
            const double shown = (blocks[2 * y][2 * x] + blocks[2 * y][2 * x + 1] + blocks[2 * y + 1][2 * x] +
                                  blocks[2 * y + 1][2 * x + 1]) /
                                 4;
            totals->error +=
                pow(shown - place_of_sum(&burn->fire->settings->ramp, (top + own) / 2), 2) / SCREEN_CELLS;
        }
    }
}

static blockiness_t measure(const fire_t *fire) {
    enum { EVERY = 3 };
    blockiness_t totals = {0};
    uint32_t count = 0;
    burn_t burn;
    burn_init(&burn, fire);
    for (uint32_t t = 0; t <= LAST_STEP; t++) {
        burn_step(&burn);
        if (t >= FIRST_STEP && t % EVERY == 0) {
            add_step(&burn, &totals);
            count++;
        }
    }
    return (blockiness_t){totals.across / count, totals.inside / count, sqrt(totals.error / count)};
}

static double blockiness(blockiness_t measured) {
    return (measured.across - measured.inside) / (measured.across + measured.inside);
}

static void test_the_blocks_go_and_the_heat_stays(void **state) {
    for (uint32_t seed = 101; seed <= 103; seed++) {
        const blockiness_t flat = measure(gumbo(*state, "ecm", seed)),
                           smooth = measure(gumbo(*state, "smooth", seed)),
                           wide = measure(gumbo(*state, "multicolor", seed));
        assert_near(blockiness(flat), 0.83, 0.03);
        assert_near(blockiness(smooth), 0.45, 0.05);
        assert_near(smooth.across / flat.across, 0.71, 0.04);
        assert_near(smooth.error, 0, 0.08);
        assert_near(blockiness(wide), 0.28, 0.07);
        assert_near(wide.error, 0, 0.08);
    }
}

// In every line, the pixels that are set come before the others in the dither.
static void test_all_glyphs_follow_one_dither(void **state) {
    const fire_t *fire = gumbo(*state, "smooth", 1);
    for (uint32_t line = 0; line < display_charset_bytes(fire); line++) {
        const uint8_t *ranks = fire->dither + (size_t)(line % GLYPH_SIDE) * GLYPH_SIDE;
        for (uint32_t set = 0; set < GLYPH_SIDE; set++)
            for (uint32_t clear = 0; clear < GLYPH_SIDE; clear++)
                if (fire->charset[line] & 0x80 >> set && !(fire->charset[line] & 0x80 >> clear))
                    assert_true(ranks[set] < ranks[clear]);
    }
}

static void assert_is_solid(const fire_t *fire, const ramp_t *ramp, uint8_t code, uint8_t color,
                            uint8_t wanted) {
    for (uint32_t i = 0; i < GLYPH_PIXELS; i++)
        assert_int_equal(display_pixel(fire, ramp->backgrounds, code, color, i % GLYPH_SIDE, i / GLYPH_SIDE),
                         wanted);
}

// What the optimiser counts on.
static void assert_keeps_the_rules(const fire_t *fire, const ramp_t *ramp, uint8_t dark) {
    const slopes_t *slopes = &fire->slopes;
    assert_is_solid(fire, ramp, ramp->blank_code, ramp->first_color, ramp->first_color);
    assert_is_solid(fire, ramp, ramp->charcodes[dark], ramp->colcodes[dark], ramp->first_color);
    for (uint32_t above = 0; ramp->slope_pages && above < RAMP_SUMS; above++) {
        const uint8_t *codes = ramp->slope_pages[slopes->levels[above]].codes;
        assert_int_equal(slopes->levels[above] == 0, above <= dark);
        assert_true(above > dark || codes[0] == ramp->charcodes[0]);
        for (uint32_t own = 0; own < RAMP_SUMS; own++) {
            const uint8_t sum = slopes_color_sum(slopes, (uint8_t)above, (uint8_t)own);
            assert_true(own > dark || codes[own] == codes[0]);
            assert_true(!display_rules(fire)->writes_colors || codes[own] >> 7 == ramp->charcodes[sum] >> 7);
            assert_true(!slopes->colors_by_code ||
                        ramp_color_of_code(ramp, codes[own]) == ramp->colcodes[sum]);
            assert_true(sum >= slopes_color_sum(slopes, (uint8_t)(MAX(above, 1) - 1), (uint8_t)own));
        }
    }
}

static void test_the_tables_of_random_fires_keep_the_rules(void **state) {
    uint32_t trained = 0;
    for (uint64_t seed = 0; seed < 80; seed++) {
        const fire_t *fire =
            build(*state, fixture_preset(*state, "%s", random_fire(((fixture_t *)*state)->arena, seed)));
        cell_grid_t dark;
        display_dark_sums(fire, dark);
        for (size_t i = 0; display_rules(fire)->trained && i < fire->scenes.count; i++)
            assert_keeps_the_rules(fire, fire->scenes.items[i].ramp, dark[0][0]);
        trained += display_rules(fire)->trained;
    }
    assert_in_range(trained, 15, 80);
}

static void test_slopes_limits_the_cells_and_masks_end_them(void **state) {
    static const uint32_t limits[] = {0, 5, 1000}, counts[] = {0, 5, 7};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        preset_t *preset =
            fixture_preset(*state,
                           "{'target': 'c64', 'display': 'smooth', 'area': {'width': 3, 'height': 4}, "
                           "'mask': ['...', '.#.', '...', '...'], 'slopes': %u}",
                           limits[i]);
        const slopes_t *slopes = &build(*state, preset)->slopes;
        uint32_t count = 0;
        for (uint32_t cell = 0; cell < SCREEN_CELLS; cell++)
            count += slopes->cells[cell / SCREEN_COLUMNS][cell % SCREEN_COLUMNS] != 0;
        assert_int_equal(count, counts[i]);
        assert_false(slopes->cells[1][1] || slopes->cells[2][1]);
    }
}

static preset_t *multicolor(fixture_t *fixture, const char *first, const char *second) {
    return fixture_preset(
        fixture, "{'target': 'c64', 'display': 'multicolor', 'show': [{'ramp': [%s]}, {'ramp': [%s]}]}",
        first, second);
}

static void test_multicolor_keeps_one_colour_in_colour_ram_if_it_can(void **state) {
    const fire_t *fire = build(
        *state,
        multicolor(*state,
                   "{'at': 9, 'color': 'black'}, {'at': 60, 'color': 'red'}, {'at': 120, 'color': 'yellow'}",
                   "{'at': 9, 'color': 'blue'}, {'at': 60, 'color': 'orange'}, {'at': 90, 'color': "
                   "'yellow'}, {'at': 120, 'color': 'white'}"));
    assert_int_equal(fire->scenes.items[0].ramp->colcodes[0], MULTICOLOR_FLAG | 7);
    assert_int_equal(fire->scenes.items[1].ramp->colcodes[RAMP_SUMS - 1], MULTICOLOR_FLAG | 7);
}

static void test_multicolor_names_the_stops_that_it_cannot_show(void **state) {
    fixture_t *fixture = *state;
    const fire_t *fire;
    preset_t *preset = multicolor(fixture,
                                  "{'at': 1, 'color': 0}, {'at': 2, 'color': 2}, {'at': 3, 'color': 0}, "
                                  "{'at': 4, 'color': 8}, {'at': 5, 'color': 7}, {'at': 6, 'color': 1}",
                                  "{'at': 16, 'color': 'brown'}, {'at': 32, 'color': 'orange'}");
    assert_int_equal(fire_build(preset, &fire, &fixture->diag), STATUS_BAD_INPUT);
    assert_message(fixture, "show[0].ramp[5]: multicolor shows four colours, and these stops have 5");
    assert_message(fixture, "stop 3: $04 orange\n  stop 4: $05 yellow\n  stop 5: $06 white");
    assert_message(fixture, "show[1].ramp[0]: in multicolor, colour RAM gives only colours 0-7");
    assert_message(fixture, "stop 0: $10 brown\n  stop 1: $20 orange");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(test_the_blocks_go_and_the_heat_stays),
        TEST(test_all_glyphs_follow_one_dither),
        TEST(test_the_tables_of_random_fires_keep_the_rules),
        TEST(test_slopes_limits_the_cells_and_masks_end_them),
        TEST(test_multicolor_keeps_one_colour_in_colour_ram_if_it_can),
        TEST(test_multicolor_names_the_stops_that_it_cannot_show),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
