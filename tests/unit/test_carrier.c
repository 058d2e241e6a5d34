// The effects that particles carry.
#include "support/support.h"

#include "support/scenes.h"

#define GROUND "{'type': 'solid', 'shape': 'ground'}"

// The sprites of one size.
static particle_list_t sized(fixture_t *fixture, const scene_t *scene, double time, double size) {
    particle_list_t all = particles_at(fixture, scene, time), some = {.arena = fixture->arena};
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].size == size)
            ARRAY_PUSH(fixture->arena, &some, all.items[i]);
    return some;
}

static void a_glow_stays_on_its_particle(void **state) {
    const struct {
        const char *keys;
        double tolerance;
    } cases[] = {{"'drag': [0, 2]", 1e-9},
                 {"'collide': 'bounce', 'drag': 0.5", 1e-6},
                 {"'turbulence': 0.5", 0.005},
                 {"'forces': ['stir'], 'drag': 2", 0.02}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const scene_t *scene =
            SCENE(*state,
                  "'loop': true, 'duration': 1, 'forces': {'stir': {'type': 'turbulence', 'size': 2}}, "
                  "'particles': {'p': {%s, 'life': [1, 2], 'gravity': 1, 'effects': [{'type': 'glow', "
                  "'size': 2}]}}, "
                  "'effects': [{'type': 'emitter', 'particles': ['p'], 'rate': 20, 'speed': 4}, " GROUND "]}",
                  cases[i].keys);
        for (uint32_t frame = 0; frame < 7; frame++) {
            const double time = frame / 7.0 + 0.001;
            const particle_list_t hosts = sized(*state, scene, time, 1),
                                  glows = sized(*state, scene, time, 2);
            assert_true(hosts.count >= 20 && glows.count == hosts.count);
            for (size_t j = 0; j < hosts.count; j++) {
                double nearest = INFINITY;
                for (size_t k = 0; k < glows.count; k++)
                    nearest = fmin(nearest, vec3_distance(hosts.items[j].position, glows.items[k].position));
                assert_near(nearest, 0, cases[i].tolerance);
            }
        }
    }
}

static void a_trail_lies_along_the_flight_and_a_burst_waits_for_death(void **state) {
    const scene_t *scene =
        SCENE(*state,
              "'particles': {'ash': {'life': 9, 'size': 2}, 'star': {'life': 9, 'size': 3, 'inherit': 0.5}, "
              "'shell': {'gravity': 1, 'effects': [{'type': 'emitter', 'particles': ['ash'], 'speed': 0, "
              "'rate': 50}, "
              "{'type': 'emitter', 'on': 'death', 'particles': ['star'], 'burst': 7, 'speed': 0}]}}, "
              "'effects': [{'type': 'emitter', 'particles': ['shell'], 'burst': 1, 'shape': 'vector', "
              "'direction': [1, 0, 0], 'speed': 2}]}");
    assert_int_equal(sized(*state, scene, 0.99, 3).count, 0);
    const particle_list_t trail = sized(*state, scene, 2, 2), stars = sized(*state, scene, 2, 3);
    assert_int_equal(trail.count, 50);
    for (size_t i = 0; i < trail.count; i++)
        assert_near(trail.items[i].position.z, -4.905 * pow(trail.items[i].position.x / 2, 2), 1e-9);
    assert_int_equal(stars.count, 7);
    assert_vector(stars.items[6].position, 2 + 1, 0, -4.905 - 4.905, 1e-9);
    assert_true(scene->max_particles >= 57);
}

static void each_hard_hit_starts_its_effects_where_it_lands(void **state) {
    const char *const responses[] = {"bounce", "die"};
    for (size_t i = 0; i < COUNT_OF(responses); i++) {
        const scene_t *scene =
            SCENE(*state,
                  "'particles': {'drop': {'gravity': 1, 'life': 3, 'collide': '%s', 'elasticity': 0.25, "
                  "'friction': 0, 'radius': 0, "
                  "'effects': [{'type': 'glow', 'on': 'hit', 'size': 2}]}}, 'effects': [" GROUND
                  ", {'type': 'emitter', "
                  "'particles': ['drop'], 'burst': 1, 'shape': 'vector', 'direction': [1, 0, 0], 'position': "
                  "[0, 0, 4.905]}]}",
                  responses[i]);
        assert_int_equal(sized(*state, scene, 0.99, 2).count, 0);
        const particle_list_t marks = sized(*state, scene, 2.9, 2);
        assert_int_equal(marks.count, i == 0 ? 2 : 1); // the third hit is at 0.6 m/s
        for (size_t j = 0; j < marks.count; j++)
            assert_vector(marks.items[j].position, 1 + 0.5 * (double)j, 0, 0, 1e-9);
    }
}

// The particle is born at 1 s and dies at 2 s.
static void effects_fade_with_their_particle(void **state) {
    const struct {
        const char *births;
        double riding, after_death;
    } cases[] = {{"'burst': 1, 'delay': 1", 1 - 1.5 / 4, 1 - 2.5 / 4},
                 {"'rate': 0.1, 'delay': 1", 0.75, 0.75},
                 {"'rate': 0.1, 'delay': 1, 'fades': ['alpha']", 1 - 1.5 / 4, 1 - 2.5 / 4}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const scene_t *scene =
            SCENE(*state,
                  "'duration': 4, 'particles': {'p': {'effects': [{'type': 'glow', 'size': 2}, "
                  "{'type': 'glow', 'on': 'death', 'size': 3}]}}, 'effects': [{'type': 'mooring', "
                  "'fade_out': 4, 'effects': [{'type': 'emitter', 'particles': ['p'], %s}]}]}",
                  cases[i].births);
        assert_near(sized(*state, scene, 1.5, 1).items[0].color.a, cases[i].riding, 1e-9);
        assert_near(sized(*state, scene, 1.5, 2).items[0].color.a, cases[i].riding, 1e-9);
        assert_near(sized(*state, scene, 2.5, 3).items[0].color.a, cases[i].after_death, 1e-9);
    }
}

// Every shell has a burst, but only those of the last second count, wherever the loop's end cuts them.
static void a_loop_counts_what_is_alive_at_once(void **state) {
    const scene_t *scene = SCENE(
        *state,
        "'loop': true, 'duration': 10, 'particles': {'star': {}, 'shell': {'life': 2.6, 'effects': "
        "[{'type': 'emitter', 'on': 'death', 'particles': ['star'], 'burst': 100}]}}, "
        "'effects': [{'type': 'emitter', 'particles': ['shell'], 'rate': [[0, 0], [0.7, 20], [1, 0]]}]}");
    size_t most = 0;
    for (uint32_t step = 0; step < 100; step++)
        most = MAX(most, particles_at(*state, scene, step * 0.1).count);
    assert_true(most > 1500);
    assert_in_range(scene->max_particles, most, most + 250);
}

static void what_cannot_work_is_refused(void **state) {
    static const char *const cases[][3] = {
        {"{'type': 'emitter', 'particles': ['p']}", "", "there would be no end"},
        {"{'type': 'glow', 'on': 'hit'}", "", "hits nothing unless"},
        {"{'type': 'debris'}", "", "cannot carry debris"},
        {"", ", 'on': 'death'", "only the effects that a particle type lists"},
        {"{'type': 'glow'}", ", 'burst': 100000000", "too many of these particles carry effects"},
        {"{'type': 'glow', 'count': 100000}", "", "the limit is 200000"},
        {"{'type': 'light'}", ", 'burst': 20000", "lights; the limit is 10000"},
    };
    fixture_t *fixture = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const scene_t *scene;
        preset_t *preset = fixture_preset(
            fixture,
            PARTICLES
            "'particles': {'p': {'effects': [%s]}}, 'effects': [{'type': 'emitter', 'particles': ['p']%s}]}",
            cases[i][0], cases[i][1]);
        assert_int_equal(scene_build(preset, &scene, &fixture->diag), STATUS_BAD_INPUT);
        assert_message(fixture, cases[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_glow_stays_on_its_particle),
        TEST(a_trail_lies_along_the_flight_and_a_burst_waits_for_death),
        TEST(each_hard_hit_starts_its_effects_where_it_lands),
        TEST(effects_fade_with_their_particle),
        TEST(a_loop_counts_what_is_alive_at_once),
        TEST(what_cannot_work_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
