#include "support/support.h"

#include "particles/scene/timetable.h"
#include "particles/view/props.h"
#include "support/scenes.h"

// One particle type, `p`, and one emitter of it, each with the keys given.
#define ONE_EMITTER(top, particle, emitter)                                                                  \
    top "'particles': {'p': {'texture': 'glow', " particle "}}, "                                            \
        "'effects': [{'type': 'emitter', 'particles': ['p'], " emitter "}]}"

static particle_t only_particle(fixture_t *fixture, const scene_t *scene, double time) {
    const particle_list_t list = particles_at(fixture, scene, time);
    assert_int_equal(list.count, 1);
    return list.items[0];
}

static void circle_agrees_with_libm(void **state) {
    (void)state;
    for (int step = 0; step <= 3000; step++) {
        const double turns = step / 1000.0;
        circles_t circles;
        column_circles(&circles, &turns, 1);
        assert_near(circles.cosine[0], cos(2 * M_PI * turns), 2e-8);
        assert_near(circles.sine[0], sin(2 * M_PI * turns), 2e-8);
    }
}

static void gravity_makes_a_parabola(void **state) {
    const scene_t *scene =
        SCENE(*state, ONE_EMITTER("", "'life': 3, 'gravity': 0.5",
                                  "'shape': 'vector', 'burst': 1, 'direction': [3, 0, 4], 'speed': 10, "
                                  "'offset': 5, 'position': [0, 7, 0], 'delay': 0.5"));
    const particle_t particle = only_particle(*state, scene, 2.5);
    assert_vector(particle.position, 3 + 6 * 2, 7, 4 + 8 * 2 - 0.5 * 9.81 * 2 * 2 / 2, 1e-9);
    assert_vector(particle.velocity, 6, 0, 8 - 0.5 * 9.81 * 2, 1e-9);
}

static void drag_wind_and_thrust_follow_their_equation(void **state) {
    const double drags[] = {0, 1e-9, 1e-3, 0.7, 30};
    for (size_t i = 0; i < COUNT_OF(drags); i++) {
        const scene_t *scene =
            SCENE(*state,
                  ONE_EMITTER("'wind': [2, -1, 0], ",
                              "'life': 3, 'gravity': 1, 'wind': 1.5, 'acceleration': -0.2, 'drag': %.9f",
                              "'shape': 'vector', 'burst': 1, 'direction': [0, 3, 4], 'speed': 5"),
                  drags[i]);
        const vec3_t push = {3, -1.5 - 0.2 * 3, -9.81 - 0.2 * 4};
        vec3_t position = {0}, velocity = {0, 3, 4};
        const double dt = 1e-4;
        for (int step = 0; step < 20000; step++) {
            const vec3_t midway =
                vec3_add_scaled(velocity, vec3_add_scaled(push, velocity, -drags[i]), dt / 2);
            position = vec3_add_scaled(position, midway, dt);
            velocity = vec3_add_scaled(velocity, vec3_add_scaled(push, midway, -drags[i]), dt);
        }
        const particle_t particle = only_particle(*state, scene, 2);
        assert_near(vec3_distance(particle.position, position), 0, 1e-6);
        assert_near(vec3_distance(particle.velocity, velocity), 0, 1e-6);
    }
}

static void turbulence_is_bounded_and_its_velocity_is_its_derivative(void **state) {
    const scene_t *scene =
        SCENE(*state, ONE_EMITTER("", "'life': 3, 'turbulence': 2", "'burst': 50, 'speed': 0"));
    const particle_list_t born = particles_at(*state, scene, 0), before = particles_at(*state, scene, 1.999),
                          now = particles_at(*state, scene, 2), after = particles_at(*state, scene, 2.001);
    for (size_t i = 0; i < 50; i++) {
        assert_vector(born.items[i].position, 0, 0, 0, 0);
        const double distance = vec3_length(now.items[i].position);
        assert_true(distance > 0 && distance < 2 * sqrt(3));
        const vec3_t slope = vec3_scale(vec3_sub(after.items[i].position, before.items[i].position), 500);
        assert_near(vec3_distance(slope, now.items[i].velocity), 0, 1e-3);
    }
}

static void curves_scale_and_spin_run_over_the_life(void **state) {
    const scene_t *scene = SCENE(
        *state,
        ONE_EMITTER("",
                    "'life': 2, 'scale': 3, 'angle': 10, 'spin': -40, "
                    "'size': [[0.25, 1], [0.5, 5], [1, 0]], 'color': [[0, '#ff000000'], [1, '#0000ffff']]",
                    "'burst': 1"));
    assert_near(only_particle(*state, scene, 0.2).size, 3, 1e-12);
    assert_near(only_particle(*state, scene, 0.75).size, 9, 1e-12);
    const particle_t late = only_particle(*state, scene, 1.5);
    assert_near(late.size, 7.5, 1e-12);
    assert_near(late.angle, -50, 1e-12);
    assert_vector(((vec3_t){late.color.r, late.color.b, late.color.a}), 0.25, 0.75, 0.75, 1e-12);
    assert_int_equal(particles_at(*state, scene, 2).count, 0);
}

static double share_within(particle_list_t list, vec3_t axis, double angle) {
    double within = 0;
    for (size_t i = 0; i < list.count; i++)
        within += vec3_dot(vec3_unit(list.items[i].velocity), axis) > cos(radians(angle));
    return within / (double)list.count;
}

static void cones_fill_their_spread(void **state) {
    const struct {
        const char *distribution;
        double within_40;
    } cases[] = {
        {"even", (cos(radians(20)) - cos(radians(40))) / (cos(radians(20)) - cos(radians(70)))},
        {"angle", 0.4},
        {"tangent", (tan(radians(40)) - tan(radians(20))) / (tan(radians(70)) - tan(radians(20)))},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const scene_t *scene = SCENE(
            *state,
            ONE_EMITTER("", "'life': 1",
                        "'burst': 8000, 'spread': [40, 140], 'direction': [0, 2, 0], 'distribution': '%s'"),
            cases[i].distribution);
        const particle_list_t list = particles_at(*state, scene, 0);
        assert_near(share_within(list, (vec3_t){0, 1, 0}, 19.999), 0, 0);
        assert_near(share_within(list, (vec3_t){0, 1, 0}, 70.001), 1, 0);
        assert_near(share_within(list, (vec3_t){0, 1, 0}, 40), cases[i].within_40, 0.02);
        assert_near(share_within(list, (vec3_t){1, 0, 0}, 90), 0.5, 0.02);
        assert_near(share_within(list, (vec3_t){0, 0, 1}, 90), 0.5, 0.02);
        assert_near(vec3_length(list.items[0].velocity), 1, 1e-12);
    }
}

static void discs_are_filled_evenly_and_can_aim_outward(void **state) {
    const scene_t *scene = SCENE(
        *state,
        ONE_EMITTER(
            "", "'life': 1",
            "'shape': 'disc', 'burst': 8000, 'radius': [1, 3], 'direction': [1, 0, 0], 'aim': 'outward'"));
    const particle_list_t list = particles_at(*state, scene, 0);
    double inner = 0;
    for (size_t i = 0; i < list.count; i++) {
        const vec3_t at = list.items[i].position;
        assert_true(fabs(at.x) < 1e-12 && vec3_length(at) >= 1 && vec3_length(at) <= 3);
        assert_near(vec3_distance(vec3_unit(at), list.items[i].velocity), 0, 1e-9);
        inner += vec3_length(at) < 2;
    }
    assert_near(inner / 8000, 3.0 / 8, 0.02);
}

static void path_emitters_give_birth_along_the_path(void **state) {
    const scene_t *scene = SCENE(
        *state, ONE_EMITTER("'paths': {'line': {'points': [[0, 1, 0], [8, 1, 0]], 'duration': 1}}, ",
                            "'life': 1", "'shape': 'path', 'path': 'line', 'burst': 2000, 'aim': 'tangent'"));
    const particle_list_t list = particles_at(*state, scene, 0);
    double mean = 0;
    for (size_t i = 0; i < list.count; i++) {
        assert_vector(list.items[i].position, CLAMP(list.items[i].position.x, 0, 8), 1, 0, 1e-5);
        assert_vector(list.items[i].velocity, 1, 0, 0, 1e-4);
        mean += list.items[i].position.x / 2000;
    }
    assert_near(mean, 4, 0.2);
}

static void rate_and_burst_count_births(void **state) {
    const scene_t *scene =
        SCENE(*state, ONE_EMITTER("", "'life': 1", "'rate': 250, 'burst': 7, 'delay': 0.1, 'life': 0.3"));
    assert_int_equal(particles_at(*state, scene, 0.099).count, 0);
    assert_int_equal(particles_at(*state, scene, 0.1).count, 7 + 1);
    assert_int_equal(particles_at(*state, scene, 1).count, 7 + 75);
    assert_int_equal(particles_at(*state, scene, 1.3).count, 24);
    assert_int_equal(particles_at(*state, scene, 1.4).count, 0);
}

static size_t alive_at(fixture_t *fixture, const scene_t *scene, double time) {
    return particles_at(fixture, scene, time).count;
}

static void copies_take_turns_to_give_birth(void **state) {
    const char *const effects[] = {
        "{'type': 'emitter', 'count': 50, 'rate': 2, 'particles': ['p']}",
        "{'type': 'mooring', 'count': 5, 'effects': [{'type': 'emitter', 'count': 10, 'rate': 2, "
        "'particles': ['p']}]}"};
    for (size_t i = 0; i < 2 * COUNT_OF(effects); i++) {
        const scene_t *scene =
            SCENE(*state, "'duration': 1, 'loop': %s, 'particles': {'p': {'life': 0.15}}, 'effects': [%s]}",
                  i % 2 ? "true" : "false", effects[i / 2]);
        for (uint32_t step = 0; step < 200; step++)
            assert_int_equal(alive_at(*state, scene, step / 200.0), i % 2 ? 15 : MIN(step / 2 + 1, 15));
    }
}

static void a_late_copy_keeps_its_burst_and_its_number_of_births(void **state) {
    const scene_t *scene =
        SCENE(*state, ONE_EMITTER("", "'life': 9", "'count': 4, 'burst': 3, 'rate': 2, 'life': 0.6"));
    for (uint32_t copy = 0; copy < 4; copy++) {
        const instance_t *instance = &scene->instances.items[copy];
        assert_near(emitter_birth_time(instance, 2), 0, 0);
        assert_near(emitter_birth_time(instance, 3), copy / 8.0, 1e-12);
        assert_near(emitter_birth_time(instance, 4), 0.5 + copy / 8.0, 1e-12);
    }
    assert_int_equal(alive_at(*state, scene, 0), 4 * 3 + 1);
    assert_int_equal(alive_at(*state, scene, 2), 4 * (3 + 2));
    const scene_t *once = SCENE(*state, ONE_EMITTER("", "'life': 9", "'count': 4, 'rate': 0.1, 'life': 0.2"));
    assert_int_equal(alive_at(*state, once, 0.1), 3);
    assert_int_equal(alive_at(*state, once, 0.2), 4);
}

static void copies_that_a_random_delay_spreads_are_not_made_later(void **state) {
    const scene_t *scene =
        SCENE(*state, "'particles': {'p': {}}, 'effects': [{'type': 'mooring', 'count': 3, 'delay': [0, 1], "
                      "'effects': [{'type': 'emitter', 'count': 2, 'rate': 2, 'particles': ['p']}]}]}");
    for (const instance_t *mooring = scene->instances.items; mooring < scene->instances.items + 9;
         mooring += 3) {
        assert_near(emitter_birth_time(&mooring[1], 0), mooring->start, 0);
        assert_near(emitter_birth_time(&mooring[2], 0), mooring->start + 0.25, 1e-12);
    }
}

static void a_late_copy_ends_with_its_carrier(void **state) {
    const scene_t *scene =
        SCENE(*state, "'particles': {'p': {'life': 9}}, 'effects': [{'type': 'mooring', 'life': 0.75, "
                      "'effects': [{'type': 'emitter', 'count': 4, 'rate': 2, 'particles': ['p']}]}]}");
    assert_int_equal(alive_at(*state, scene, 0.75), 6);
    assert_int_equal(alive_at(*state, scene, 2), 6);
}

static color_t color_at(fixture_t *fixture, const char *blend, const char *clear, double time) {
    const scene_t *scene =
        SCENE(fixture,
              ONE_EMITTER("", "'blend': '%s', 'color': [[0, '#ffffff'], [0.5, '%s'], [1, '#0000ff']]",
                          "'burst': 1"),
              blend, clear);
    return only_particle(fixture, scene, time).color;
}

#define assert_red_blue_alpha(color, red, blue, alpha)                                                       \
    assert_vector(((vec3_t){(color).r, (color).b, (color).a}), red, blue, alpha, 1e-12)

static void transparent_fades_a_colour_without_darkening_it(void **state) {
    assert_red_blue_alpha(color_at(*state, "alpha", "transparent", 0.25), 1, 1, 0.5);
    assert_red_blue_alpha(color_at(*state, "add", "transparent", 0.75), 0, 1, 0.5);
    assert_red_blue_alpha(color_at(*state, "premultiplied", "transparent", 0.25), 0.5, 0.5, 0.5);
    assert_red_blue_alpha(color_at(*state, "alpha", "#00000000", 0.25), 0.5, 0.5, 0.5);
    const scene_t *lit =
        SCENE(*state, "'effects': [{'type': 'light', 'color': [[0, '#ffffff'], [1, 'transparent']]}]}");
    fixture_t *fixture = *state;
    assert_near(props_at(fixture->arena, lit, &(camera_view_t){0}, 1.5).lights.items[0].color.r, 0.5, 1e-6);
}

static void several_types_are_picked_by_their_weight(void **state) {
    const scene_t *scene =
        SCENE(*state, "'particles': {'a': {'texture': 'glow'}, 'b': {'like': 'a', 'life': 2}}, "
                      "'effects': [{'type': 'emitter', 'burst': 4000, 'particles': ['a', 'b', 'b', 'b']}]}");
    assert_near((double)particles_at(*state, scene, 1.5).count, 3000, 100);
}

#define ON_A_BULLET(particle, emitter)                                                                       \
    "'paths': {'shot': {'ballistic': {'speed': 300, 'elevation': 0, 'heading': 90, 'gravity': 0, 'time': "   \
    "1}}}, "                                                                                                 \
    "'particles': {'p': {'texture': 'glow', 'life': 2, " particle "}}, 'effects': [{'type': 'mooring', "     \
    "'path': 'shot', 'effects': [{'type': 'emitter', 'particles': ['p'], 'speed': 0, " emitter "}]}]}"

static void a_fast_trail_has_no_gaps_and_outlives_its_mooring(void **state) {
    const particle_list_t list =
        particles_at(*state, SCENE(*state, ON_A_BULLET("'inherit': 0", "'rate': 600")), 1.5);
    assert_int_equal(list.count, 600);
    for (size_t i = 0; i < list.count; i++)
        assert_vector(list.items[i].position, 0.5 * (double)i, 0, 0, 1e-9);
}

static void particles_inherit_velocity_or_stay_attached(void **state) {
    const scene_t *inheriting = SCENE(*state, ON_A_BULLET("'inherit': 0.1", "'burst': 1, 'delay': 0.5"));
    assert_vector(only_particle(*state, inheriting, 1.5).position, 150 + 30, 0, 0, 1e-9);
    const scene_t *attached = SCENE(*state, ON_A_BULLET("'attached': true", "'burst': 1"));
    assert_vector(only_particle(*state, attached, 0.5).position, 150, 0, 0, 1e-9);
}

static void attached_particles_go_round_a_loop_with_their_carrier(void **state) {
    const char *const emitters[] = {"'rate': 10", "'burst': 3, 'delay': 1.5"};
    for (size_t i = 0; i < COUNT_OF(emitters); i++) {
        const scene_t *scene =
            SCENE(*state,
                  "'loop': true, 'duration': 2, 'forces': {'f': {'type': 'attractor', 'local': true}}, "
                  "'particles': {'p': {'attached': true, 'life': 5, 'forces': ['f']}}, "
                  "'effects': [{'type': 'mooring', 'spin': 180, 'effects': [{'type': 'emitter', "
                  "'particles': ['p'], 'speed': 0, 'position': [0, 3, 0], %s}]}]}",
                  emitters[i]);
        for (uint32_t step = 0; step < 4; step++) {
            const double time = 0.1 + 0.5 * step;
            const particle_list_t list = particles_at(*state, scene, time);
            assert_true(list.count >= 6);
            for (size_t j = 0; j < list.count; j++)
                assert_vector(list.items[j].position, 3 * sin(M_PI * time), 3 * cos(M_PI * time), 0, 1e-6);
        }
    }
}

static void moorings_nest_their_delays_places_turns_and_fades(void **state) {
    const scene_t *scene = SCENE(
        *state, "'duration': 9, "
                "'paths': {'up': {'ballistic': {'speed': 2, 'elevation': 90, 'gravity': 0, 'time': 4}}}, "
                "'effects': [{'type': 'mooring', 'path': 'up', 'delay': 1, 'fade_out': 4, 'position': [10, "
                "0, 0], 'effects': ["
                "{'type': 'mooring', 'delay': 1, 'spin': 90, 'effects': ["
                "{'type': 'glow', 'position': [0, 3, 0], 'fade_in': 2, 'life': 99}]}]}]}");
    assert_int_equal(particles_at(*state, scene, 1.99).count, 0);
    const particle_t glow = only_particle(*state, scene, 3);
    assert_vector(glow.position, 13, 0, 4, 1e-9);
    assert_near(glow.color.a, 0.5 * 0.5, 1e-12);
    assert_vector(instance_pose(&scene->instances.items[2], 3).velocity, 0, -3 * M_PI / 2, 2, 1e-9);
    assert_int_equal(particles_at(*state, scene, 5).count, 0);
}

static void fades_act_on_births_bursts_or_all_particles(void **state) {
    const scene_t *stream = SCENE(*state, ONE_EMITTER("", "'life': 9, 'blend': 'premultiplied'",
                                                      "'rate': 1, 'life': 2, 'fade_out': 2"));
    const particle_list_t list = particles_at(*state, stream, 2.5);
    assert_near(list.items[0].color.a, 1, 1e-12);
    assert_near(list.items[1].color.a, 0.5, 1e-12);
    assert_near(list.items[1].color.r, 0.5, 1e-12);
    const scene_t *burst = SCENE(*state, ONE_EMITTER("", "'life': 9", "'burst': 1, 'fade_in': 2"));
    assert_near(only_particle(*state, burst, 0.5).color.a, 0.25, 1e-12);
    const scene_t *all = SCENE(
        *state, ONE_EMITTER("", "'life': 9", "'rate': 0.1, 'life': 2, 'fade_out': 2, 'fades': ['size']"));
    assert_near(only_particle(*state, all, 1.5).size, 0.25, 1e-12);
    assert_near(only_particle(*state, all, 1.5).color.a, 1, 1e-12);
}

static void atlas_cells_are_cut_and_played(void **state) {
    const scene_t *scene =
        SCENE(*state, "'particles': {'p': {'texture': 'glow', 'life': 2, 'region': [0, 0.5, 1, 1], "
                      "'atlas': [4, 2], 'cells': [6, 1, 3], 'animation': 'loop', 'frame_rate': 10}, 'q': "
                      "{'like': 'p', 'animation': 'life'}}, "
                      "'effects': [{'type': 'emitter', 'burst': 1, 'particles': ['p']}, {'type': 'emitter', "
                      "'burst': 1, 'particles': ['q']}]}");
    const uint32_t side = scene->cells.items[0].image->width;
    const texel_rect_t sixth = {side / 2, side * 3 / 4, side / 4, side / 4};
    assert_memory_equal(&scene->cells.items[6].rect, &sixth, sizeof sixth);
    const uint32_t cells[] = {6, 1, 3};
    for (uint32_t frame = 0; frame < 20; frame++) {
        const particle_list_t list = particles_at(*state, scene, frame / 10.0);
        assert_int_equal(list.items[0].cell, cells[frame % 3]);
        assert_int_equal(list.items[1].cell, cells[frame * 3 / 20]);
    }
}

static vec3_t last_position(fixture_t *fixture, const char *seed, const char *before, const char *rate) {
    const scene_t *scene =
        SCENE(fixture,
              "'seed': %s, 'particles': {'a': {'texture': 'glow'}, 'b': {'like': 'a'}}, 'effects': [%s"
              "{'type': 'emitter', 'particles': ['a'], 'rate': %s}, {'type': 'emitter', 'particles': ['a'], "
              "'burst': 1}]}",
              seed, before, rate);
    const particle_list_t list = particles_at(fixture, scene, 0.5);
    return list.items[list.count - 1].position;
}

static void editing_one_effect_leaves_the_others_alone(void **state) {
    const vec3_t at = last_position(*state, "1", "", "10");
    assert_vector(last_position(*state, "1", "", "99"), at.x, at.y, at.z, 0);
    assert_vector(
        last_position(*state, "1", "{'type': 'emitter', 'particles': ['b']}, {'type': 'glow'}, ", "10"), at.x,
        at.y, at.z, 0);
    assert_vector(
        last_position(*state, "1", "{'type': 'emitter', 'name': 'new', 'particles': ['a']}, ", "10"), at.x,
        at.y, at.z, 0);
    assert_true(vec3_distance(last_position(*state, "2", "", "10"), at) > 0);
}

static void a_late_frame_visits_no_more_births_than_an_early_one(void **state) {
    const scene_t *scene = SCENE(*state, ONE_EMITTER("'duration': 80000, ", "'life': 2", "'rate': 5000"));
    assert_int_equal(emitter_alive(&scene->instances.items[0], 3).count, 10000);
    assert_int_equal(emitter_alive(&scene->instances.items[0], 79999).count, 10000);
}

static void a_loop_joins_up(void **state) {
    const scene_t *scene = SCENE(
        *state,
        "'loop': true, 'duration': 1.01, 'paths': {'arc': {'count': 3, 'ballistic': {'speed': 9}}}, "
        "'particles': {'p': {'texture': 'glow', 'life': [0.5, 3.5], 'spin': [0, 90], 'turbulence': 1}}, "
        "'effects': ["
        "{'type': 'emitter', 'particles': ['p'], 'rate': 33.3}, {'type': 'glow', 'spin': 300, 'flicker': 1}, "
        "{'type': 'mooring', 'spin': 400, 'effects': [{'type': 'emitter', 'particles': ['p'], 'position': "
        "[1, 0, 0]}]}, "
        "{'type': 'mooring', 'path': 'arc', 'delay': [0, 2], 'effects': [{'type': 'emitter', 'particles': "
        "['p']}]}]}");
    assert_near(scene->duration, 1, 0);
    assert_near(scene->instances.items[0].interval, 1.0 / 34, 1e-15);
    const particle_list_t first = particles_at(*state, scene, 0),
                          last = particles_at(*state, scene, 1 - 1e-7);
    assert_true(last.count > 100 && (double)first.count <= scene->max_particles);
    for (const particle_t *before = last.items; before < last.items + last.count; before++) {
        size_t twins = 0;
        for (const particle_t *after = first.items; after < first.items + first.count; after++)
            twins += after->key == before->key && vec3_distance(after->position, before->position) < 1e-5 &&
                     fabs(remainder(after->angle - before->angle, 360)) < 1e-3 &&
                     fabs(after->color.a - before->color.a) < 1e-5;
        assert_int_equal(twins, 1);
    }
}

static void a_frame_walks_the_copies_that_are_there_and_few_others(void **state) {
    for (int loop = 0; loop < 2; loop++) {
        const scene_t *scene =
            SCENE(*state,
                  ONE_EMITTER("'duration': 20, 'loop': %s, ", "'life': 0.3",
                              "'count': 600, 'delay': [0, 20], 'life': [0.05, 0.4], 'rate': 30"),
                  loop ? "true" : "false");
        const pool_t *pool = scene_shared_pool(scene);
        size_t walked = 0, there = 0;
        // The instants at which copies come and go are the ones that rounding could lose.
        for (size_t i = 0; i < 2 * pool->members.count; i++) {
            const instance_t *edge = pool->members.items[i / 2];
            const double time = i % 2 ? edge->start : instance_gone(edge) - 2 * TIME_SLACK;
            const instance_list_t listed = timetable_at(scene, pool->member_times, time);
            size_t next = 0;
            for (size_t j = 0; j < pool->members.count; j++) {
                const bool is_listed = next < listed.count && listed.items[next] == pool->members.items[j];
                const bool is_there = instance_rounds(scene, pool->members.items[j], time).count > 0;
                assert_true(is_listed || !is_there);
                next += is_listed;
                there += is_there;
            }
            walked += listed.count;
        }
        assert_in_range(walked, there, 3 * there);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(circle_agrees_with_libm),
        TEST(a_frame_walks_the_copies_that_are_there_and_few_others),
        TEST(gravity_makes_a_parabola),
        TEST(drag_wind_and_thrust_follow_their_equation),
        TEST(turbulence_is_bounded_and_its_velocity_is_its_derivative),
        TEST(curves_scale_and_spin_run_over_the_life),
        TEST(cones_fill_their_spread),
        TEST(discs_are_filled_evenly_and_can_aim_outward),
        TEST(path_emitters_give_birth_along_the_path),
        TEST(rate_and_burst_count_births),
        TEST(copies_take_turns_to_give_birth),
        TEST(a_late_copy_keeps_its_burst_and_its_number_of_births),
        TEST(copies_that_a_random_delay_spreads_are_not_made_later),
        TEST(a_late_copy_ends_with_its_carrier),
        TEST(transparent_fades_a_colour_without_darkening_it),
        TEST(several_types_are_picked_by_their_weight),
        TEST(a_fast_trail_has_no_gaps_and_outlives_its_mooring),
        TEST(particles_inherit_velocity_or_stay_attached),
        TEST(attached_particles_go_round_a_loop_with_their_carrier),
        TEST(moorings_nest_their_delays_places_turns_and_fades),
        TEST(fades_act_on_births_bursts_or_all_particles),
        TEST(atlas_cells_are_cut_and_played),
        TEST(editing_one_effect_leaves_the_others_alone),
        TEST(a_late_frame_visits_no_more_births_than_an_early_one),
        TEST(a_loop_joins_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
