// The proved worst case, and the promise that no frame tears, against hosts that try to break them.
#include "support/support.h"

#include "base/random.h"
#include "c64/asm/cpu.h"
#include "c64/link/module.h"
#include "c64/model/burn.h"
#include "support/random_fire.h"

#include <stdlib.h>
#include <string.h>

enum { RANDOM_FIRES = 60, MAX_CYCLES = 20000000, COLOR_RAM = 0xD800 };

typedef enum { SOURCE_STRIPES, SOURCE_HOTTEST, SOURCE_CHECKS, SOURCE_NOISE, SOURCE_TRICKS } source_trick_t;

typedef struct {
    const module_t *module;
    cpu_t *cpu;
    playhead_t playhead;
    const ramp_t *ramp;
    ARRAY_OF(step_times_t) steps;
    uint32_t slowest;
} hostile_host_t;

static uint32_t call(const hostile_host_t *host, const char *routine) {
    return cpu_call(host->cpu, (uint16_t)asm_find(&host->module->list, routine)->value, MAX_CYCLES);
}

static hostile_host_t start_host(arena_t *arena, const module_t *module) {
    hostile_host_t host = {.module = module,
                           .cpu = cpu_create(arena, 0xFF),
                           .playhead = playhead_start(module->fire->timeline),
                           .ramp = module->fire->scenes.items[0].ramp};
    asm_assemble(&module->list, host.cpu->memory);
    for (uint32_t cell = 0; cell < SCREEN_CELLS; cell++)
        host.cpu->watched[module->layout.regions[REGION_SCREEN].first + cell] =
            host.cpu->watched[COLOR_RAM + cell] = (uint8_t)(1 + cell / SCREEN_COLUMNS);
    assert_int_not_equal(call(&host, "init"), 0);
    return host;
}

static void write_source(const hostile_host_t *host, source_trick_t trick, uint32_t t) {
    const asm_symbol_t *source = asm_find(&host->module->list, "source");
    for (uint32_t x = 0; source && x < host->module->fire->area.width; x++) {
        const uint32_t heats[SOURCE_TRICKS] = {t % 2 * HEAT_MAX, HEAT_MAX, (t + x) % 2 * HEAT_MAX,
                                               random_below(t, x, HEAT_MAX + 1)};
        host->cpu->memory[(uint32_t)source->value + x] = (uint8_t)heats[trick];
    }
}

static void take_step(arena_t *arena, hostile_host_t *host, bool cues) {
    if (cues) {
        call(host, "cue");
        host->playhead.cued = true;
    }
    playhead_skip_ended(&host->playhead);
    step_times_t step = {.cycles = call(host, "step"),
                         .recolors = !ramps_equal(host->ramp, host->playhead.stage->scene->ramp)};
    host->ramp = host->playhead.stage->scene->ramp;
    playhead_advance(&host->playhead);
    for (size_t row = 0; row < SCREEN_ROWS; row++)
        step.writes[row] =
            (write_times_t){host->cpu->changes[1 + row].first, host->cpu->changes[1 + row].last};
    ARRAY_PUSH(arena, &host->steps, step);
    host->slowest = MAX(host->slowest, step.cycles);
}

static void assert_keeps_its_word(arena_t *arena, const hostile_host_t *host, const char *name) {
    const module_t *module = host->module;
    const step_times_list_t steps = {host->steps.items, host->steps.count};
    if (host->slowest > module->timing.worst)
        fail_msg("a step takes %u cycles, over the bound of %u, in %s", host->slowest, module->timing.worst,
                 name);
    for (video_t video = 0; video < VIDEO_COUNT; video++) {
        const beam_t beam = {video, &module->fire->settings->host, module->paces[video].late > 0};
        const module_pace_t *pace = &module->paces[video];
        if (!beam.catches_up && beam_frames(beam, chase_most_cycles(steps, false)) > pace->frames)
            fail_msg("a step overruns on %s in %s", video_standards[video].name, name);
        if (pace->never_tears && chase_torn_frames(arena, beam, (int32_t)pace->line, steps) > 0)
            fail_msg("a frame tears on %s in %s", video_standards[video].name, name);
    }
}

// Half of them wait for a cue in some scene, and half have a host with a load.
static preset_t *random_preset(fixture_t *fixture, const char *text, uint64_t seed) {
    preset_t *preset = fixture_preset(fixture, "%s", text);
    const cJSON *show = cJSON_GetObjectItem(preset->root, "show");
    cJSON *scene =
        cJSON_GetArrayItem(show, (int)random_below(seed, 1, 2 * (uint32_t)cJSON_GetArraySize(show)));
    if (scene)
        cJSON_ReplaceItemInObject(scene, "burn", cJSON_CreateString("until-cue"));
    if (random_below(seed, 2, 2)) {
        cJSON *host = cJSON_AddObjectToObject(preset->root, "host");
        cJSON_AddNumberToObject(host, "cycles", random_below(seed, 3, 5000));
        cJSON_AddNumberToObject(host, "sprites", random_below(seed, 4, 9));
        if (random_below(seed, 5, 2))
            cJSON_AddNumberToObject(host, "line", random_below(seed, 6, 263));
    }
    return preset;
}

// Returns whether the fire counts towards those that the test must meet.
typedef bool (*fire_trial_fn)(arena_t *arena, const module_t *module, uint64_t seed, const char *name);

// Tries each of `count` random fires that can be built, and returns how many counted.
static uint64_t try_random_fires(const fixture_t *fixture, uint64_t first, uint64_t count, bool synced,
                                 fire_trial_fn trial) {
    uint64_t counted = 0;
    for (uint64_t seed = first; seed < first + count; seed++) {
        fixture_t one = {.arena = arena_child(fixture->arena)};
        one.diag.arena = one.arena;
        preset_t *preset = random_preset(&one, random_fire(one.arena, seed), seed);
        if (synced)
            cJSON_AddTrueToObject(preset->root, "sync");
        const level_t level = (level_t)(synced ? seed % 3 : MIN(random_below(seed, 0, 6), LEVEL_FASTEST));
        char *json = cJSON_PrintUnformatted(preset->root);
        const char *name = arena_printf(one.arena, "fire %u at -O%d: %s", (uint32_t)seed, (int)level, json);
        cJSON_free(json);
        const fire_t *fire;
        module_t module;
        if (fire_build(preset, &fire, &one.diag) == STATUS_OK &&
            module_build(one.arena, fire, (module_desc_t){.level = level}, &module, &one.diag) == STATUS_OK &&
            !memory_has_screen_under_io(&fire->settings->memory))
            counted += trial(one.arena, &module, seed, name);
        else if (strstr(fixture_messages(&one), "bug"))
            fail_msg("%s in %s", fixture_messages(&one), name);
        arena_reset(one.arena);
    }
    return counted;
}

static bool cue_wildly(arena_t *arena, const module_t *module, uint64_t seed, const char *name) {
    hostile_host_t host = start_host(arena, module);
    for (uint32_t t = 0; t < 1500; t++) {
        // The host changes its ways now and then: from a cue on most steps to hardly any.
        const uint64_t mood = random_mix(seed, t / 250);
        write_source(&host, random_below(mood, 0, SOURCE_TRICKS), t);
        take_step(arena, &host, random_below(mood, 2 + t, 2U << 2 * random_below(mood, 1, 5)) == 0);
    }
    assert_keeps_its_word(arena, &host, name);
    return !module->timed_exactly;
}

static void test_no_host_breaks_the_bound_of_a_random_fire(void **state) {
    const uint64_t count = random_fire_count(RANDOM_FIRES);
    assert_in_range(try_random_fires(*state, 1000000, count, false, cue_wildly), count / 3, count);
}

// The counters run on, and that of the stage's steps wraps after 65,536.
static void test_the_bound_holds_long_after_a_show_has_ended(void **state) {
    fixture_t *fixture = *state;
    const fire_t *fire;
    module_t module;
    assert_ok(fixture,
              fire_build(fixture_preset(fixture, "{'target': 'c64', 'repeat': false, 'area': {'width': "
                                                 "2, 'height': 1}, 'source': {'hold': 1}, 'wave': "
                                                 "{'pattern': [0], 'every': 1}, 'show': [{'burn': 1}]}"),
                         &fire, &fixture->diag));
    assert_ok(fixture, module_build(fixture->arena, fire, (module_desc_t){.level = LEVEL_FASTEST}, &module,
                                    &fixture->diag));
    const hostile_host_t host = start_host(fixture->arena, &module);
    for (uint32_t t = 0; t < 70000; t++)
        assert_in_range(call(&host, "step"), 1, module.timing.worst);
}

static void assert_shows(const hostile_host_t *host, const burn_t *burn, uint32_t t, const char *name) {
    const uint8_t *memory = host->cpu->memory;
    const asm_list_t *list = &host->module->list;
    const stage_t *stage = burn->playhead.stage;
    if (!measure_shows_step(burn, memory + asm_find(list, "screen")->value, memory + COLOR_RAM) ||
        memory[asm_find(list, "scene")->value] != stage->scene - burn->fire->scenes.items ||
        memory[asm_find(list, "phase")->value] != stage->phase)
        fail_msg("step %u differs from the model's in %s", t, name);
}

static bool sync_wildly(arena_t *arena, const module_t *module, uint64_t seed, const char *name) {
    const fire_t *fire = module->fire;
    hostile_host_t host = start_host(arena, module);
    cpu_probe_t *probe = ARENA_NEW(arena, cpu_probe_t, 1);
    const asm_symbol_t *source = asm_find(&module->list, "source");
    burn_t burn;
    burn_init(&burn, fire);
    burn.external = source ? host.cpu->memory + source->value : NULL;
    for (uint32_t t = 0; t < 600; t++) {
        const uint64_t key = random_mix(seed, t);
        const uint32_t rarity = t < 200 ? 3 : 50,
                       scene = random_below(key, 0, (uint32_t)fire->scenes.count + 1);
        if (random_below(key, 1, rarity) == 0) {
            call(&host, "cue");
            burn.playhead.cued = true;
        }
        if (random_below(key, 2, rarity) == 0) {
            cpu_probe(host.cpu, probe, (uint16_t)asm_find(&module->list, "jump")->value, (uint8_t)scene,
                      MAX_CYCLES);
            if (scene < fire->scenes.count)
                burn_jump(&burn, scene);
        }
        if (random_below(key, 3, rarity) == 0) {
            const uint32_t intensity = random_below(key, 4, 2 * HEAT_MAX);
            host.cpu->memory[asm_find(&module->list, "intensity")->value] = (uint8_t)intensity;
            burn.dimming = (uint8_t)(HEAT_MAX - MIN(intensity, HEAT_MAX));
        }
        write_source(&host, SOURCE_NOISE, t);
        host.playhead = burn.playhead;
        take_step(arena, &host, false);
        burn_step(&burn);
        assert_shows(&host, &burn, t, name);
    }
    assert_keeps_its_word(arena, &host, name);
    return true;
}

static void test_a_synced_fire_follows_the_model_within_its_bound(void **state) {
    const uint64_t count = random_fire_count(RANDOM_FIRES);
    assert_in_range(try_random_fires(*state, 2000000, count, true, sync_wildly), count / 2, count);
}

// Without ignitions, only the noise that runs on keeps the host from holding the source at its hottest.
static void test_synced_gumbo_takes_two_frames(void **state) {
    fixture_t *fixture = *state;
    for (uint32_t at_once = 0; at_once < 2; at_once++) {
        preset_t *preset = fixture_preset_file(fixture, "presets/gumbo.json");
        cJSON_AddTrueToObject(preset->root, "sync");
        const cJSON *show = cJSON_GetObjectItem(preset->root, "show");
        for (cJSON *scene = show->child; at_once && scene; scene = scene->next)
            cJSON_DeleteItemFromObject(scene, "ignite");
        const fire_t *fire;
        module_t module;
        assert_ok(fixture, fire_build(preset, &fire, &fixture->diag));
        assert_ok(fixture, module_build(fixture->arena, fire, (module_desc_t){.level = LEVEL_FASTEST},
                                        &module, &fixture->diag));
        assert_int_equal(module.paces[VIDEO_PAL].frames, 2);
        sync_wildly(fixture->arena, &module, at_once, "synced gumbo");
    }
}

// Burns for a whole period of the source, and then cues at the step that was slowest. Returns the slowest
// step of all, in thousandths of the bound.
static uint32_t tightness(fixture_t *fixture, preset_t *preset, source_trick_t trick, uint32_t steps) {
    const fire_t *fire;
    module_t module;
    assert_ok(fixture, fire_build(preset, &fire, &fixture->diag));
    assert_ok(fixture, module_build(fixture->arena, fire, (module_desc_t){.level = LEVEL_FASTEST}, &module,
                                    &fixture->diag));
    assert_false(module.timed_exactly);
    uint32_t slowest = 0, cue = UINT32_MAX;
    for (uint32_t round = 0; round < 2; round++) {
        hostile_host_t host = start_host(fixture->arena, &module);
        for (uint32_t t = 0, cued_at = cue; t < steps + round * 500; t++) {
            write_source(&host, trick, t);
            take_step(fixture->arena, &host, t == cued_at);
            cue = host.slowest > slowest ? t : cue;
            slowest = MAX(slowest, host.slowest);
        }
        assert_keeps_its_word(fixture->arena, &host, "a fire that is held to its bound");
    }
    return slowest * 1000 / module.timing.worst;
}

static void test_a_real_step_comes_near_the_bound(void **state) {
    // The same few hundred cycles are more of a small fire.
    enum { WITHIN_5_PERCENT = 953, WITHIN_7_PERCENT = 935, LARGE_FIRES = 3 };
    assert_in_range(tightness(*state,
                              fixture_preset(*state, "{'target': 'c64', 'source': {'external': true}}"),
                              SOURCE_STRIPES, 400),
                    WITHIN_5_PERCENT, 1000);
    assert_in_range(
        tightness(*state,
                  fixture_preset(*state, "{'target': 'c64', 'source': {'hold': 4}, 'show': [{'burn': "
                                         "'until-cue', 'burnout': 40}]}"),
                  SOURCE_NOISE, 4300),
        WITHIN_5_PERCENT, 1000);
    static const char *const names[] = {"gumbo", "witchfire", "poster", "hearth", "phosphor", "pyre"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        preset_t *preset = fixture_preset_file(
            *state, arena_printf(((fixture_t *)*state)->arena, "presets/%s.json", names[i]));
        cJSON_ReplaceItemInObject(cJSON_GetObjectItem(preset->root, "show")->child, "burn",
                                  cJSON_CreateString("until-cue"));
        assert_in_range(tightness(*state, preset, SOURCE_NOISE, 4300),
                        i < LARGE_FIRES ? WITHIN_5_PERCENT : WITHIN_7_PERCENT, 1000);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(test_no_host_breaks_the_bound_of_a_random_fire),
        TEST(test_the_bound_holds_long_after_a_show_has_ended),
        TEST(test_a_synced_fire_follows_the_model_within_its_bound),
        TEST(test_synced_gumbo_takes_two_frames),
        TEST(test_a_real_step_comes_near_the_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
