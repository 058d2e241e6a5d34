#include "support/support.h"

#include "particles/physics/wall.h"
#include "particles/scene/solid.h"
#include "particles/view/props.h"
#include "support/scenes.h"

#define GROUND "{'type': 'solid', 'shape': 'ground'}, "

static const instance_t *last_instance(const scene_t *scene) {
    return &scene->instances.items[scene->instances.count - 1];
}

static void a_bounce_keeps_what_elasticity_and_friction_leave(void **state) {
    const scene_t *scene =
        SCENE(*state, "'duration': 20, 'effects': [" GROUND "{'type': 'debris', 'position': [0, 0, 0.375], "
                      "'radius': 0.5, 'speed': 10, 'elevation': 30, 'heading': 90, 'spin': 100, "
                      "'elasticity': 0.6, 'friction': 0.5, 'bounces': 2}]}");
    const rock_t *rock = last_instance(scene)->rock;
    const double across = 10 * cos(radians(30)), first = 2 * 5 / 9.81;
    assert_int_equal(rock->segments.count, 5);
    assert_near(rock->segments.items[1].start, first, 1e-9);
    assert_vector(rock->segments.items[1].flight.velocity, 0.3 * across, 0, 3, 1e-9);
    assert_near(rock_angle(rock, first + 0.1) - rock_angle(rock, 0), radians(100 * first + 6), 1e-9);
    const double slide = pow(across * 0.3 * 0.3 * 0.3, 2) / (2 * 0.8 * 9.81);
    assert_vector(rock_pose(rock, 19).position, across * first * (1 + 0.18 + 0.18 * 0.18) + slide, 0, 0.375,
                  1e-9);
    assert_near(rock_angle(rock, 19), rock_angle(rock, 5), 0);
}

static double x_after_two_seconds(fixture_t *fixture, const char *top, const char *effects) {
    const scene_t *scene =
        SCENE(fixture,
              "%s'paths': {'p': {'points': [[0, 0, 0], [0, 0, 0.1]], 'duration': 3}}, 'effects': [%s, "
              "{'type': 'debris', 'position': [0, 0, 0.5], 'radius': 0.25, 'speed': 5, 'elevation': 0, "
              "'heading': 90, 'gravity': 0, "
              "'elasticity': 1, 'life': 3}]}",
              top, effects);
    return rock_pose(last_instance(scene)->rock, 2).position.x;
}

#define WALL(keys) "{'type': 'solid', 'position': [5.75, 0, 0]" keys "}"

static void only_solids_that_stand_still_at_the_time_are_walls(void **state) {
    assert_near(x_after_two_seconds(*state, "", WALL("")), 0, 1e-9);
    assert_near(x_after_two_seconds(*state, "", WALL(", 'shape': 'cylinder'")), 0, 1e-9);
    assert_near(x_after_two_seconds(*state, "", WALL(", 'size': [9, 1, 1], 'heading': 90")), 0, 1e-9);
    assert_near(x_after_two_seconds(*state, "",
                                    WALL(", 'shape': 'cylinder', 'sides': 3, 'radius': 1, 'heading': -90")),
                0, 1e-9);
    assert_near(x_after_two_seconds(*state, "", WALL(", 'delay': 1.01")), 0.1, 1e-9);
    assert_near(x_after_two_seconds(*state, "", WALL(", 'delay': 1.5")), 10, 1e-9);
    assert_near(x_after_two_seconds(*state, "", WALL(", 'life': 0.9")), 10, 1e-9);
    assert_near(x_after_two_seconds(*state, "'loop': true, 'duration': 0.8, ", WALL(", 'life': 0.3")), 0,
                1e-9);
    assert_near(
        x_after_two_seconds(*state, "", "{'type': 'mooring', 'path': 'p', 'effects': [" WALL("") "]}"), 10,
        1e-9);
}

static void a_rock_bounces_off_a_leaning_wall(void **state) {
    const scene_t *scene = SCENE(
        *state,
        "'effects': [{'type': 'solid', 'position': [5, 0, 0], 'size': [9, 1, 9], 'heading': 90, 'tilt': 45}, "
        "{'type': 'debris', 'position': [0, 0, 3], 'speed': 9, 'elevation': 0, 'heading': 90, 'gravity': 0, "
        "'elasticity': 1, 'friction': 0}]}");
    assert_vector(rock_pose(last_instance(scene)->rock, 2).velocity, 0, 0, 9, 1e-9);
}

static void a_rock_falls_when_its_roof_goes(void **state) {
    const scene_t *scene =
        SCENE(*state, "'duration': 9, 'effects': [" GROUND "{'type': 'solid', 'life': 4}, "
                      "{'type': 'debris', 'position': [0, 0, 2], 'speed': 0, 'radius': 0.1}]}");
    assert_vector(rock_pose(last_instance(scene)->rock, 3.9).position, 0, 0, 1.075, 1e-9);
    assert_vector(rock_pose(last_instance(scene)->rock, 8).position, 0, 0, 0.075, 1e-9);
}

#define SKIMMER                                                                                              \
    "{'type': 'debris', 'speed': 6, 'elevation': 0, 'heading': 90, 'spin': 500, 'bounces': 0, "              \
    "'elasticity': 1, 'friction': 0, 'position': "

static void a_spent_rock_slides_to_a_halt_but_not_into_a_wall_or_off_a_roof(void **state) {
    const rock_t *rock = last_instance(SCENE(*state, "'effects': [" GROUND SKIMMER "[0, 0, 0.15]}]}"))->rock;
    const double seconds = 6 / (0.8 * 9.81);
    assert_vector(rock_pose(rock, seconds / 2).velocity, 3, 0, 0, 1e-6);
    assert_vector(rock_pose(rock, 2).position, 3 * seconds, 0, 0.15, 1e-6);
    assert_near(rock_angle(rock, 2) - rock_angle(rock, 0), radians(250 * seconds), 1e-6);
    rock =
        last_instance(SCENE(*state, "'effects': [" GROUND "{'type': 'solid', 'position': [2, 0, 0]}, " SKIMMER
                                    "[0, 0, 0.15]}]}"))
            ->rock;
    assert_vector(rock_pose(rock, 2).position, 1.3, 0, 0.15, 1e-6);
    rock = last_instance(SCENE(*state, "'effects': [" GROUND "{'type': 'solid'}, " SKIMMER "[0, 0, 1.16]}]}"))
               ->rock;
    assert_vector(rock_pose(rock, 2).position, 6 * sqrt(0.02 / 9.81), 0, 1.15, 1e-6);
}

static void a_rock_that_overhangs_an_edge_falls_off(void **state) {
    const scene_t *scene = SCENE(*state, "'effects': [" GROUND "{'type': 'solid'},"
                                         "{'type': 'debris', 'speed': 0, 'position': [0.45, 0, 2]},"
                                         "{'type': 'debris', 'speed': 0, 'position': [0.55, 0, 2]}]}");
    assert_near(rock_pose(scene->instances.items[2].rock, 2.9).position.z, 1.15, 1e-9);
    assert_near(rock_pose(scene->instances.items[3].rock, 2.9).position.z, 0.15, 1e-9);
}

static void a_rock_with_a_life_fades_unless_told_otherwise(void **state) {
    const scene_t *scene = SCENE(*state, "'effects': [{'type': 'debris', 'life': 2.9}, {'type': 'debris', "
                                         "'life': 2.9, 'fade_out': 0}, {'type': 'debris'}]}");
    assert_near(instance_solid(&scene->instances.items[0], 1.9).color.a, 1, 1e-6);
    assert_near(instance_solid(&scene->instances.items[0], 2.65).color.a, 0.25, 1e-6);
    assert_near(instance_solid(&scene->instances.items[1], 2.65).color.a, 1, 0);
    assert_near(instance_solid(&scene->instances.items[2], 2.65).color.a, 1, 0);
}

static void a_rock_can_throw_rocks(void **state) {
    const scene_t *scene =
        SCENE(*state, "'effects': [{'type': 'debris', 'effects': [{'type': 'debris', 'delay': 1}]}]}");
    assert_near(vec3_distance(rock_pose(scene->instances.items[0].rock, 1).position,
                              rock_pose(last_instance(scene)->rock, 1).position),
                0, 1e-9);
}

static void a_rock_thrown_from_under_a_solid_leaves_it(void **state) {
    const scene_t *scene = SCENE(*state, "'effects': [" GROUND "{'type': 'solid', 'shape': 'cylinder'}, "
                                         "{'type': 'debris', 'speed': 10, 'elevation': 90}]}");
    assert_vector(rock_pose(last_instance(scene)->rock, 1).position, 0, 0, 10 - 9.81 / 2, 1e-9);
}

static void a_trail_follows_its_rock_through_the_bounces(void **state) {
    const scene_t *scene =
        SCENE(*state, "'particles': {'p': {'texture': 'glow', 'life': 9}}, 'effects': [" GROUND
                      "{'type': 'debris', 'speed': 5, 'effects': [{'type': 'emitter', 'particles': ['p'], "
                      "'speed': 0, 'rate': 20}]}]}");
    const rock_t *rock = scene->instances.items[1].rock;
    const particle_list_t trail = particles_at(*state, scene, 2.99);
    assert_true(trail.count == 60 && rock->segments.count > 2);
    for (size_t i = 0; i < trail.count; i++)
        assert_near(vec3_distance(trail.items[i].position, rock_pose(rock, (double)i / 20).position), 0,
                    1e-9);
}

// From the solid as it is drawn.
static double distance_outside(const solid_t *solid, vec3_t point) {
    const vec3_t arm = vec3_rotate(vec3_sub(point, solid->position), solid->axis, -solid->angle);
    if (solid->shape == SOLID_GROUND)
        return arm.z;
    if (solid->shape == SOLID_BOX)
        return hypot(
            hypot(fmax(fabs(arm.x) - solid->size.x / 2, 0), fmax(fabs(arm.y) - solid->size.y / 2, 0)),
            fmax(fmax(arm.z - solid->size.z, -arm.z), 0));
    const double out = hypot(arm.x, arm.y), flare = solid->top_radius - solid->radius;
    if (out <= solid->radius + flare * CLAMP(arm.z / solid->height, 0, 1))
        return fmax(arm.z - solid->height, -arm.z);
    const double along = ((out - solid->radius) * flare + arm.z * solid->height) /
                         (flare * flare + solid->height * solid->height);
    return hypot(out - solid->radius - flare * CLAMP(along, 0, 1),
                 arm.z - solid->height * CLAMP(along, 0, 1));
}

// Each step is shorter than the way to the nearest wall, so none can be missed.
static void check_stays_outside(const rock_t *rock, const solid_scene_t *props, double until) {
    for (size_t i = 0; i < rock->segments.count; i++) {
        const rock_segment_t *segment = &rock->segments.items[i];
        const double seconds = (i + 1 < rock->segments.count ? segment[1].start : until) - segment->start;
        if (i > 0)
            assert_near(
                vec3_distance(flight_position(&segment[-1].flight, segment->start - segment[-1].start),
                              segment->flight.start),
                0, 1e-9);
        const double fastest =
            vec3_length(segment->flight.velocity) + vec3_length(segment->flight.acceleration) * seconds;
        double time = 0;
        while (time <= seconds) {
            double nearest = INFINITY;
            for (size_t j = 0; j < props->solids.count; j++)
                if (props->solids.items[j].shape != SOLID_ROCK)
                    nearest = fmin(nearest, distance_outside(&props->solids.items[j],
                                                             flight_position(&segment->flight, time)));
            assert_true(nearest >= WALL_FLOOR_SHARE * rock->radius - 1e-6);
            time += nearest / (fastest + 1e-9);
        }
    }
}

static void add_random_solid(buffer_t *text, uint64_t key) {
    const double bearing = random_between(key, 0, 0, 2 * M_PI), distance = random_between(key, 1, 6, 12);
    buffer_printf(text, "{'type': 'solid', 'position': [%f, %f, %d], ", distance * cos(bearing),
                  distance * sin(bearing), random_below(key, 2, 4) ? 0 : 2);
    buffer_printf(text, "'tilt': %f, ", random_below(key, 8, 3) ? 0 : random_between(key, 9, -60, 60));
    if (random_below(key, 3, 2))
        buffer_printf(text, "'size': [%f, %f, %f], 'heading': %f}, ",
                      pow(10, random_between(key, 4, -3, 0.5)), random_between(key, 5, 2, 9),
                      random_between(key, 6, 0.1, 9), random_between(key, 7, 0, 360));
    else
        buffer_printf(text, "'shape': 'cylinder', 'radius': %f, 'top_radius': %f, 'height': %f}, ",
                      random_between(key, 4, 0.1, 4), random_between(key, 5, 0, 3),
                      random_between(key, 6, 0.5, 9));
}

static void no_rock_passes_through_a_wall_and_all_come_to_rest(void **state) {
    fixture_t *fixture = *state;
    size_t rocks = 0, hit_a_wall = 0, on_the_ground = 0;
    for (uint32_t seed = 0; seed < 30; seed++) {
        buffer_t solids = {.arena = fixture->arena};
        for (uint32_t i = 0; i < 8; i++)
            add_random_solid(&solids, random_mix(seed, i));
        const scene_t *scene = SCENE(
            fixture,
            "'seed': %u, 'duration': 600, 'effects': [" GROUND "%s{'type': 'debris', 'count': 20, "
            "'position': [0, 0, 1], 'radius': [0.1, 0.5], 'speed': [5, %d], 'elevation': [-10, 40], "
            "'elasticity': %f, "
            "'friction': %f, 'bounces': [0, 12]}]}",
            seed, buffer_text(&solids), seed % 5 ? 25 : 200, random_unit(seed, 8), random_unit(seed, 9));
        const solid_scene_t props = props_at(fixture->arena, scene, &(camera_view_t){0}, 0);
        for (size_t i = 9; i < scene->instances.count; i++, rocks++) {
            const rock_t *rock = scene->instances.items[i].rock;
            check_stays_outside(rock, &props, 600);
            assert_vector(rock_pose(rock, 599).velocity, 0, 0, 0, 0);
            hit_a_wall += rock->segments.items[1].flight.start.z > rock->radius + 0.01;
            on_the_ground += rock_pose(rock, 599).position.z < rock->radius + 1e-6;
        }
    }
    assert_true(rocks == 600 && hit_a_wall >= 140 && on_the_ground >= 590);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_bounce_keeps_what_elasticity_and_friction_leave),
        TEST(only_solids_that_stand_still_at_the_time_are_walls),
        TEST(a_rock_bounces_off_a_leaning_wall),
        TEST(a_rock_falls_when_its_roof_goes),
        TEST(a_spent_rock_slides_to_a_halt_but_not_into_a_wall_or_off_a_roof),
        TEST(a_rock_that_overhangs_an_edge_falls_off),
        TEST(a_rock_with_a_life_fades_unless_told_otherwise),
        TEST(a_rock_can_throw_rocks),
        TEST(a_rock_thrown_from_under_a_solid_leaves_it),
        TEST(a_trail_follows_its_rock_through_the_bounces),
        TEST(no_rock_passes_through_a_wall_and_all_come_to_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
