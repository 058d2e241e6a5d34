// What firegen writes as TorqueScript, read back.
#include "support/support.h"

#include "base/file.h"
#include "base/process.h"
#include "image/png_write.h"
#include "support/scenes.h"
#include "torque/export/export.h"
#include "torque/export/paths_script.h"
#include "torque/import/datablock.h"
#include "torque/import/import.h"

#include <glob.h>
#include <stdio.h>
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

static bool has_text(const cJSON *object, const char *key, const char *text) {
    const char *value = cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
    return value && strcmp(value, text) == 0;
}

static void set(cJSON *object, const char *key, cJSON *value) {
    cJSON_DeleteItemFromObject(object, key);
    cJSON_AddItemToObject(object, key, value);
}

static void flatten_curve(cJSON *object, const char *key) {
    const cJSON *curve = cJSON_GetObjectItem(object, key);
    if (cJSON_IsArray(curve))
        set(object, key, cJSON_Duplicate(cJSON_GetArrayItem(cJSON_GetArrayItem(curve, 1), 1), true));
}

// Takes out of a preset what export warns that the engine cannot do, where it would show in the comparison.
static void drop_warned_parts(cJSON *json) {
    static const char *const keys[] = {"wind",       "turbulence", "angle",  "aspect",
                                       "brightness", "flicker",    "inherit"};
    cJSON *child = NULL;
    for (size_t i = 0; cJSON_IsObject(json) && i < COUNT_OF(keys); i++)
        cJSON_DeleteItemFromObject(json, keys[i]);
    cJSON_ArrayForEach (child, json)
        drop_warned_parts(child);
    if (cJSON_GetNumberValue(cJSON_GetObjectItem(json, "drag")) > 5)
        set(json, "drag", cJSON_CreateNumber(5));
    if (cJSON_HasObjectItem(json, "type") && !has_text(json, "type", "glow") &&
        !cJSON_HasObjectItem(json, "fades")) {
        cJSON_DeleteItemFromObject(json, "fade_in");
        cJSON_DeleteItemFromObject(json, "fade_out");
    }
    if (has_text(json, "type", "emitter"))
        set(json, "distribution", cJSON_CreateString("angle"));
    if (has_text(json, "shape", "disc") || has_text(json, "shape", "path"))
        cJSON_DeleteItemFromObject(json, "spread");
    if (has_text(json, "type", "glow")) {
        flatten_curve(json, "size");
        flatten_curve(json, "color");
    }
}

// What is measured of a sprite. Apart from chance, a feature's mean may move by FEATURE_SHARE of itself plus
// its `amount`. Features from X on are not compared for sprites on rocks, whose flights are random.
enum {
    BIRTH,
    SIZE,
    RED,
    GREEN,
    BLUE,
    ALPHA,
    TEXEL_RED,
    TEXEL_ALPHA,
    SPIN,
    X,
    Y,
    Z,
    REACH,
    SPEED,
    FEATURE_COUNT
};
static const struct {
    const char *name;
    double amount;
} features[] = {{"birth", 0.06}, {"size", 0.001},     {"red", 0.01},         {"green", 0.01}, {"blue", 0.01},
                {"alpha", 0.01}, {"texel red", 0.02}, {"texel alpha", 0.02}, {"spin", 0.5},   {"x", 0.002},
                {"y", 0.002},    {"z", 0.002},        {"reach", 0.002},      {"speed", 0.002}};
#define FEATURE_SHARE 0.02

// The sprites that have one blend, life, gravity and drag.
typedef struct {
    const char *name;
    double count;
    double sums[FEATURE_COUNT], squares[FEATURE_COUNT];
} sprite_class_t;

typedef struct {
    arena_t *arena;
    const scene_t *scene;
    ARRAY_OF(sprite_class_t) kinds;
    color_t *texels; // the mean of each cell
    bool on_rock;
    double birth;
    size_t rocks;
} census_t;

static sprite_class_t *find_kind(census_t *census, const char *name) {
    for (size_t i = 0; i < census->kinds.count; i++)
        if (strcmp(census->kinds.items[i].name, name) == 0)
            return &census->kinds.items[i];
    ARRAY_PUSH(census->arena, &census->kinds,
               (sprite_class_t){.name = arena_printf(census->arena, "%s", name)});
    return &census->kinds.items[census->kinds.count - 1];
}

static color_t mean_texel(const texture_cell_t *cell) {
    color_t mean = {0};
    const double weight = 1.0 / 255 / cell->rect.width / cell->rect.height;
    for (uint32_t y = 0; y < cell->rect.height; y++) {
        for (uint32_t x = 0; x < cell->rect.width; x++) {
            const uint8_t *texel = image_pixel(cell->image, cell->rect.x + x, cell->rect.y + y);
            mean.r += texel[0] * weight;
            mean.a += texel[3] * weight;
        }
    }
    return mean;
}

static void note_type(void *context, const particle_batch_t *batch) {
    *(const particle_settings_t **)context = batch->kind;
}

static void count_sprite(void *context, const particle_batch_t *batch) {
    census_t *census = context;
    const particle_settings_t *type = batch->kind ? batch->kind : &(particle_settings_t){0};
    char name[160];
    snprintf(name, sizeof name, "%s %s, life %.2g-%.2g, gravity %g, drag %g%s",
             blend_names[batch->look->settings->blend], batch->kind ? "particles" : "glows",
             type->life.low + 1e-6, type->life.high + 1e-6, type->gravity, type->drag,
             census->on_rock ? ", on rocks" : "");
    sprite_class_t *kind = find_kind(census, name);
    const vec3_t at = vectors_get(&batch->position, 0);
    const color_t texel = census->texels[batch->cell[0]];
    const bool aligned = type->align || type->stretch > 0;
    const double values[FEATURE_COUNT] = {census->birth,
                                          batch->size[0],
                                          batch->r[0],
                                          batch->g[0],
                                          batch->b[0],
                                          batch->a[0],
                                          texel.r,
                                          texel.a,
                                          aligned ? 0 : fabs(batch->angle[0]),
                                          at.x,
                                          at.y,
                                          at.z,
                                          hypot(at.x, at.y),
                                          vec3_length(vectors_get(&batch->velocity, 0))};
    kind->count++;
    for (size_t i = 0; i < (census->on_rock ? X : FEATURE_COUNT); i++) {
        kind->sums[i] += values[i];
        kind->squares[i] += values[i] * values[i];
    }
}

// Each particle is sampled once, so that the samples are independent, and at an age that it is sure to reach.
static void count_births(census_t *census, const instance_t *instance) {
    census->on_rock = instance->carrier && instance->carrier->rock;
    for (uint64_t birth = 0; birth < emitter_birth_count(instance); birth++) {
        const births_t one = {birth, 1};
        const particle_settings_t *type = NULL;
        census->birth = emitter_birth_time(instance, birth);
        emitter_visit(census->scene, instance, census->birth, one, note_type, (void *)&type);
        const double age = type ? random_unit(instance->key, birth) * type->life.low
                                : 0.95 * (instance->end - instance->start);
        emitter_visit(census->scene, instance, census->birth + age, one, count_sprite, census);
    }
}

static census_t take_census(arena_t *arena, const scene_t *scene) {
    census_t census = {arena, scene, .texels = ARENA_NEW(arena, color_t, scene->cells.count)};
    for (size_t i = 0; i < scene->cells.count; i++)
        census.texels[i] = mean_texel(&scene->cells.items[i]);
    for (size_t i = 0; i < scene->instances.count; i++) {
        const instance_t *instance = &scene->instances.items[i];
        const effect_kind_t type = instance->effect->settings->type;
        census.rocks += type == EFFECT_DEBRIS;
        if (type == EFFECT_EMITTER || type == EFFECT_GLOW)
            count_births(&census, instance);
    }
    return census;
}

// Means agree within four and a half standard errors. Nothing about a glow is drawn anew.
static void assert_same_kind(const char *preset, const sprite_class_t *a, const sprite_class_t *b) {
    if (fabs(a->count - b->count) > 0.03 * a->count + 3 * sqrt(a->count))
        fail_msg("%s: %s: %g sprites became %g", preset, a->name, a->count, b->count);
    for (size_t i = 0; i < FEATURE_COUNT; i++) {
        const double before = a->sums[i] / a->count, after = b->sums[i] / b->count;
        const double variance = fmax(a->squares[i] / a->count - before * before, 0);
        const double chance =
            strstr(a->name, "glows") ? 0 : 4.5 * sqrt(variance / a->count + variance / b->count);
        if (!(fabs(before - after) <= chance + FEATURE_SHARE * fabs(before) + features[i].amount))
            fail_msg("%s: %s: the mean %s of %g became %g", preset, a->name, features[i].name, before, after);
    }
}

static const scene_t *export_and_import(fixture_t *fixture, const scene_t *scene) {
    arena_t *arena = fixture->arena;
    const char *folder = NULL;
    export_t exported;
    assert_ok(fixture, process_temporary_folder(arena, &folder, &fixture->diag));
    assert_ok(fixture, export_scene(arena, scene, "trip", &exported, &fixture->diag));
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
    fixture->diag.messages.count = 0;
    assert_ok(fixture, import_preset(arena, &desc, &text, &fixture->diag));
    if (diag_count(&fixture->diag, SEVERITY_WARNING) > 0)
        fail_msg("%s", fixture_messages(fixture));
    return scene_from(fixture, fixture_preset(fixture, "%s", buffer_text(&text)));
}

// The nth instance of a type that moves or is thrown, or NULL.
static const instance_t *mover(const scene_t *scene, effect_kind_t type, size_t number) {
    for (size_t i = 0; i < scene->instances.count; i++) {
        const instance_t *instance = &scene->instances.items[i];
        const bool flies = instance->rock || (instance->route && !instance->route->spline);
        if (instance->effect->settings->type == type && flies && number-- == 0)
            return instance;
    }
    return NULL;
}

// Import rounds ranges to four decimals, but export writes a speed of 0 as 0.001.
static void assert_same_range(range_t range, range_t expected) {
    assert_near(range.low, expected.low, 0.0011);
    assert_near(range.high, expected.high, 0.0011);
}

static void assert_same_flights(const scene_t *before, const scene_t *after) {
    const instance_t *a = NULL, *b = NULL;
    for (size_t i = 0; (a = mover(before, EFFECT_MOORING, i)); i++) {
        assert_non_null(b = mover(after, EFFECT_MOORING, i));
        assert_near(b->start, a->start, 1e-4);
        assert_near(b->end, a->end, 1e-4);
        for (int step = 0; step <= 20; step++) {
            const double time = a->start + (a->end - a->start) * step / 20;
            assert_near(vec3_distance(instance_pose(a, time).position, instance_pose(b, time).position), 0,
                        0.003);
        }
    }
    for (size_t i = 0; (a = mover(before, EFFECT_DEBRIS, i)); i++) {
        assert_non_null(b = mover(after, EFFECT_DEBRIS, i));
        const debris_settings_t *was = &a->effect->settings->debris, *is = &b->effect->settings->debris;
        assert_near(b->start, a->start, 1e-4);
        assert_same_range(is->speed, was->speed);
        assert_same_range(is->elevation, was->elevation);
        assert_true(is->elasticity == was->elasticity && is->friction == was->friction &&
                    is->gravity == was->gravity);
    }
}

static void assert_survives(fixture_t *fixture, preset_t *preset) {
    drop_warned_parts(preset->root);
    const scene_t *before = scene_from(fixture, preset), *after = export_and_import(fixture, before);
    census_t was = take_census(fixture->arena, before), is = take_census(fixture->arena, after);
    assert_true(was.kinds.count > 0);
    for (size_t i = 0; i < was.kinds.count; i++)
        assert_same_kind(preset->name, &was.kinds.items[i], find_kind(&is, was.kinds.items[i].name));
    assert_int_equal(is.kinds.count, was.kinds.count);
    assert_int_equal(is.rocks, was.rocks);
    assert_int_equal(after->settings.loop, before->settings.loop);
    assert_same_flights(before, after);
}

static void built_in_presets_survive_export_and_import(void **state) {
    glob_t files;
    assert_int_equal(glob("presets/*.json", 0, NULL, &files), 0);
    size_t tried = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        preset_t *preset = fixture_preset_file(*state, files.gl_pathv[i]);
        if (preset->target == TARGET_PARTICLES) {
            assert_survives(*state, preset);
            tried++;
        }
    }
    globfree(&files);
    assert_true(tried >= 7);
}

static void nested_turning_moorings_and_odd_nozzles_survive(void **state) {
    assert_survives(
        *state,
        fixture_preset(
            *state, PARTICLES
            "'duration': 4, 'particles': {'a': {'life': 1, 'acceleration': 0.5, 'attached': true}, 'b': "
            "{'life': 2, 'drag': 1},"
            "  'c': {'life': 3, 'spin': [20, 40], 'spin_either_way': true}, 'd': {'life': 0.5}},"
            "'paths': {'bend': {'points': [[0, 0, 0], [0, 4, 1], [3, 4, 5]], 'duration': 1.5, 'loop': "
            "'oscillate'}},"
            "'effects': [{'type': 'mooring', 'position': [1, 2, 3], 'heading': 30, 'spin': 50, 'effects': ["
            "    {'type': 'emitter', 'particles': ['a'], 'rate': 200, 'position': [0, 2, 0], 'direction': "
            "[1, 0, 0], 'spread': [0, 20]},"
            "    {'type': 'mooring', 'path': 'bend', 'delay': 1, 'effects': [{'type': 'emitter', "
            "'particles': ['b'], 'rate': 200,"
            "      'direction': [0, 1, -1], 'spread': [10, 40], 'speed': [-3, -2], 'offset': [1, 2]}]}]},"
            "  {'type': 'emitter', 'particles': ['c'], 'rate': 200, 'shape': 'path', 'path': 'bend', 'aim': "
            "'tangent'},"
            "  {'type': 'emitter', 'particles': ['d'], 'rate': 2500, 'life': 1, 'shape': 'disc', 'radius': "
            "[1, 2],"
            "    'direction': [0, 1, 0], 'fade_out': 0.5, 'fades': ['size', 'color']}]}"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(live_paths_evaluate_to_exact_flights),
        TEST(built_in_presets_survive_export_and_import),
        TEST(nested_turning_moorings_and_odd_nozzles_survive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
