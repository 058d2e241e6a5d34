// The raster's windows against a machine that is stepped cycle by cycle, and the list of delays.
#include "support/support.h"

#include "base/random.h"
#include "c64/beam/delays.h"
#include "c64/beam/lag.h"

// The cycles that the fire has run when the VIC has fetched each row for the first and the second time, if it
// is called at `start` and the host's interrupt takes `load` cycles from `load_line` on.
static void step_machine(video_t video, uint32_t start, uint32_t load, uint32_t load_line,
                         int32_t fetched[2][SCREEN_ROWS]) {
    const video_standard_t *standard = &video_standards[video];
    const uint32_t frame = standard->lines * standard->line_cycles;
    uint32_t busy = 0;
    int32_t run = 0;
    for (uint32_t time = 0; time < 4 * frame; time++) {
        const uint32_t line = time % frame / standard->line_cycles, cycle = time % standard->line_cycles;
        const bool bad = line >= 51 && line < 251 && line % 8 == 3;
        busy = line == load_line && cycle == 0 ? load : busy;
        if (bad && cycle == 11 && time >= 2 * frame)
            fetched[time / frame - 2][(line - 51) / 8] = run;
        if (bad && cycle >= 11 && cycle < 54)
            continue;
        run += time >= start && busy == 0;
        busy -= busy > 0;
    }
}

static void test_a_window_lies_between_two_fetches_under_any_stated_load(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        const video_t video = random_below(seed, 0, VIDEO_COUNT);
        const video_standard_t *standard = &video_standards[video];
        const host_settings_t host = {.cycles = random_below(seed, 1, 2) * random_below(seed, 2, 6000),
                                      .line = random_below(seed, 3, 263),
                                      .has_line = random_below(seed, 4, 2)};
        const int32_t line = (int32_t)random_below(seed, 5, 500) - 250;
        const beam_window_t window = beam_window((beam_t){.video = video, .host = &host}, line);
        const uint32_t start = (uint32_t)(line + 2 * (int32_t)standard->lines) * standard->line_cycles;
        int32_t idle[2][SCREEN_ROWS], loaded[2][SCREEN_ROWS];
        step_machine(video, start, 0, 0, idle);
        step_machine(video, start + BEAM_CALL_LINES * standard->line_cycles, host.cycles, host.line, loaded);
        for (size_t row = 0; row < SCREEN_ROWS; row++) {
            assert_true(idle[0][row] == 0 ||
                        (window.opens[row] > idle[0][row] && window.opens[row] < idle[0][row] + 160));
            assert_true(window.closes[row] <= loaded[1][row]);
            assert_true(host.cycles > 0 || window.closes[row] >= loaded[1][row] - 165);
        }
    }
}

static void test_each_step_gets_a_delay_in_its_range(void **state) {
    arena_t *arena = ((fixture_t *)*state)->arena;
    enum { SLOTS = 900 };
    const scene_slots_t scenes[] = {{0, 300, 300}, {300, 600, 40}};
    const slot_map_t map = {scenes, COUNT_OF(scenes)};
    delay_range_t ranges[SLOTS] = {0};
    assert_null(delays_list(arena, ranges, map, 100));
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        const uint32_t least = slot < 500 ? slot * 20 + random_below(0, slot, 400) : 0;
        ranges[slot] = (delay_range_t){least, least + 60 + random_below(1, slot, 20) * 500};
    }
    for (uint32_t max_bytes = 200; max_bytes <= 2000; max_bytes *= 10) {
        const delay_list_t *list = delays_list(arena, ranges, map, max_bytes);
        assert_in_range(list->bytes.size, 2, max_bytes);
        const uint32_t unit = list->turns * DELAY_TURN_CYCLES + DELAY_UNIT_CYCLES;
        for (size_t scene = 0; scene < map.count; scene++) {
            const uint8_t *run = list->bytes.data + list->starts[scene];
            for (uint32_t step = 0; step < (scene ? 2000 : 300); run += 2) {
                run = run[0] == 0 ? list->bytes.data + list->loops[scene] : run;
                for (uint32_t end = step + run[0]; step < end; step++) {
                    const uint32_t slot = slot_of(scenes[scene], step);
                    assert_int_equal(run[1] * unit, list->cycles[slot]);
                    assert_in_range(list->cycles[slot], ranges[slot].least, ranges[slot].most);
                }
            }
        }
    }
}

static void a_show_catches_up_if_it_is_never_far_behind(void **state) {
    (void)state;
    const host_settings_t host = {0};
    const beam_t beam = {VIDEO_PAL, &host, true};
    step_times_t steps[] = {{.cycles = 40000}, {.cycles = 38000}, {.cycles = 30000}, {.cycles = 100}};
    uint32_t lags[COUNT_OF(steps)];
    assert_true(lag_follow(beam, (step_times_list_t){steps, 4}, lags));
    assert_true(lags[0] == 0 && lags[1] > 0 && lags[2] > lags[1] && lags[3] == 0);
    assert_int_equal(chase_needed_frames(beam, (step_times_list_t){steps, 4}), 2);
    assert_int_equal(chase_needed_frames(beam, (step_times_list_t){steps, 2}), 3);
    steps[2].recolors = true;
    assert_false(lag_follow(beam, (step_times_list_t){steps, 4}, NULL));

    const step_times_t stalled[5] = {{.cycles = 120000}};
    assert_false(lag_follow(beam, (step_times_list_t){stalled, COUNT_OF(stalled)}, NULL));
}

// A step that writes its rows evenly from the top down, in the last `writing` of its cycles.
static step_times_t even_step(uint32_t cycles, uint32_t writing) {
    step_times_t step = {.cycles = cycles};
    for (uint32_t row = 0, time = cycles - writing; row < SCREEN_ROWS; row++, time += writing / SCREEN_ROWS)
        step.writes[row] = (write_times_t){time + 1, time + writing / SCREEN_ROWS};
    return step;
}

static uint32_t torn_on_its_line(arena_t *arena, video_t video, step_times_t step) {
    const host_settings_t host = {0};
    const beam_t beam = {.video = video, .host = &host};
    const step_times_list_t steps = {&step, 1};
    return chase_torn_frames(arena, beam, chase_line(arena, beam, steps), steps);
}

// The window is about a frame and a half long, and each further frame that the writes take is torn.
static void test_a_step_that_cannot_fit_tears_the_fewest_frames(void **state) {
    arena_t *arena = ((fixture_t *)*state)->arena;
    for (video_t video = 0; video < VIDEO_COUNT; video++) {
        const uint32_t frame = video == VIDEO_PAL ? 18581 : 16020;
        for (uint32_t frames = 0; frames < 12; frames++) {
            const uint32_t writing = 24000 + frames * frame;
            assert_int_equal(torn_on_its_line(arena, video, even_step(writing, writing)), frames);
            assert_int_equal(torn_on_its_line(arena, video, even_step(writing + 170000, writing)), frames);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_show_catches_up_if_it_is_never_far_behind),
        TEST(test_a_window_lies_between_two_fetches_under_any_stated_load),
        TEST(test_a_step_that_cannot_fit_tears_the_fewest_frames),
        TEST(test_each_step_gets_a_delay_in_its_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
