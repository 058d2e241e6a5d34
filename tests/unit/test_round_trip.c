// What firegen writes as TorqueScript, read back.
#include "support/support.h"

#include "base/file.h"
#include "base/process.h"
#include "image/png_write.h"
#include "particles/sim/appearance.h"
#include "support/scenes.h"
#include "torque/export/export.h"
#include "torque/export/paths_script.h"
#include "torque/import/datablock.h"
#include "torque/import/import.h"

#include <glob.h>
#include <string.h>

static const char *live_script(fixture_t *fixture, const scene_t *scene) {
    const route_set_t route_set = {"a", 0, scene->routes[0]};
    buffer_t script = {.arena = fixture->arena};
    const paths_script_desc_t desc = {scene->settings.paths.items, &route_set, 1, 1, .live = true};
    assert_ok(fixture, paths_script_write(&desc, &script, &fixture->diag));
    return buffer_text(&script);
}

// Runs the datablock as the engine would, against the one flight that joins its ends in its time.
static void assert_exact(script_t *script, uint32_t number, const ballistic_settings_t *wanted,
                         arena_t *arena) {
    const datablock_t path = {script,
                              .object = script_find(script, arena_printf(arena, "FG_a_%u_Path", number))};
    const datablock_t wrapper = {script,
                                 .object = script_find(script, arena_printf(arena, "FG_a_%u_EW", number))};
    const number_list_t points = datablock_numbers(path, "points");
    assert_int_equal(points.count, 12);
    const spline_t *spline =
        spline_create(arena, &(spline_desc_t){(const vec3_t *)points.items, 4,
                                              .duration = datablock_number(path, "lifetime")});
    const double offset = datablock_number(path, "timeOffset"), time = datablock_number(wrapper, "lifetime");
    const vec3_t gravity = {0, 0, -GRAVITY * wanted->gravity};
    vec3_t landing = spline_position(spline, offset + time);
    landing.z = wanted->landing;
    const vec3_t velocity =
        vec3_add_scaled(vec3_scale(vec3_sub(landing, wanted->from), 1 / time), gravity, -time / 2);
    const flight_t flight = {wanted->from, velocity, gravity, 0};
    for (int i = 0; i <= 50; i++)
        assert_near(vec3_distance(spline_position(spline, offset + time * i / 50),
                                  flight_position(&flight, time * i / 50)),
                    0, 0.001);
    const double speed = vec3_length(velocity),
                 elevation = degrees(atan2(velocity.z, hypot(velocity.x, velocity.y)));
    assert_near(speed, CLAMP(speed, wanted->speed.low, wanted->speed.high), 0.001);
    assert_near(elevation, CLAMP(elevation, wanted->elevation.low, wanted->elevation.high), 0.01);
}

static void live_paths_evaluate_to_exact_flights(void **state) {
    static const char *const launches[] = {
        "'speed': [5, 60], 'elevation': [5, 90]",
        "'speed': 60, 'elevation': [85, 90]",
        "'speed': [10, 40], 'elevation': [-30, 0], 'from': [3, -4, 25]",
        "'speed': [20, 30], 'elevation': [50, 80], 'landing': 6, 'gravity': 0.4",
    };
    fixture_t *fixture = *state;
    for (size_t i = 0; i < COUNT_OF(launches); i++) {
        const scene_t *scene =
            SCENE(fixture, "'paths': {'a': {'count': 25, 'ballistic': {%s}}}}", launches[i]);
        const char *text = live_script(fixture, scene);
        const script_source_t source = {"live.tscript", text, strlen(text)};
        for (uint64_t seed = 0; seed < 4; seed++) {
            script_t *script = NULL;
            assert_ok(fixture, script_read(fixture->arena,
                                           &(script_desc_t){&source, 1, seed, SCRIPT_MAX_WORK, DIALECT_AUTO},
                                           &script, &fixture->diag));
            for (uint32_t number = 0; number < 25; number++)
                assert_exact(script, number, &scene->settings.paths.items[0].ballistic, fixture->arena);
        }
    }
    assert_string_equal(fixture_messages(fixture), "");
}

// The engine adds the paths of `pathsTransform` to a particle, over the shares of its life.
static vec3_t drift_at(arena_t *arena, datablock_list_t paths, double share) {
    vec3_t sum = {0};
    for (const datablock_t *path = paths.items; path < paths.items + paths.count; path++) {
        const number_list_t points = datablock_numbers(*path, "points");
        const spline_desc_t desc = {(const vec3_t *)points.items, points.count / 3,
                                    .times = datablock_numbers(*path, "times").items};
        sum = vec3_add(sum, spline_position(spline_create(arena, &desc), share));
    }
    return sum;
}

// At its radius, a vortex carries a particle round a circle at its speed.
static void a_force_becomes_a_path_that_never_halts(void **state) {
    fixture_t *fixture = *state;
    arena_t *arena = fixture->arena;
    const scene_t *scene =
        SCENE(fixture, "'size': [16, 16], 'forces': {'f': {'type': 'vortex', 'radius': 2, 'speed': 3}}, "
                       "'particles': {'p': {'texture': 'glow', 'life': 2, 'forces': ['f']}}, 'effects': "
                       "[{'type': 'emitter', "
                       "'particles': ['p'], 'position': [2, 0, 0], 'burst': 1, 'speed': 0}]}");
    export_t exported;
    assert_ok(fixture, export_scene(arena, scene, "fx", 1, &exported, &fixture->diag));
    assert_string_equal(fixture_messages(fixture), "");
    const script_source_t source = {"fx.tscript", buffer_text(&exported.script), exported.script.size};
    script_t *script = NULL;
    assert_ok(fixture, script_read(arena, &(script_desc_t){&source, 1, 1, SCRIPT_MAX_WORK, DIALECT_AUTO},
                                   &script, &fixture->diag));
    const datablock_t emitter = {script, .object = script_find(script, "fx__p_E")};
    const datablock_list_t paths = datablock_links(emitter, "pathsTransform", CLASS_PATH);
    enum { STEPS = 200 };
    for (int i = 5; i < STEPS - 5; i++) {
        const double angle = 3.0 * i / STEPS;
        const vec3_t place = drift_at(arena, paths, (double)i / STEPS);
        assert_near(vec3_distance(place, (vec3_t){2 * cos(angle) - 2, 2 * sin(angle), 0}), 0, 0.03);
        assert_near(vec3_distance(place, drift_at(arena, paths, (i + 1.0) / STEPS)) * STEPS / 2, 3, 0.8);
    }
}

static bool has_text(const cJSON *object, const char *key, const char *text) {
    const char *value = cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
    return value && strcmp(value, text) == 0;
}

// Takes out of a preset what does not come back as it was: glows and ribbons return as emitters, a drift as a
// warning, and the faintest births of a fade not at all.
static void keep_plain_emitters(cJSON *json) {
    // Shading is not compared, and baking it would take most of the time.
    static const char *const keys[] = {"wind",        "turbulence", "inherit", "fade_in",      "fade_out",
                                       "ramp",        "heat",       "erosion", "erosion_edge", "churn",
                                       "blend_cells", "lit",        "shadow"};
    for (size_t i = 0; cJSON_IsObject(json) && i < COUNT_OF(keys); i++)
        cJSON_DeleteItemFromObject(json, keys[i]);
    for (cJSON *child = json->child, *next; child; child = next) {
        next = child->next;
        if (has_text(child, "type", "glow") || has_text(child, "type", "ribbon"))
            cJSON_Delete(cJSON_DetachItemViaPointer(json, child));
        else
            keep_plain_emitters(child);
    }
}

// What is measured of a particle, and how far its mean may move for reasons other than chance: by a share of
// its spread, and by an amount.
enum { BIRTH, LIFE, SPIN, X, Y, Z, REACH, SPEED, FEATURE_COUNT };
static const struct {
    const char *name;
    double amount;
} features[] = {{"birth", 0.06}, {"life", 0.01}, {"spin", 0.5},   {"x", 0.01},
                {"y", 0.01},     {"z", 0.01},    {"reach", 0.01}, {"speed", 0.01}};
#define FEATURE_SHARE 0.1
#define COUNT_SHARE 0.04

typedef struct {
    const scene_t *scene;
    double birth, count;
    double sums[FEATURE_COUNT], squares[FEATURE_COUNT];
} census_t;

static void note_life(void *context, const particle_batch_t *batch) {
    *(double *)context = batch->life[0];
}

static void count_particle(void *context, const particle_batch_t *batch) {
    census_t *census = context;
    const vec3_t at = vectors_get(&batch->position, 0);
    const double spin =
        particle_is_aligned(batch->kind) ? 0 : look_spin(batch->look->settings, batch->key[0]);
    const double values[FEATURE_COUNT] = {
        census->birth, batch->life[0], fabs(spin),        at.x,
        at.y,          at.z,           hypot(at.x, at.y), vec3_length(vectors_get(&batch->velocity, 0))};
    census->count++;
    for (size_t i = 0; i < FEATURE_COUNT; i++) {
        census->sums[i] += values[i];
        census->squares[i] += values[i] * values[i];
    }
}

// Each birth is looked at once, so that the samples are independent. Import repeats a short loop, so
// emitters that start after `seconds` are left out.
static census_t take_census(const scene_t *scene, double seconds) {
    census_t census = {.scene = scene};
    for (const instance_t *instance = scene->instances.items;
         instance < scene->instances.items + scene->instances.count; instance++)
        for (uint64_t birth = 0; instance->effect->settings->type == EFFECT_EMITTER &&
                                 instance->start < seconds && birth < emitter_birth_count(instance);
             birth++) {
            double life = 0;
            census.birth = emitter_birth_time(instance, birth);
            emitter_visit(scene, instance, census.birth, (births_t){birth, 1}, note_life, &life);
            emitter_visit(scene, instance, census.birth + random_unit(instance->key, birth) * life,
                          (births_t){birth, 1}, count_particle, &census);
        }
    return census;
}

// Means agree within four and a half standard errors.
static void assert_same_particles(const char *preset, const census_t *a, const census_t *b) {
    if (a->count == 0 || fabs(a->count - b->count) > COUNT_SHARE * a->count)
        fail_msg("%s: %g particles became %g", preset, a->count, b->count);
    for (size_t i = 0; i < FEATURE_COUNT; i++) {
        const double before = a->sums[i] / a->count, after = b->sums[i] / b->count;
        const double spread = sqrt(fmax(a->squares[i] / a->count - before * before, 0));
        if (!(fabs(before - after) <=
              spread * (4.5 * sqrt(2 / a->count) + FEATURE_SHARE) + features[i].amount))
            fail_msg("%s: the mean %s of %g became %g", preset, features[i].name, before, after);
    }
}

static const scene_t *export_and_import(fixture_t *fixture, const scene_t *scene) {
    arena_t *arena = fixture->arena;
    const char *folder = NULL;
    export_t exported;
    assert_ok(fixture, process_temporary_folder(arena, &folder, &fixture->diag));
    assert_ok(fixture, export_scene(arena, scene, "trip", 1, &exported, &fixture->diag));
    png_writer_t *encoder = png_writer_create(arena, COMPRESSION_FAST, 1);
    for (size_t i = 0; i < exported.textures.count; i++) {
        buffer_t png = {.arena = arena};
        png_write(encoder, &exported.textures.items[i].image, &png);
        assert_ok(fixture,
                  file_write(arena, arena_printf(arena, "%s/%s", folder, exported.textures.items[i].file),
                             png.data, png.size, &fixture->diag));
    }
    const script_source_t source = {arena_printf(arena, "%s/trip.tscript", folder),
                                    buffer_text(&exported.script), exported.script.size};
    const import_desc_t desc = {{&source, 1, 1, SCRIPT_MAX_WORK, DIALECT_AUTO},
                                .textures = &(path_list_t){0}};
    buffer_t text = {.arena = arena};
    assert_ok(fixture, import_preset(arena, &desc, &text, &fixture->diag));
    return scene_from(fixture, fixture_preset(fixture, "%s", buffer_text(&text)));
}

static void assert_survives(fixture_t *fixture, preset_t *preset) {
    // Export leaves out collisions, and the effects of many particles, with a warning.
    cJSON *particle = NULL;
    cJSON_ArrayForEach (particle, cJSON_GetObjectItem(preset->root, "particles")) {
        cJSON_DeleteItemFromObject(particle, "effects");
        cJSON_DeleteItemFromObject(particle, "collide");
    }
    keep_plain_emitters(preset->root);
    const scene_t *before = scene_from(fixture, preset), *after = export_and_import(fixture, before);
    const bool repeated = before->settings.loop && after->duration > 1.5 * before->duration;
    const census_t was = take_census(before, INFINITY),
                   is = take_census(after, repeated ? before->duration - 0.02 : INFINITY);
    assert_same_particles(preset->name, &was, &is);
    assert_int_equal(after->settings.loop, before->settings.loop);
}

static void built_in_presets_survive_export_and_import(void **state) {
    fixture_t *fixture = *state;
    buffer_t logo = {.arena = fixture->arena};
    assert_ok(fixture,
              file_read("presets/files/fire-logo.png", PRESET_MAX_BYTES, NOWHERE, &logo, &fixture->diag));
    const builtin_file_t builtin_files[] = {{"fire-logo.png", logo.data, logo.size}, {0}};
    glob_t files;
    assert_int_equal(glob("presets/*.json", 0, NULL, &files), 0);
    size_t tried = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        preset_t *preset = fixture_preset_file(*state, files.gl_pathv[i]);
        preset->builtin_files = builtin_files;
        if (preset->target == TARGET_PARTICLES) {
            assert_survives(*state, preset);
            tried++;
        }
    }
    globfree(&files);
    assert_true(tried >= 7);
}

static void nested_turning_moorings_and_odd_shapes_survive(void **state) {
    static const char *const effects[] = {
        "'type': 'mooring', 'position': [1, 2, 3], 'heading': 30, 'spin': 50, 'effects': [{'type': "
        "'emitter', "
        "'particles': ['a'], 'rate': 200, 'position': [0, 2, 0], 'direction': [1, 0, 0], 'spread': [0, 20]}]",
        "'type': 'mooring', 'heading': 30, 'spin': 50, 'effects': [{'type': 'mooring', 'path': 'bend', "
        "'delay': 1, "
        "'effects': [{'type': 'emitter', 'particles': ['b'], 'rate': 200, 'direction': [0, 1, -1], "
        "'spread': [10, 40], 'speed': [-3, -2], 'offset': [1, 2]}]}]",
        "'type': 'emitter', 'particles': ['c'], 'rate': 200, 'shape': 'path', 'path': 'bend', 'aim': "
        "'tangent'",
        "'type': 'emitter', 'particles': ['b'], 'rate': 2500, 'life': 1, 'shape': 'disc', 'radius': [0, 2], "
        "'direction': [0, 1, 0]",
        "'type': 'emitter', 'particles': ['b', 'c', 'c'], 'rate': 300, 'shape': 'disc', 'aim': 'outward'",
        "'type': 'emitter', 'particles': ['c'], 'rate': 300, 'shape': 'disc', 'aim': 'tangent'",
        "'type': 'emitter', 'particles': ['b'], 'burst': 900, 'delay': 1, 'spread': [0, 300], 'speed': 9",
    };
    for (size_t i = 0; i < COUNT_OF(effects); i++)
        assert_survives(
            *state,
            fixture_preset(
                *state,
                PARTICLES
                "'duration': 4, 'size': [64, 64], 'particles': {'a': {'acceleration': 0.5, 'attached': "
                "true}, "
                "'b': {'life': 2, 'drag': 1}, 'c': {'life': 3, 'spin': [20, 40], 'spin_either_way': true}}, "
                "'paths': {'bend': {'points': [[0, 0, 0], [0, 4, 1], [3, 4, 5]], 'duration': 1.5, 'loop': "
                "'oscillate'}}, "
                "'effects': [{%s}]}",
                effects[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(live_paths_evaluate_to_exact_flights),
        TEST(a_force_becomes_a_path_that_never_halts),
        TEST(built_in_presets_survive_export_and_import),
        TEST(nested_turning_moorings_and_odd_shapes_survive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
