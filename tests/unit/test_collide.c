// Particles at the ground and at solids.
#include "support/support.h"

#include "support/scenes.h"

#define GROUND "{'type': 'solid', 'shape': 'ground'}, "

// A force that does nothing, but makes the particle fly in steps.
#define CALM "'forces': {'calm': {'type': 'vortex', 'speed': 0}}, "
static const char *const ways[] = {"", "'forces': ['calm'], "};

static particle_list_t particles_of(fixture_t *fixture, const scene_t *scene, double time) {
    particle_list_t list = {.arena = fixture->arena};
    const instance_t *emitter = &scene->instances.items[scene->instances.count - 1];
    emitter_visit(scene, emitter, time, emitter_alive(emitter, time), list_batch, &list);
    return list;
}

// In small steps, with a wind of 1 along +X, an elasticity of 0.6 and a friction of 0.25.
static vec3_t bounced(vec3_t at, vec3_t velocity, double drag, double seconds) {
    const double tick = 2e-6;
    bool slides = false;
    for (long ticks = lround(seconds / tick); ticks > 0; ticks--) {
        const vec3_t force = {1, 0, slides ? 0 : -9.81};
        velocity =
            vec3_add_scaled(velocity, vec3_add_scaled(force, velocity, -drag - (slides ? 2.5 : 0)), tick);
        at = vec3_add_scaled(at, velocity, tick);
        if (at.z < 0 && velocity.z < 0) {
            slides = -0.6 * velocity.z <= 0.3;
            velocity =
                slides ? (vec3_t){velocity.x, 0, 0} : (vec3_t){0.75 * velocity.x, 0, -0.6 * velocity.z};
        }
    }
    return at;
}

static void bounces_and_the_last_slide_match_small_steps(void **state) {
    const double drags[] = {0, 1e-5, 0.4, 3}, times[] = {0.4, 1.3, 2.1, 3.9}, rises[] = {3, -30};
    for (size_t i = 0; i < 2 * COUNT_OF(drags) * COUNT_OF(rises); i++) {
        const double drag = drags[i / 4], rise = rises[i / 2 % 2];
        const scene_t *scene = SCENE(
            *state,
            CALM
            "'duration': 4, 'wind': [1, 0, 0], 'particles': {'p': {%s'life': 4, 'gravity': 1, 'drag': %g, "
            "'collide': 'bounce', 'elasticity': 0.6, 'friction': 0.25, 'radius': 0}}, 'effects': [" GROUND
            "{'type': 'emitter', 'particles': ['p'], 'burst': 1, 'shape': 'vector', 'position': [0, 0, 1], "
            "'direction': [2, 0, %g], 'speed': %.12g}]}",
            ways[i % 2], drag, rise, hypot(2, rise));
        for (size_t j = 0; j < COUNT_OF(times); j++)
            assert_near(vec3_distance(particles_of(*state, scene, times[j]).items[0].position,
                                      bounced((vec3_t){0, 0, 1}, (vec3_t){2, 0, rise}, drag, times[j])),
                        0, i % 2 ? 0.02 * fabs(rise) : 2e-3);
    }
}

static void a_particle_dies_at_its_first_hit(void **state) {
    for (size_t way = 0; way < COUNT_OF(ways); way++) {
        const scene_t *scene =
            SCENE(*state,
                  CALM "'particles': {'p': {%s'life': 3, 'gravity': 1, 'collide': 'die', 'radius': 0}}, "
                       "'effects': [" GROUND "{'type': 'emitter', 'particles': ['p'], 'burst': 1, "
                       "'shape': 'vector', 'speed': 4.905}]}",
                  ways[way]);
        assert_int_equal(particles_of(*state, scene, 0.999).count, 1);
        assert_int_equal(particles_of(*state, scene, 1.001).count, 0);
    }
}

static void a_particle_slides_off_a_roof_and_falls_when_one_goes(void **state) {
    const char *const preset =
        "'particles': {'p': {'life': 3, 'gravity': 1, 'collide': 'slide', 'friction': 0, 'radius': 0}}, "
        "'effects': [{'type': 'solid', 'size': [2, 2, 1], 'life': 2}, {'type': 'emitter', "
        "'particles': ['p'], 'burst': 1, 'shape': 'vector', 'direction': [1, 0, 0], 'position': [0, 0, 1.1]";
    const scene_t *scene = SCENE(*state, "%s}]}", preset);
    assert_vector(particles_of(*state, scene, 0.9).items[0].position, 0.9, 0, 1, 1e-6);
    assert_vector(particles_of(*state, scene, 1.4).items[0].position, 1.4, 0, 1 - 4.905 * 0.16, 1e-3);
    scene = SCENE(*state, "%s, 'speed': 0}]}", preset);
    assert_vector(particles_of(*state, scene, 2.4).items[0].position, 0, 0, 1 - 4.905 * 0.16, 1e-6);
}

static void wind_slides_a_particle_along_the_foot_of_a_wall(void **state) {
    const scene_t *scene = SCENE(
        *state,
        "'wind': [2, 1, 0], 'particles': {'p': {'life': 3, 'gravity': 1, 'collide': 'slide', 'friction': 0, "
        "'radius': 0}}, 'effects': [" GROUND "{'type': 'solid', 'size': [2, 100, 1], 'position': [2, 0, 0]}, "
        "{'type': 'emitter', 'particles': ['p'], 'burst': 1, 'speed': 0, 'position': [0, 0, 0.2]}]}");
    assert_vector(particles_of(*state, scene, 2.5).items[0].position, 1, 2.5 * 2.5 / 2, 0, 1e-6);
}

static void no_particle_enters_a_solid_or_jumps(void **state) {
    const char *const extras[] = {"", "'drag': [0, 3], ", "'turbulence': 0.5, 'drag': 1, ",
                                  "'forces': ['stir'], 'drag': 1, "};
    for (size_t i = 0; i < 2 * COUNT_OF(extras); i++) {
        const scene_t *scene = SCENE(
            *state,
            "'wind': [3, 1, 0], 'forces': {'stir': {'type': 'turbulence', 'speed': 2}}, 'particles': {'p': "
            "{%s'life': 3, "
            "'gravity': 1, 'collide': '%s', 'size': 0.1}}, 'effects': [" GROUND
            "{'type': 'solid', 'size': [2, 2, 1]}, "
            "{'type': 'solid', 'shape': 'cylinder', 'position': [3, 0, 0], 'radius': 1.5, 'top_radius': 0.2, "
            "'height': 2}, "
            "{'type': 'solid', 'size': [0.05, 8, 3], 'position': [-2, 0, 0], 'heading': 80, 'tilt': 20}, "
            "{'type': 'emitter', 'particles': ['p'], 'burst': 300, 'position': [0, 0, 2], 'spread': [0, "
            "360], 'speed': [0, 6]}]}",
            extras[i / 2], i % 2 ? "slide" : "bounce");
        particle_list_t before = particles_of(*state, scene, 0);
        size_t grounded = 0;
        for (uint32_t frame = 1; frame < 150; frame++) {
            const particle_list_t now = particles_of(*state, scene, frame * 0.02);
            assert_int_equal(now.count, 300);
            for (size_t j = 0; j < now.count; j++) {
                const vec3_t at = now.items[j].position;
                assert_true(at.z > 0);
                assert_true(fabs(at.x) > 1 || fabs(at.y) > 1 || at.z > 1);
                assert_true(at.z > 2 || hypot(at.x - 3, at.y) > 1.5 - 0.65 * at.z);
                assert_near(vec3_distance(at, before.items[j].position), 0, 0.02 * 16);
                grounded += frame == 149 && at.z < 0.1;
            }
            before = now;
        }
        assert_true(grounded > 150);
    }
}

static void what_cannot_work_is_named(void **state) {
    fixture_t *fixture = *state;
    const scene_t *scene;
    SCENE(fixture,
          "'particles': {'p': {'collide': 'die'}}, 'effects': [{'type': 'emitter', 'particles': ['p']}]}");
    assert_message(fixture, "there is no solid to hit");
    preset_t *preset =
        fixture_preset(fixture, PARTICLES "'particles': {'p': {'collide': 'die', 'attached': true}}}");
    assert_int_equal(scene_build(preset, &scene, &fixture->diag), STATUS_BAD_INPUT);
    assert_message(fixture, "so it cannot collide");
    preset = fixture_preset(
        fixture,
        PARTICLES "'particles': {'p': {'collide': 'die'}}, 'effects': [{'type': 'solid', 'count': 1000}, "
                  "{'type': 'emitter', 'particles': ['p'], 'burst': 100000}]}");
    assert_int_equal(scene_build(preset, &scene, &fixture->diag), STATUS_BAD_INPUT);
    assert_message(fixture, "100000 live particles may collide with 1000 solids");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(bounces_and_the_last_slide_match_small_steps),
        TEST(a_particle_dies_at_its_first_hit),
        TEST(a_particle_slides_off_a_roof_and_falls_when_one_goes),
        TEST(wind_slides_a_particle_along_the_foot_of_a_wall),
        TEST(no_particle_enters_a_solid_or_jumps),
        TEST(what_cannot_work_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
