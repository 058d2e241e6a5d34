// Forces, against their documented flows integrated here in small steps.
#include "support/support.h"

#include "support/scenes.h"

typedef vec3_t (*field_fn)(vec3_t at);

// A particle that leaves `from` at 1 m/s along +X, with a drag of 2, under the force `f`.
static const scene_t *one_particle(fixture_t *fixture, const char *force, vec3_t from) {
    return SCENE(
        fixture,
        "'duration': 4, 'forces': {'f': %s}, 'particles': {'p': {'life': 4, 'drag': 2, 'forces': ['f']}}, "
        "'effects': [{'type': 'emitter', 'particles': ['p'], 'burst': 1, 'shape': 'vector', 'delay': 0.03, "
        "'direction': [1, 0, 0], 'position': [%g, %g, %g]}]}",
        force, from.x, from.y, from.z);
}

static vec3_t velocity_at(field_fn field, vec3_t at, double age) {
    return vec3_add(field(at), (vec3_t){exp(-2 * age), 0, 0});
}

static void assert_follows(fixture_t *fixture, const char *force, field_fn field, double tolerance) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        vec3_t at = {round(random_between(seed, 0, -20, 20)) / 10,
                     round(random_between(seed, 1, -20, 20)) / 10,
                     round(random_between(seed, 2, -10, 10)) / 10};
        const scene_t *scene = one_particle(fixture, force, at);
        const double tick = 1e-3, age = 2.345;
        for (uint32_t i = 0; i < 2345; i++) {
            const vec3_t middle = vec3_add_scaled(at, velocity_at(field, at, i * tick), tick / 2);
            at = vec3_add_scaled(at, velocity_at(field, middle, (i + 0.5) * tick), tick);
        }
        const particle_t particle = particles_at(fixture, scene, 0.03 + age).items[0];
        assert_near(vec3_distance(particle.position, at), 0, tolerance);
        assert_near(vec3_distance(particle.velocity, velocity_at(field, particle.position, age)), 0, 0.01);
    }
}

static vec3_t vortex(vec3_t at) {
    const vec3_t out = {at.x - 0.5, 0, at.z}, around = vec3_cross((vec3_t){0, 1, 0}, out);
    const double radii = vec3_length(out) / 1.5;
    return vec3_scale(vec3_add_scaled(around, out, -0.2), 2 * 3 / 1.5 / (1 + radii * radii));
}

static vec3_t attractor(vec3_t at) {
    const vec3_t out = {at.x, at.y, at.z - 1};
    return vec3_scale(out, -2 * 1.0 / 2 / (1 + vec3_dot(out, out) / 4));
}

// Stokes's stream function, for a core of radius 1.5 a speed of 2 and the usual aspect.
static double ring_stream(double out, double up) {
    const double beyond = (out * out + up * up / (0.6 * 0.6)) / (2 * 1.5 * 1.5) - 1;
    return 2 * out * out / 2 * -beyond / pow(1 + pow(fmax(beyond, 0), 2), 2);
}

static vec3_t ring(vec3_t at) {
    const double out = hypot(at.x, at.y), h = 1e-5;
    const double outward = -(ring_stream(out, at.z + h) - ring_stream(out, at.z - h)) / (2 * h * out);
    return (vec3_t){outward * at.x / out, outward * at.y / out,
                    (ring_stream(out + h, at.z) - ring_stream(out - h, at.z)) / (2 * h * out)};
}

static void particles_follow_the_documented_flows(void **state) {
    assert_follows(*state,
                   "{'type': 'vortex', 'position': [0.5, 0, 0], 'axis': [0, 2, 0], 'radius': 1.5, 'speed': "
                   "3, 'pull': 0.2}",
                   vortex, 0.01);
    assert_follows(*state, "{'type': 'attractor', 'position': [0, 0, 1], 'radius': 2}", attractor, 0.002);
    assert_follows(*state, "{'type': 'ring', 'radius': 1.5, 'speed': 2}", ring, 0.01);
}

#define STILL_CLOUD(force, shape)                                                                            \
    "'forces': {'f': " force "}, 'particles': {'p': {'life': 3, 'forces': ['f']}}, "                         \
    "'effects': [{'type': 'emitter', 'particles': ['p'], 'speed': 0, " shape "}]}"

static void a_ring_takes_its_cloud_along_as_it_rises_and_widens(void **state) {
    const scene_t *scene = SCENE(*state, STILL_CLOUD("{'type': 'ring', 'aspect': 1, 'speed': 3, 'life': 2, "
                                                     "'radius': [[0, 1], [1, 3]], 'rise': [[0, 0], [1, 10]]}",
                                                     "'burst': 300, 'shape': 'sphere', 'radius': [0, 1.4]"));
    const particle_list_t cloud = particles_at(*state, scene, 2.5);
    double farthest = 0;
    for (size_t i = 0; i < cloud.count; i++)
        farthest = fmax(farthest, vec3_distance(cloud.items[i].position, (vec3_t){0, 0, 10}));
    assert_near(farthest, 3 * 1.4, 0.06);
}

static void turbulence_has_its_speed_and_moves_neighbours_together(void **state) {
    for (uint32_t seed = 1; seed <= 5; seed++) {
        const scene_t *scene =
            SCENE(*state,
                  "'seed': %u, " STILL_CLOUD("{'type': 'turbulence', 'speed': 2, 'size': 3}",
                                             "'burst': 3000, 'shape': 'box', 'size': [12, 12, 12]"),
                  seed);
        const particle_list_t cloud = particles_at(*state, scene, 0.1);
        double squares[3] = {0}, apart = 0, pairs = 0;
        for (const particle_t *a = cloud.items; a < cloud.items + cloud.count; a++) {
            const double parts[] = {a->velocity.x, a->velocity.y, a->velocity.z};
            for (size_t axis = 0; axis < 3; axis++)
                squares[axis] += parts[axis] * parts[axis] / (double)cloud.count;
            for (const particle_t *b = cloud.items; b < a; b++)
                if (vec3_distance(a->position, b->position) < 0.2) {
                    apart += vec3_distance(a->velocity, b->velocity);
                    pairs++;
                }
        }
        assert_near(sqrt(squares[0] + squares[1] + squares[2]), 2, 0.25);
        assert_true(fmin(squares[0], fmin(squares[1], squares[2])) > 0.6);
        assert_true(pairs > 30 && apart / pairs < 0.5);
    }
}

#define STIRRED                                                                                              \
    "'loop': true, 'duration': 2, 'forces': {'t': {'type': 'turbulence', 'drift': [0, 0, 0.7]}, "            \
    "'v': {'type': 'vortex'}}, 'particles': {'p': {'life': 3, 'drag': [0.5, 1], 'forces': ['t', 'v'], "      \
    "'influence': [[0, 0], [1, 1]]}}, 'effects': [{'type': 'emitter', 'particles': ['p'], "

static void motion_is_smooth_and_agrees_with_its_velocity(void **state) {
    const scene_t *scene = SCENE(*state, STIRRED "'burst': 20, 'delay': 0.01}]}");
    for (uint32_t tick = 2; tick < 190; tick++) {
        const particle_list_t before = particles_at(*state, scene, tick * 0.01),
                              after = particles_at(*state, scene, tick * 0.01 + 0.01);
        for (size_t i = 1; i <= 20; i++) {
            const particle_t a = before.items[before.count - i], b = after.items[after.count - i];
            const vec3_t mean = vec3_scale(vec3_sub(b.position, a.position), 100);
            assert_near(vec3_distance(mean, vec3_lerp(a.velocity, b.velocity, 0.5)), 0, 0.12);
        }
    }
}

static void take_first(void *context, const particle_batch_t *batch) {
    *(vec3_t *)context = vectors_get(&batch->position, 0);
}

static void a_particle_moves_alike_alone_and_in_a_batch(void **state) {
    const scene_t *scene = SCENE(*state, STIRRED "'rate': 50}]}");
    particle_list_t all = {.arena = ((fixture_t *)*state)->arena};
    emitter_visit(scene, scene->instances.items, 1.9, (births_t){0, 95}, list_batch, &all);
    assert_int_equal(all.count, 95);
    for (uint64_t birth = 0; birth < all.count; birth++) {
        vec3_t alone;
        emitter_visit(scene, scene->instances.items, 1.9, (births_t){birth, 1}, take_first, &alone);
        assert_memory_equal(&alone, &all.items[birth].position, sizeof alone);
    }
}

// The last of one round is born a millisecond before the first of the next.
static void a_plume_has_no_break_where_the_loop_joins(void **state) {
    const scene_t *scene = SCENE(
        *state, "'loop': true, 'duration': 2, 'forces': {'t': {'type': 'turbulence', 'drift': [0, 0, 0.7]}}, "
                "'particles': {'p': {'life': 1.5, 'forces': ['t']}}, "
                "'effects': [{'type': 'emitter', 'particles': ['p'], 'rate': 1000, 'shape': 'vector'}]}");
    const particle_list_t line = particles_at(*state, scene, 0.9);
    assert_int_equal(line.count, 1500);
    for (size_t i = 1; i < line.count; i++)
        assert_near(vec3_distance(line.items[i].position, line.items[i - 1].position), 0, 0.03);
}

static void a_local_force_goes_with_each_emitter_and_acts_only_in_its_life(void **state) {
    const scene_t *scene =
        SCENE(*state, "'forces': {'f': {'type': 'vortex', 'local': true, 'position': [-1, 0, 0], 'delay': "
                      "0.3, 'life': 1}}, "
                      "'particles': {'p': {'life': 3, 'forces': ['f']}}, 'effects': [{'type': 'emitter', "
                      "'particles': ['p'], 'speed': 0, 'burst': 1, 'position': [10, 0, 0], 'delay': 1}]}");
    assert_vector(particles_at(*state, scene, 1.29).items[0].position, 10, 0, 0, 0);
    assert_vector(particles_at(*state, scene, 2.9).items[0].position, 9 + cos(1), sin(1), 0, 1e-6);
}

// Whether the force starts with the particle or stops before its birth, within one step or across two.
static void a_brief_force_gives_the_same_push_whenever_it_comes(void **state) {
    for (int i = 0; i < 10; i++) {
        const double delay = 0.2 + i * 0.01;
        const scene_t *scene = SCENE(
            *state,
            "'forces': {'own': {'type': 'vortex', 'local': true, 'position': [-1, 0, 0], 'speed': 10, "
            "'life': 0.05}, 'past': {'type': 'attractor', 'speed': 10, 'life': %g}}, "
            "'particles': {'p': {'life': 3, 'forces': ['own', 'past']}}, 'effects': [{'type': 'emitter', "
            "'particles': ['p'], 'speed': 0, 'burst': 1, 'position': [1, 0, 0], 'delay': %g}]}",
            delay, delay);
        assert_vector(particles_at(*state, scene, 1).items[0].position, cos(0.5), sin(0.5), 0, 1e-4);
    }
}

// At its radius a vortex turns a radian a second. A cubic ease counts for a quarter of its 1.2 seconds.
static void influence_weighs_a_flow_over_the_life(void **state) {
    const scene_t *scene =
        SCENE(*state, "'forces': {'f': {'type': 'vortex'}}, 'particles': {'p': {'life': 3, 'forces': ['f'], "
                      "'influence': [[0.2, 0], [0.6, 1, 'ease-in']]}}, 'effects': [{'type': 'emitter', "
                      "'particles': ['p'], 'speed': 0, 'burst': 1, 'position': [1, 0, 0]}]}");
    assert_vector(particles_at(*state, scene, 0.55).items[0].position, 1, 0, 0, 0);
    assert_vector(particles_at(*state, scene, 2.9).items[0].position, cos(1.4), sin(1.4), 0, 2e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(particles_follow_the_documented_flows),
        TEST(a_ring_takes_its_cloud_along_as_it_rises_and_widens),
        TEST(turbulence_has_its_speed_and_moves_neighbours_together),
        TEST(motion_is_smooth_and_agrees_with_its_velocity),
        TEST(a_particle_moves_alike_alone_and_in_a_batch),
        TEST(a_plume_has_no_break_where_the_loop_joins),
        TEST(influence_weighs_a_flow_over_the_life),
        TEST(a_local_force_goes_with_each_emitter_and_acts_only_in_its_life),
        TEST(a_brief_force_gives_the_same_push_whenever_it_comes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
