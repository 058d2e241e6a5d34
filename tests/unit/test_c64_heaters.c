// Heaters in the model, and external ones on the 6502.
#include "support/support.h"

#include "base/random.h"
#include "c64/asm/cpu.h"
#include "c64/link/module.h"

#include <string.h>

enum { MAX_CYCLES = 20000000, COLOR_RAM = 0xD800, HOST = 0x0200, MAX_CALLS = 8 };

static const fire_t *build_fire(fixture_t *fixture, preset_t *preset) {
    const fire_t *fire;
    assert_ok(fixture, fire_build(preset, &fire, &fixture->diag));
    return fire;
}

static void test_a_heater_starts_fades_and_ends(void **state) {
    (void)state;
    const heater_t heater = {.heat = {10, 48}, .start = 2, .end = 12, .fade_in = 4, .fade_out = 2};
    static const uint8_t lacks[] = {48, 48, 48, 27, 12, 3, 0, 0, 0, 0, 0, 12, 48, 48};
    for (uint32_t step = 0; step < COUNT_OF(lacks); step++)
        assert_int_equal(heater_lack(&heater, step), lacks[step]);
}

static void test_only_the_first_named_cells_in_the_rectangle_are_heated(void **state) {
    burn_t burn;
    burn_init(&burn, build_fire(*state,
                                fixture_preset(*state,
                                               "{'target': 'c64', 'source': false, 'show': [{}], "
                                               "'heaters': [{'external': 2, 'x': 4, 'y': 9, 'heat': 60}]}")));
    burn.named = (bob_list_t){(const bob_t[]){{3, 9}, {20, 9}, {30, 9}}, 3};
    burn_step(&burn);
    assert_int_equal(burn.sums[9][3], 0);
    assert_int_equal(burn.sums[9][20], 60);
    assert_int_equal(burn.sums[8][20], 120);
    assert_int_equal(burn.sums[9][30], 0);
}

static uint32_t call(cpu_t *cpu, const module_t *module, const char *routine) {
    return cpu_call(cpu, (uint16_t)asm_find(&module->list, routine)->value, MAX_CYCLES);
}

static void name_cell(cpu_t *cpu, const module_t *module, bob_t cell) {
    const int32_t heat = asm_find(&module->list, "heat")->value;
    const uint8_t code[] = {asm_opcode(LDX, MODE_IMMEDIATE),
                            (uint8_t)cell.x,
                            asm_opcode(LDY, MODE_IMMEDIATE),
                            (uint8_t)cell.y,
                            asm_opcode(JMP, MODE_ABS),
                            (uint8_t)heat,
                            (uint8_t)(heat >> 8)};
    memcpy(cpu->memory + HOST, code, sizeof code);
    assert_int_not_equal(cpu_call(cpu, HOST, MAX_CYCLES), 0);
}

// The host names cells in and around the rectangle, at times too many, and cues.
static void assert_follows_a_host(arena_t *arena, const module_t *module, uint64_t seed) {
    cpu_t *cpu = cpu_create(arena, 0xFF);
    asm_assemble(&module->list, cpu->memory);
    call(cpu, module, "init");
    const uint8_t *screen = cpu->memory + asm_find(&module->list, "screen")->value;
    burn_t burn;
    burn_init(&burn, module->fire);
    for (uint32_t t = 0; t < 400; t++) {
        const uint64_t key = random_mix(seed, t);
        bob_t cells[MAX_CALLS];
        burn.named = (bob_list_t){cells, random_below(key, 0, MAX_CALLS + 1)};
        for (size_t i = 0; i < burn.named.count; i++) {
            cells[i] = (bob_t){(int16_t)(3 + random_below(key, 2 + i, 8)),
                               (int16_t)(7 + random_below(key, 20 + i, 6))};
            name_cell(cpu, module, cells[i]);
        }
        if (random_below(key, 1, 60) == 0) {
            call(cpu, module, "cue");
            burn.playhead.cued = true;
        }
        assert_in_range(call(cpu, module, "step"), 1, module->timing.worst);
        burn_step(&burn);
        vic_screen_t expected;
        burn_screen(&burn, &expected);
        for (uint32_t at = 0; at < SCREEN_CELLS; at++)
            if (fire_shows_at(module->fire, at) &&
                (screen[at] != expected.codes[at] ||
                 cpu->memory[COLOR_RAM + at] % VIC_COLORS != expected.colors[at]))
                fail_msg("step %u is wrong in fire %u", t, (uint32_t)seed);
    }
}

static void test_external_heaters_follow_the_model_within_the_bound(void **state) {
    fixture_t *fixture = *state;
    static const char *const displays[] = {"ecm", "plain", "smooth", "multicolor"};
    for (uint32_t seed = 0; seed < 24; seed++) {
        const fire_t *fire = build_fire(
            fixture,
            fixture_preset(
                fixture,
                "{'target': 'c64', 'seed': %u, 'display': '%s', 'area': {'width': 16, 'height': 16}, 'wave': "
                "%s, "
                "'unroll': '%s', 'source': {'heat': [0, %u]}, "
                "'heaters': [{'external': 6, 'x': 4, 'y': 8, 'width': 6, 'height': 4}], "
                "'show': [{'ignite': 9, 'burn': %s, 'burnout': 50}, {'burn': 9, 'heaters': []}, "
                "{'burn': 40, 'burnout': 9, 'heaters': [{'external': 3, 'y': 10, 'heat': 20, 'start': 5}]}]}",
                seed, displays[seed % 4], seed % 5 ? "true" : "false", seed % 7 ? "host" : "runtime",
                seed * 2, seed < 12 ? "60" : "'until-cue'"));
        module_t module;
        assert_ok(fixture, module_build(fixture->arena, fire, (module_desc_t){.level = (level_t)(seed % 3)},
                                        &module, &fixture->diag));
        assert_follows_a_host(fixture->arena, &module, seed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(test_a_heater_starts_fades_and_ends),
        TEST(test_only_the_first_named_cells_in_the_rectangle_are_heated),
        TEST(test_external_heaters_follow_the_model_within_the_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
