// Scripts are read back as the engine would read them, and their paths followed in its arithmetic.
#include "support/support.h"

#include "particles/scene/settings.h"
#include "path/aim.h"
#include "torque/engine/fit.h"
#include "torque/export/paths_script.h"
#include "torque/import/datablock.h"

enum { FLIGHTS = 24, SAMPLES = 300 };

typedef struct {
    const spline_t *splines[FIT_MAX_PATHS];
    float offsets[FIT_MAX_PATHS];
    size_t count;
    double seconds;
} path_sum_t;

typedef struct {
    route_set_t route_set;
    ballistic_settings_t settings;
    path_sum_t motions[FLIGHTS];
} loaded_script_t;

static path_sum_t read_motion(arena_t *arena, datablock_t wrapper) {
    path_sum_t motion = {.seconds = datablock_number(wrapper, "lifetime")};
    for (uint32_t i = 0;; i++) {
        const char *name = datablock_text(wrapper, datablock_item(wrapper, "xfmModifiers", i));
        const datablock_t conform = {wrapper.script, .object = script_find(wrapper.script, name)};
        if (!conform.object) {
            assert_true(motion.count > 0 && motion.seconds > 0);
            return motion;
        }
        const datablock_list_t paths = datablock_links(conform, "paths", CLASS_PATH);
        for (const datablock_t *path = paths.items; path < paths.items + paths.count; path++) {
            const number_list_t numbers = datablock_numbers(*path, "points");
            const spline_desc_t desc = {(const vec3_t *)numbers.items, numbers.count / 3,
                                        .duration = datablock_number(*path, "lifetime")};
            motion.splines[motion.count] = spline_create(arena, &desc);
            motion.offsets[motion.count++] = (float)datablock_number(*path, "timeOffset");
        }
    }
}

static vec3_t position(const path_sum_t *motion, float time) {
    vec3_t sum = {0};
    for (size_t i = 0; i < motion->count; i++)
        sum = vec3_add(sum, spline_position(motion->splines[i], time + motion->offsets[i]));
    return sum;
}

static loaded_script_t load(fixture_t *fixture, const char *keys, bool live, uint64_t engine_seed) {
    scene_settings_t scene;
    const preset_t *preset = fixture_preset(
        fixture, "{'target': 'particles', 'paths': {'p': {'count': %d, 'ballistic': {%s}}}}", FLIGHTS, keys);
    assert_ok(fixture, preset_read(preset, &scene_type, &scene, &fixture->diag));
    loaded_script_t loaded = {.route_set.name = "p", .settings = scene.paths.items->ballistic};
    assert_ok(fixture,
              path_draw(fixture->arena, scene.paths.items, 1, 0, &loaded.route_set.routes, &fixture->diag));
    buffer_t text = {.arena = fixture->arena};
    assert_ok(fixture,
              paths_script_write(&(paths_script_desc_t){scene.paths.items, &loaded.route_set, 1, 1, live},
                                 &text, &fixture->diag));

    const script_source_t source = {"p.cs", buffer_text(&text), text.size};
    script_t *script;
    assert_ok(fixture, script_read(fixture->arena,
                                   &(script_desc_t){&source, 1, engine_seed, SCRIPT_MAX_WORK, DIALECT_AUTO},
                                   &script, &fixture->diag));
    for (int i = 0; i < FLIGHTS; i++) {
        const object_t *wrapper = script_find(script, arena_printf(fixture->arena, "FG_p_%d_EW", i));
        loaded.motions[i] = read_motion(fixture->arena, (datablock_t){script, .object = wrapper});
    }
    assert_string_equal(fixture_messages(fixture), "");
    return loaded;
}

static void assert_follows(const path_sum_t *motion, const flight_t *flight, double tolerance) {
    for (int sample = 0; sample <= SAMPLES; sample++) {
        const float time = (float)(motion->seconds * sample / SAMPLES);
        assert_near(vec3_distance(position(motion, time), flight_position(flight, time)), 0, tolerance);
    }
}

static void a_script_flies_its_flights(void **state) {
    static const char *const launches[] = {
        "'speed': [1, 60], 'elevation': [1, 90]",
        "'speed': 60, 'elevation': [80, 90], 'from': [3, 4, 50], 'gravity': 0.38",
        "'speed': [1, 60], 'elevation': [1, 90], 'drag': 0.5",
        "'speed': 60, 'elevation': [70, 90], 'from': [0, 0, 900], 'drag': 0.15, 'gravity': 0.3",
    };
    for (size_t i = 0; i < COUNT_OF(launches); i++) {
        const loaded_script_t loaded = load(*state, launches[i], false, 1);
        for (int j = 0; j < FLIGHTS; j++) {
            const route_t *route = &loaded.route_set.routes.items[j];
            assert_near(loaded.motions[j].seconds, route->duration, 1e-6);
            assert_follows(&loaded.motions[j], &route->flight, loaded.settings.drag > 0 ? 0.03 : 0.001);
        }
    }
}

// The one flight that starts where the preset says and ends where and when the script does.
static route_t implied_route(const loaded_script_t *loaded, int index) {
    const path_sum_t *motion = &loaded->motions[index];
    route_t route = {motion->seconds, .flight = {loaded->settings.from,
                                                 .acceleration.z = -GRAVITY * loaded->settings.gravity}};
    route.flight.velocity =
        aim_velocity(&route.flight, position(motion, (float)motion->seconds), motion->seconds);
    return route;
}

static void assert_within(double value, range_t range) {
    assert_near(value, (range.low + range.high) / 2, (range.high - range.low) / 2 + 0.01);
}

static void check_live_flight(const loaded_script_t *loaded, int index) {
    const ballistic_settings_t *settings = &loaded->settings;
    const route_t route = implied_route(loaded, index);
    const figures_t figures = listing_figures(&route);
    const vec3_t end = route_position(&route, route.duration);
    assert_follows(&loaded->motions[index], &route.flight, 0.001);
    if (settings->has_target)
        assert_near(vec3_distance(end, settings->target), 0, settings->scatter + 0.001);
    else if (!settings->has_time)
        assert_near(end.z, settings->landing, 0.001);
    if (settings->has_speed)
        assert_within(figures.values[FIGURE_SPEED], settings->speed);
    if (settings->has_elevation)
        assert_within(figures.values[FIGURE_ELEVATION], settings->elevation);
    if (settings->has_apex)
        assert_within(figures.values[FIGURE_APEX], settings->apex);
    // With nothing random left, the script and the preset have the same flight.
    if (settings->headings == HEADINGS_EVEN)
        assert_follows(&loaded->motions[index], &loaded->route_set.routes.items[index].flight, 0.001);
}

static void a_live_script_draws_exact_flights(void **state) {
    static const char *const launches[] = {
        "'speed': [5, 60], 'elevation': [1, 90]",
        "'speed': 60, 'elevation': [75, 90]",
        "'speed': [20, 40], 'elevation': 90, 'landing': 0.5",
        "'speed': [0, 40], 'elevation': [-60, 60], 'from': [-5, 2, 30], 'gravity': 2",
        "'speed': [5, 9], 'time': [1, 3], 'gravity': 0",
        "'speed': 20, 'elevation': 50, 'headings': 'even', 'heading': [-30, 200]",
        "'target': [10, 20, 5], 'scatter': 4, 'apex': [6, 30]",
        "'target': [10, 20, -5], 'time': [1, 4]",
        "'target': [10, 20, 5], 'speed': 25, 'headings': 'even'",
        "'target': [10, 20, 5], 'speed': 25, 'headings': 'even', 'arc': 'high'",
        "'target': [10, 20, 5], 'from': [0, 1, 9], 'headings': 'even'",
    };
    for (size_t i = 0; i < COUNT_OF(launches); i++) {
        const loaded_script_t loaded = load(*state, launches[i], true, i);
        for (int j = 0; j < FLIGHTS; j++)
            check_live_flight(&loaded, j);
    }
}

static void a_live_script_draws_anew_on_each_load(void **state) {
    const loaded_script_t first = load(*state, "", true, 1), second = load(*state, "", true, 2);
    assert_true(fabs(first.motions[0].seconds - second.motions[0].seconds) > 1e-3);
    assert_true(fabs(first.motions[0].seconds - first.motions[1].seconds) > 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_script_flies_its_flights),
        TEST(a_live_script_draws_exact_flights),
        TEST(a_live_script_draws_anew_on_each_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
