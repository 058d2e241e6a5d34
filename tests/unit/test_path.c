// Flights, splines, and the fits by which Torque3D follows them.
#include "support/support.h"

#include "base/file.h"
#include "base/random.h"
#include "particles/scene/settings.h"
#include "path/listing.h"
#include "preset/json.h"
#include "torque/engine/fit.h"

static void assert_close(vec3_t point, vec3_t expected, double tolerance) {
    assert_near(vec3_distance(point, expected), 0, tolerance);
}

static status_t try_draw(fixture_t *fixture, const char *path, uint32_t set, route_list_t *routes) {
    scene_settings_t *settings = ARENA_NEW(fixture->arena, scene_settings_t, 1);
    const preset_t *preset = fixture_preset(fixture, "{'target': 'particles', 'paths': {'p': %s}}", path);
    TRY(preset_read(preset, &scene_type, settings, &fixture->diag));
    return path_draw(fixture->arena, settings->paths.items, settings->seed, set, routes, &fixture->diag);
}

static route_list_t draw(fixture_t *fixture, const char *path) {
    route_list_t routes = {0};
    assert_ok(fixture, try_draw(fixture, path, 0, &routes));
    return routes;
}

static vec3_t end_of(const route_t *route) {
    return route_position(route, route->duration);
}

static double figure(const route_t *route, int which) {
    return listing_figures(route).values[which];
}

static double item(const cJSON *list, int index) {
    return cJSON_GetArrayItem(list, index)->valuedouble;
}

static void splines_match_the_engine(void **state) {
    fixture_t *fixture = *state;
    buffer_t text = {.arena = fixture->arena};
    cJSON *tree;
    assert_ok(fixture, file_read("tests/unit/engine-paths.json", 1 << 20, NOWHERE, &text, &fixture->diag));
    assert_ok(fixture,
              json_parse(fixture->arena, "paths", buffer_text(&text), text.size, &tree, &fixture->diag));
    size_t checked = 0;
    const cJSON *each, *entry;
    cJSON_ArrayForEach (each, cJSON_GetObjectItem(tree, "cases")) {
        vec3_t points[17];
        double times[17];
        const cJSON *given_times = cJSON_GetObjectItem(each, "times");
        spline_desc_t desc = {points, .duration = cJSON_GetObjectItem(each, "lifetime")->valuedouble,
                              .times = cJSON_IsArray(given_times) ? times : NULL};
        cJSON_ArrayForEach (entry, cJSON_GetObjectItem(each, "points")) {
            times[desc.count] = desc.times ? item(given_times, (int)desc.count) : 0;
            points[desc.count++] = (vec3_t){item(entry, 0), item(entry, 1), item(entry, 2)};
        }
        const spline_t *spline = spline_create(fixture->arena, &desc);
        cJSON_ArrayForEach (entry, cJSON_GetObjectItem(each, "samples")) {
            assert_close(spline_position(spline, item(entry, 0)),
                         (vec3_t){item(entry, 1), item(entry, 2), item(entry, 3)}, 1e-4);
            checked++;
        }
    }
    assert_int_equal(checked, 14 * 21);
}

static void velocity_is_the_slope_of_position(void **state) {
    static const char *const paths[] = {
        "{'points': [[0,0,0],[3,1,0],[4,5,2],[0,6,1]], 'duration':2, 'loop':'oscillate', 'time_offset': 0.3}",
        "{'points': [[0, 0, 0], [3, 1, 0], [4, 5, 2]], 'times': [0.5, 1, 3]}",
        "{'points': [[0, 0, 0], [3, 1, 0], [4, 5, 2]], 'duration': 4, 'timing': 'even'}",
        "{'ballistic': {'speed': 30, 'drag': 0.4}}",
    };
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const route_t *route = draw(*state, paths[i]).items;
        for (int step = 0; step < 30; step++) {
            const double time = 0.05 + step * 0.2; // clear of the points, where the speed jumps
            const vec3_t way =
                vec3_sub(route_position(route, time + 0.002), route_position(route, time - 0.002));
            assert_close(route_velocity(route, time), vec3_scale(way, 250), 0.01);
        }
    }
}

static void splines_loop_wait_and_stand_still(void **state) {
    const route_t *cycle =
        draw(*state, "{'points': [[0, 0, 0], [8, 0, 0]], 'duration': 2, 'loop': 'cycle'}").items;
    assert_close(route_position(cycle, 5), (vec3_t){4, 0, 0}, 1e-5);
    const route_t *oscillating =
        draw(*state, "{'points': [[0, 0, 0], [8, 0, 0]], 'duration': 2, 'loop': 'oscillate'}").items;
    assert_close(route_position(oscillating, 3.5), route_position(oscillating, 0.5), 1e-5);
    const route_t *late =
        draw(*state, "{'points': [[0, 0, 0], [8, 0, 0]], 'duration': 2, 'time_offset': -1}").items;
    assert_near(late->duration, 3, 0);
    assert_close(route_position(late, 2), (vec3_t){4, 0, 0}, 1e-5);
    const route_t *even =
        draw(*state,
             "{'points': [[0, 0, 0], [1, 0, 0], [4, 0, 0], [9, 0, 0]], 'duration': 3, 'timing': 'even'}")
            .items;
    assert_close(route_position(even, 0.5), (vec3_t){0.25, 0, 0}, 1e-5);
    assert_close(route_position(even, 2.5), (vec3_t){6.25, 0, 0}, 1e-5);
    assert_close(route_position(draw(*state, "{'points': [[1, 2, 3], [1, 2, 3]], 'duration': 2}").items, 1),
                 (vec3_t){1, 2, 3}, 0);
    assert_close(route_velocity(draw(*state, "{'points': [[1, 2, 3]], 'duration': 2}").items, 1), (vec3_t){0},
                 0);
}

static void flights_match_stepwise_integration(void **state) {
    (void)state;
    static const double drags[] = {0, 1e-9, 3e-4, 4e-4, 0.5, 5};
    for (size_t i = 0; i < COUNT_OF(drags); i++) {
        const flight_t flight = {{1, 2, 3}, {10, -5, 20}, {2, 0, -GRAVITY}, drags[i]};
        vec3_t position = flight.start, velocity = flight.velocity;
        const double step = 1e-4;
        for (int n = 0; n < 30000; n++) {
            const vec3_t middle = vec3_add_scaled(
                velocity, vec3_add_scaled(flight.acceleration, velocity, -flight.drag), step / 2);
            position = vec3_add_scaled(position, middle, step);
            velocity =
                vec3_add_scaled(velocity, vec3_add_scaled(flight.acceleration, middle, -flight.drag), step);
        }
        assert_close(flight_position(&flight, 3), position, 1e-6);
        assert_close(flight_velocity(&flight, 3), velocity, 1e-6);
    }
}

static void a_launch_has_the_textbook_figures(void **state) {
    const route_t *route = draw(*state, "{'ballistic': {'speed': 30, 'elevation': 60, 'heading': 90}}").items;
    assert_near(route->duration, 5.2968, 1e-4);
    assert_near(figure(route, FIGURE_APEX), 34.4037, 1e-4);
    assert_close(end_of(route), (vec3_t){79.452, 0, 0}, 1e-3);
    assert_close(route_position(route, 100), end_of(route), 0);
}

static void flights_come_down_on_the_landing_height(void **state) {
    const route_list_t routes = draw(*state, "{'count': 200, 'ballistic': {'from': [0, 0, 9], 'landing': 4, "
                                             "'speed': [0, 60], 'elevation': [-90, 90], 'drag': 3}}");
    for (size_t i = 0; i < routes.count; i++) {
        assert_near(end_of(&routes.items[i]).z, 4, 1e-9);
        assert_true(route_velocity(&routes.items[i], routes.items[i].duration).z < 0);
    }
}

static void aimed_flights_hit_their_target(void **state) {
    fixture_t *fixture = *state;
    static const struct {
        const char *keys;
        int figure;
        double value;
    } aims[] = {{"'apex': 25", FIGURE_APEX, 25},
                {"'apex': 8", FIGURE_APEX, 8},
                {"'time': 2.5", FIGURE_TIME, 2.5},
                {"'speed': 45", FIGURE_SPEED, 45},
                {"'speed': 45, 'arc': 'high'", FIGURE_SPEED, 45}};
    for (size_t i = 0; i < 2 * COUNT_OF(aims); i++) {
        const char *path = arena_printf(
            fixture->arena, "{'ballistic': {'from': [1, 1, 2], 'target': [21, 31, 8], 'drag': %g, %s}}",
            i % 2 ? 0.4 : 0, aims[i / 2].keys);
        const route_t *route = draw(fixture, path).items;
        assert_close(end_of(route), (vec3_t){21, 31, 8}, 1e-8);
        assert_near(figure(route, aims[i / 2].figure), aims[i / 2].value, 1e-6);
    }
    assert_near(figure(draw(fixture, "{'ballistic': {'target': [0, 50, 0]}}").items, FIGURE_ELEVATION), 45,
                1e-6);
    const double low =
        figure(draw(fixture, "{'ballistic': {'target': [0, 50, 0], 'speed': 30}}").items, FIGURE_ELEVATION);
    assert_near(low, degrees(asin(50 * GRAVITY / 900)) / 2, 1e-6);
    assert_near(
        figure(draw(fixture, "{'ballistic': {'target': [0, 50, 0], 'speed': 30, 'arc': 'high'}}").items,
               FIGURE_ELEVATION),
        90 - low, 1e-6);
}

static void even_headings_fan_out(void **state) {
    const route_list_t circle =
        draw(*state, "{'count': 4, 'ballistic': {'headings': 'even', 'heading': [10, 370]}}");
    const route_list_t fan =
        draw(*state, "{'count': 4, 'ballistic': {'headings': 'even', 'heading': [30, 120]}}");
    for (int i = 0; i < 4; i++) {
        assert_near(figure(&circle.items[i], FIGURE_HEADING), 10 + 90 * i, 1e-9);
        assert_near(figure(&fan.items[i], FIGURE_HEADING), 30 + 30 * i, 1e-9);
    }
}

static void more_flights_keep_the_first_and_another_set_does_not(void **state) {
    const route_list_t few = draw(*state, "{'count': 2, 'ballistic': {}}");
    route_list_t other = {0};
    assert_ok(*state, try_draw(*state, "{'count': 2, 'ballistic': {}}", 1, &other));
    assert_close(end_of(&draw(*state, "{'count': 9, 'ballistic': {}}").items[1]), end_of(&few.items[1]), 0);
    assert_true(vec3_distance(end_of(&other.items[1]), end_of(&few.items[1])) > 1);
}

static void impossible_paths_say_why(void **state) {
    fixture_t *fixture = *state;
    static const char *const cases[][2] = {
        {"{'ballistic': {'elevation': 0}}", "zero flight time"},
        {"{'ballistic': {'speed': 0}}", "zero flight time"},
        {"{'ballistic': {'target': [0, 0, 0]}}", "zero flight time"},
        {"{'ballistic': {'speed': 10, 'elevation': 90, 'landing': 6}}", "peaks at a height of 5.097 m"},
        {"{'ballistic': {'target': [0, 100, 0], 'speed': 20}}", "takes at least 31.32 m/s"},
        {"{'ballistic': {'target': [0, 10, 9], 'apex': 5}}", "below the target, which is at 9 m"},
        {"{'ballistic': {'target': [0, 100, 0], 'time': 1, 'speed': [0, 50]}}", "a launch at 100.1 m/s"},
        {"{'ballistic': {'target': [0, 9000, 0], 'drag': 1}}", "out of reach"},
        {"{'ballistic': {'gravity': 0}}", "needs a \"time\""},
        {"{'ballistic': {'gravity': 1e-300}}", "the limit is 86400 s"},
        {"{'ballistic': {'time': 80000}}", "m away"},
        {"{'ballistic': {'apex': 4}}", "needs a \"target\""},
        {"{}", "needs \"ballistic\" or \"points\""},
        {"{'points': [[0, 0, 0]]}", "needs a \"duration\""},
        {"{'points': [[0, 0, 0], [1, 0, 0]], 'times': [1]}", "one time for each point"},
        {"{'points': [[0, 0, 0], [1, 0, 0]], 'times': [2, 1]}", "earlier than the one before"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fixture->diag.messages.count = 0;
        assert_int_equal(try_draw(fixture, cases[i][0], 0, &(route_list_t){0}), STATUS_BAD_INPUT);
        assert_message(fixture, cases[i][1]);
    }
}

// Follows the fit at other instants than those that it was measured at.
static route_fit_t check_fit(fixture_t *fixture, const route_t *route, double tolerance) {
    const route_fit_t fit = fit_route(fixture->arena, route, route->duration);
    const spline_t *splines[FIT_MAX_PATHS];
    for (uint32_t i = 0; i < fit.count; i++) {
        assert_in_range(fit.paths[i].spline.count, 2, FIT_MAX_POINTS);
        splines[i] = spline_create(fixture->arena, &fit.paths[i].spline);
    }
    for (uint64_t sample = 0; sample < 400; sample++) {
        const float time = (float)(route->duration * pow(random_unit(7, sample), sample % 2 ? 1 : 4));
        vec3_t sum = {0};
        for (uint32_t i = 0; i < fit.count; i++)
            sum = vec3_add(sum, spline_position(splines[i], time + (float)fit.paths[i].time_offset));
        assert_close(sum, route_position(route, time), tolerance);
    }
    assert_true(fit.error <= tolerance);
    return fit;
}

static void check_fits(fixture_t *fixture, const char *keys, double tolerance) {
    const route_list_t routes =
        draw(fixture, arena_printf(fixture->arena, "{'count': 40, 'ballistic': {%s}}", keys));
    for (size_t i = 0; i < routes.count; i++)
        check_fit(fixture, &routes.items[i], tolerance);
}

static void flights_fit_within_a_millimetre(void **state) {
    static const char *const launches[] = {
        "'speed': [1, 60], 'elevation': [0.1, 90]",
        "'speed': [50, 60], 'elevation': 90",
        "'speed': 60, 'elevation': [84, 90]",
        "'speed': [0, 60], 'elevation': 0, 'from': [5, 5, 30]",
        "'speed': [0, 60], 'elevation': [-90, 90], 'from': [-20, 8, 150]",
        "'speed': [40, 60], 'elevation': [80, 90], 'landing': 70",
        "'speed': [30, 60], 'elevation': [5, 90], 'gravity': 0.165",
        "'speed': 60, 'elevation': [75, 90], 'gravity': 0.14",
        "'speed': [1, 60], 'elevation': [5, 90], 'gravity': 8",
        "'speed': [0, 60], 'time': [0.1, 9], 'gravity': -0.5",
        "'speed': 0, 'time': 2, 'gravity': 0",
    };
    for (size_t i = 0; i < COUNT_OF(launches); i++)
        check_fits(*state, launches[i], 0.001);
    const route_fit_t fit =
        check_fit(*state, draw(*state, "{'ballistic': {'speed': 30, 'elevation': 60}}").items, 0.001);
    assert_int_equal(fit.count, 1);
    assert_int_equal(fit.paths[0].spline.count, 4);
}

static void flights_with_drag_fit_within_three_centimetres(void **state) {
    static const char *const launches[] = {
        "'speed': [1, 60], 'elevation': [1, 90], 'drag': 0.5",
        "'speed': 60, 'elevation': [1, 90], 'drag': 0.001",
        "'speed': 60, 'elevation': [-90, 90], 'drag': 10, 'from': [0, 0, 300]",
        "'speed': 60, 'elevation': [60, 90], 'drag': 0.1, 'gravity': 0.165",
    };
    for (size_t i = 0; i < COUNT_OF(launches); i++)
        check_fits(*state, launches[i], 0.03);
}

static void splines_that_the_engine_cannot_take_are_sampled(void **state) {
    fixture_t *fixture = *state;
    buffer_t helix = {.arena = fixture->arena};
    for (int i = 0; i < 200; i++)
        buffer_printf(&helix, "%s[%f, %f, %f]", i ? ", " : "", 5 * cos(i / 15.0), 5 * sin(i / 15.0),
                      i / 20.0);
    check_fit(fixture,
              draw(fixture, arena_printf(fixture->arena, "{'points': [%s], 'duration': 5, 'timing': 'even'}",
                                         buffer_text(&helix)))
                  .items,
              0.03);
    check_fit(
        fixture,
        draw(fixture,
             "{'points': [[0, 0, 0], [9, 0, 1], [9, 1, 0], [0, 7, 7]], 'duration': 2, 'timing': 'even'}")
            .items,
        0.01);
    // The engine would divide by this one's length.
    const route_fit_t still =
        check_fit(fixture, draw(fixture, "{'points': [[1, 2, 3], [1, 2, 3]], 'duration': 2}").items, 0.001);
    assert_true(vec3_distance(still.paths[0].spline.points[0], still.paths[0].spline.points[1]) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(splines_match_the_engine),
        TEST(velocity_is_the_slope_of_position),
        TEST(splines_loop_wait_and_stand_still),
        TEST(flights_match_stepwise_integration),
        TEST(a_launch_has_the_textbook_figures),
        TEST(flights_come_down_on_the_landing_height),
        TEST(aimed_flights_hit_their_target),
        TEST(even_headings_fan_out),
        TEST(more_flights_keep_the_first_and_another_set_does_not),
        TEST(impossible_paths_say_why),
        TEST(flights_fit_within_a_millimetre),
        TEST(flights_with_drag_fit_within_three_centimetres),
        TEST(splines_that_the_engine_cannot_take_are_sampled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
