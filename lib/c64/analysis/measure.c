#include "c64/analysis/measure.h"

#include "c64/asm/cpu.h"

enum {
    UNSET_BYTE = 0xA5,          // fills memory at first, to show up code that counts on zeros
    MAX_CALL_CYCLES = 20000000, // stops a runaway; even a fire_init that unrolls takes about a tenth of this
};

static uint16_t address_of(const asm_list_t *list, const char *name) {
    return (uint16_t)asm_find(list, name)->value;
}

static bool shows_step(const burn_t *burn, const uint8_t *screen, const uint8_t *colors) {
    const fire_t *fire = burn->fire;
    vic_screen_t expected;
    burn_screen(burn, &expected);
    uint32_t wrong = 0;
    for (uint32_t y = 0; y < fire->area.height; y++) {
        const uint32_t start = fire_screen_offset(fire, 0, y);
        for (uint32_t x = 0, at = start; x < fire->area.width; x++, at++)
            wrong |= fire->masked[y][x]
                         ? 0
                         : (screen[at] ^ expected.codes[at]) | (colors[at] ^ expected.colors[at]);
    }
    return wrong == 0;
}

uint32_t measure_module(arena_t *arena, const asm_list_t *list, const trace_t *trace, step_timing_t *timing) {
    cpu_t *cpu = cpu_create(arena, UNSET_BYTE);
    asm_assemble(list, cpu->memory);
    const asm_symbol_t *external = asm_find(list, "source");
    const uint16_t step = address_of(list, "step");
    const uint8_t *screen = cpu->memory + address_of(list, "screen"),
                  *colors = cpu->memory + address_of(list, "colors");

    uint32_t *each = ARENA_NEW(arena, uint32_t, measure_steps(trace));
    *timing = (step_timing_t){.least = UINT32_MAX, .steps = measure_steps(trace), .cycles = each};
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
        burn_step(&burn);
        const uint32_t cycles = cpu_call(cpu, step, MAX_CALL_CYCLES);
        if (cycles == 0 || !shows_step(&burn, screen, colors))
            return t + 1;
        timing->least = MIN(timing->least, cycles);
        timing->worst = MAX(timing->worst, cycles);
        total += each[t] = cycles;
    }
    timing->mean = (uint32_t)((total + timing->steps / 2) / timing->steps);
    return 0;
}
