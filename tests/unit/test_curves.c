// Eased keys, a rate that changes, alpha, and the ranges of tint, drag and burst.
#include "support/support.h"

#include "support/scenes.h"

#define EMITTING(particle, emitter)                                                                          \
    "'particles': {'p': {" particle "}}, 'effects': [{'type': 'emitter', 'particles': ['p'], " emitter "}]}"

static void each_ease_has_its_shape(void **state) {
    static const double at_a_quarter[] = {0.25, 1.0 / 64, 37.0 / 64, 5.0 / 32, 0};
    for (size_t i = 0; ease_names[i]; i++) {
        const scene_t *scene = SCENE(
            *state,
            EMITTING(
                "'size': [[0.2, 1], [0.6, 3, '%s']], 'color': [[0.2, '#ff0000'], [0.6, 'transparent', '%s']]",
                "'burst': 1"),
            ease_names[i], ease_names[i]);
        const particle_t particle = particles_at(*state, scene, 0.3).items[0];
        assert_near(particle.size, 1 + 2 * at_a_quarter[i], 1e-12);
        assert_near(particle.color.a, 1 - at_a_quarter[i], 1e-12);
        assert_near(particles_at(*state, scene, 0.6).items[0].size, 3, 0);
    }
}

static void an_ease_is_written_back_and_the_first_key_has_none(void **state) {
    fixture_t *fixture = *state;
    const scene_t *scene = SCENE(fixture, EMITTING("'size': [[0, 1], [1, 3, 'ease-out']]", "'burst': 1"));
    char *text = cJSON_PrintUnformatted(
        preset_write(fixture->arena, TARGET_PARTICLES, NULL, &scene_type, &scene->settings));
    arena_defer(fixture->arena, cJSON_free, text);
    assert_contains(text, "[[0,1],[1,3,\"ease-out\"]]");
    preset_t *preset =
        fixture_preset(fixture, PARTICLES EMITTING("'size': [[0, 1, 'step'], [1, 3]]", "'burst': 1"));
    assert_int_equal(scene_build(preset, &scene, &fixture->diag), STATUS_BAD_INPUT);
    assert_message(fixture, "the first key cannot have one");
}

static void births_follow_the_integral_of_the_rate(void **state) {
    static const char *const rates[] = {"[[0, 0], [1, 400]]",
                                        "[[0.25, 0], [0.5, 900, 'step'], [0.6, 0, 'step']]",
                                        "[[0, 1000], [0.7, 0, 'ease-out'], [1, 300, 'ease-in-out']]"};
    for (size_t i = 0; i < 2 * COUNT_OF(rates); i++) {
        const uint32_t copies = i % 2 ? 4 : 1;
        const scene_t *scene =
            SCENE(*state, EMITTING("'life': 0.25", "'life': 2, 'delay': 0.5, 'rate': %s, 'count': %u"),
                  rates[i / 2], copies);
        const number_curve_t rate = scene->settings.effects.items[0].emitter.rate;
        for (uint32_t frame = 0; frame < 90; frame++) {
            const double time = frame / 30.0;
            double expected = 0;
            for (uint32_t tick = 0; tick < 2500; tick++) {
                const double at = (time - (tick + 0.5) * 1e-4 - 0.5) / 2;
                expected += at > 0 && at < 1 ? copies * curve_number(rate, at) * 1e-4 : 0;
            }
            const double alive = (double)particles_at(*state, scene, time).count;
            assert_near(alive, expected, expected == 0 ? 0 : 1.5 + 0.01 * expected);
            assert_true(alive <= scene->max_particles);
        }
    }
}

static void alpha_fades_as_the_blend_needs(void **state) {
    const char *const blends[] = {"alpha", "premultiplied"};
    for (size_t i = 0; i < COUNT_OF(blends); i++) {
        const scene_t *scene = SCENE(
            *state, EMITTING("'blend': '%s', 'color': '#ff0000cc', 'alpha': [[0, 1], [1, 0]]", "'burst': 1"),
            blends[i]);
        const color_t color = particles_at(*state, scene, 0.75).items[0].color;
        assert_near(color.a, 0.2, 1e-12);
        assert_near(color.r, i == 0 ? 1 : 0.25, 1e-12);
    }
}

static void tint_drag_and_burst_are_drawn_evenly(void **state) {
    const scene_t *scene = SCENE(*state, EMITTING("'tint': ['#ff0000', '#00ff00', '#0000ff'], 'drag': [1, 3]",
                                                  "'burst': [10, 13], 'count': 8000, 'shape': 'vector'"));
    uint32_t bursts[4] = {0};
    for (size_t i = 0; i < scene->instances.count; i++) {
        const uint64_t count = emitter_birth_count(&scene->instances.items[i]);
        assert_in_range(count, 10, 13);
        bursts[count - 10]++;
    }
    for (size_t i = 0; i < COUNT_OF(bursts); i++)
        assert_in_range(bursts[i], 1850, 2150);
    const particle_list_t list = particles_at(*state, scene, 0.5);
    double green = 0, slight = 0;
    for (size_t i = 0; i < list.count; i++) {
        const particle_t particle = list.items[i];
        const double drag = -log(particle.velocity.z) / 0.5;
        assert_near(particle.color.r + particle.color.g + particle.color.b, 1, 1e-12);
        assert_near(particle.position.z, (1 - particle.velocity.z) / drag, 1e-7);
        green += particle.color.g;
        slight += drag < 1.5;
    }
    assert_near(green / (double)list.count, 0.5, 0.012);
    assert_near(slight / (double)list.count, 0.25, 0.015);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_ease_has_its_shape),
        TEST(an_ease_is_written_back_and_the_first_key_has_none),
        TEST(births_follow_the_integral_of_the_rate),
        TEST(alpha_fades_as_the_blend_needs),
        TEST(tint_drag_and_burst_are_drawn_evenly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
