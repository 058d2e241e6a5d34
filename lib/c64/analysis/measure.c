#include "c64/analysis/measure.h"

#include "c64/analysis/colors.h"
#include "c64/asm/cpu.h"

#include <string.h>

enum {
    UNSET_BYTE = 0xA5, // fills memory at first, to show up code that counts on zeros
    VIC_BACKGROUNDS = 0xD021,
    SID_REGISTERS = 0xD400,
    MAX_CALL_CYCLES = 20000000, // stops a runaway; even a fire_init that unrolls takes about a tenth of this
};

static uint16_t address_of(const asm_list_t *list, const char *name) {
    return (uint16_t)asm_find(list, name)->value;
}

bool measure_shows_step(const burn_t *burn, const uint8_t *screen, const uint8_t *colors) {
    const fire_t *fire = burn->fire;
    vic_screen_t expected;
    burn_screen(burn, &expected);
    uint32_t wrong = 0;
    for (uint32_t y = 0; y < fire->area.height; y++) {
        const uint32_t start = fire_screen_offset(fire, 0, y);
        for (uint32_t x = 0, at = start; x < fire->area.width; x++, at++)
            wrong |= fire->masked[y][x] ? 0
                                        : (screen[at] ^ expected.codes[at]) |
                                              (colors[at] ^ expected.colors[at]) % VIC_COLORS;
    }
    return wrong == 0;
}

slot_map_t measure_slots(arena_t *arena, const trace_t *trace) {
    const fire_t *fire = trace->fire;
    scene_slots_t *scenes = ARENA_NEW(arena, scene_slots_t, fire->scenes.count);
    for (uint32_t i = 0, first = 0; i < fire->scenes.count; first += scenes[i++].count) {
        const uint32_t length = scene_length(&fire->scenes.items[i]);
        scenes[i] = (scene_slots_t){first, length, length};
        // The last scene of a show that ends goes on until it is cold, and then stays so.
        if (!fire->settings->repeat && i + 1 == fire->scenes.count)
            scenes[i] = (scene_slots_t){first, trace->period + 1 - first, trace->period - first};
    }
    return (slot_map_t){scenes, fire->scenes.count};
}

// Each part of the picture is a group of its own.
static void watch_picture(cpu_t *cpu, const asm_list_t *list) {
    const uint16_t matrices[] = {address_of(list, "screen"), address_of(list, "colors")};
    for (size_t i = 0; i < COUNT_OF(matrices); i++)
        for (uint32_t cell = 0; cell < SCREEN_CELLS; cell++)
            cpu->watched[matrices[i] + cell] = (uint8_t)(1 + cell / SCREEN_COLUMNS);
    const asm_symbol_t *for_host = asm_find(list, "backgrounds");
    memset(cpu->watched + (for_host ? for_host->value : VIC_BACKGROUNDS), 1 + BEAM_BACKGROUNDS,
           ECM_BACKGROUNDS);
}

static void note_writes(const cpu_t *cpu, step_times_t *step) {
    for (size_t part = 0; part < BEAM_PARTS; part++)
        step->writes[part] = (write_times_t){cpu->changes[1 + part].first, cpu->changes[1 + part].last};
}

static uint32_t run_module(arena_t *arena, const asm_list_t *list, const trace_t *trace,
                           const heat_bounds_t *bounds, slot_map_t slots, step_timing_t *timing) {
    cpu_t *cpu = cpu_create(arena, UNSET_BYTE);
    asm_assemble(list, cpu->memory);
    watch_picture(cpu, list);
    const bool changes_show = ramp_changes_show(trace->fire, bounds);
    const asm_symbol_t *external = asm_find(list, "source");
    const uint16_t step = address_of(list, "step");
    const uint8_t *screen = cpu->memory + address_of(list, "screen"),
                  *colors = cpu->memory + address_of(list, "colors");

    step_times_t *each = ARENA_NEW(arena, step_times_t, measure_steps(trace));
    *timing = (step_timing_t){.least = UINT32_MAX, .steps = measure_steps(trace), .times = each};
    timing->init = cpu_call(cpu, address_of(list, "init"), MAX_CALL_CYCLES);
    if (timing->init == 0)
        return 1;
    burn_t burn;
    burn_init(&burn, trace->fire);
    uint64_t total = 0;
    for (uint32_t t = 0; t < timing->steps; t++) {
        const fire_source_t *source = burn.playhead.stage->scene->source;
        if (trace_cues(&burn)) {
            burn.playhead.cued = true;
            cpu_call(cpu, address_of(list, "cue"), MAX_CALL_CYCLES);
        }
        if (external) {
            source_row(source, burn.playhead.scene_step / source->hold, burn.random,
                       cpu->memory + external->value);
            burn.external = cpu->memory + external->value;
        }
        const ramp_t *ramp = burn.ramp;
        playhead_skip_ended(&burn.playhead);
        const uint32_t slot = slot_of(slots.items[burn.playhead.stage->scene - trace->fire->scenes.items],
                                      burn.playhead.scene_step);
        burn_step(&burn);
        const uint32_t cycles = cpu_call(cpu, step, MAX_CALL_CYCLES);
        if (cycles == 0 || !measure_shows_step(&burn, screen, colors))
            return t + 1;
        timing->least = MIN(timing->least, cycles);
        timing->slowest = MAX(timing->slowest, cycles);
        total += cycles;
        const bool new_ramp = !ramps_equal(ramp, burn.ramp);
        each[t] = (step_times_t){.cycles = cycles, .slot = slot, .recolors = new_ramp && changes_show};
        if (!new_ramp)
            note_writes(cpu, &each[t]);
    }
    timing->mean = (uint32_t)((total + timing->steps / 2) / timing->steps);
    return 0;
}

// This 6502 has no banks, so a screen under I/O is moved for the run to the SID's place, which no module
// uses.
uint32_t measure_module(arena_t *arena, const asm_list_t *list, const trace_t *trace,
                        const heat_bounds_t *bounds, slot_map_t slots, step_timing_t *timing) {
    asm_list_t symbols = *list;
    asm_symbol_t *screen = asm_symbol(&symbols, "screen");
    const int32_t address = screen->value;
    if (memory_has_screen_under_io(&trace->fire->settings->memory))
        screen->value = SID_REGISTERS;
    const uint32_t wrong_step = run_module(arena, list, trace, bounds, slots, timing);
    screen->value = address;
    return wrong_step;
}
