#include "c64/music/tune.h"

#include "c64/asm/cpu.h"

#include <string.h>

enum {
    PAL_FRAME = 312 * 63,
    NTSC_FRAME = 263 * 65,
    PAL_TIMER = 0x4025, // the 60 Hz that the KERNAL sets
    NTSC_TIMER = 0x4295,
    MIN_PERIOD = PAL_FRAME / 16,

    MEASURED_FRAMES = 30000, // ten minutes
    INIT_MAX_CYCLES = 10000000,
    PLAY_MAX_CYCLES = 2 * PAL_FRAME,

    // Spans that are closer than this are joined, to keep them few.
    ZERO_PAGE_GAP = 16,
    MEMORY_GAP = 256,
};

enum {
    PROCESSOR_PORT = 1,
    TIMER_A = 0xDC04,
    IO_FIRST = 0xD000,
    IO_END = 0xE000,
};

// What the program needs for itself. A tune may write to some of it while it is being set up.
typedef struct {
    tune_span_t span;
    const char *name;
    bool open_to_init;
} tune_barrier_t;

static const tune_barrier_t barriers[] = {
    {{0x01C0, 0x0200}, "the top of the stack", false},
    {{0xD000, 0xD400}, "the VIC", true},
    {{0xD800, 0xDC00}, "the colour RAM", true},
    {{0xDC06, 0xDC08}, "the timer that paces it", true},
    {{0xDC0D, 0xDC0E}, "CIA 1's interrupt mask", true},
    {{0xDC0F, 0xDC10}, "the timer that paces it", true},
    {{0xDD00, 0xDE00}, "CIA 2", true},
    {{0xFFFA, 0x10000}, "the interrupt vectors", true},
};

typedef struct {
    tune_t *tune;
    cpu_t *cpu;
    cpu_probe_t *probe;
    const char *name;
    place_t blame;
    diag_t *diag;
} tune_run_t;

static bool is_loaded(const psid_t *psid, uint32_t address) {
    return address - psid->load < psid->size;
}

static status_t check_load(const tune_run_t *run) {
    static const tune_barrier_t taken[] = {{{0, 0x200}, "the zero page and the stack", false},
                                           {{IO_FIRST, IO_END}, "the I/O area", false},
                                           {{0xFFFA, 0x10000}, "the interrupt vectors", false}};
    const uint32_t first = run->tune->psid.load, end = first + run->tune->psid.size;
    for (const tune_barrier_t *area = taken; area < taken + COUNT_OF(taken); area++)
        if (first < area->span.end && end > area->span.first)
            return diag_error(run->diag, run->blame,
                              "%s lies at $%04X-$%04X, over %s at $%04X-$%04X; relocate it, as sidreloc does",
                              run->name, first, end - 1, area->name, area->span.first, area->span.end - 1);
    return STATUS_OK;
}

static status_t explain_stop(const tune_run_t *run, const char *routine, uint32_t limit) {
    const uint16_t pc = run->probe->last_pc;
    if (run->probe->timed_out)
        return diag_error(run->diag, run->blame, "%s does not return from %s within %u cycles", run->name,
                          routine, limit);
    if (!is_loaded(&run->tune->psid, pc) && !(run->probe->accesses[pc] & CPU_WRITTEN))
        return diag_error(run->diag, run->blame,
                          "%s jumps to $%04X in %s, outside itself; the ROMs are off while the fire burns",
                          run->name, pc, routine);
    return diag_error(run->diag, run->blame, "%s crashes in %s, on the opcode $%02X at $%04X", run->name,
                      routine, run->cpu->memory[pc], pc);
}

// Forgets the writes that are allowed, so that those of `play` can be told from them.
static status_t check_writes(const tune_run_t *run, bool in_init) {
    for (const tune_barrier_t *barrier = barriers; barrier < barriers + COUNT_OF(barriers); barrier++) {
        for (uint32_t address = barrier->span.first; address < barrier->span.end; address++) {
            if (run->probe->accesses[address] & CPU_WRITTEN && !(in_init && barrier->open_to_init))
                return diag_error(run->diag, run->blame, "%s writes to $%04X, in %s, which the program needs",
                                  run->name, address, barrier->name);
            run->probe->accesses[address] &= (uint8_t)~CPU_WRITTEN;
        }
    }
    return STATUS_OK;
}

static status_t run_init(const tune_run_t *run) {
    // The raster, the third voice and the timers.
    static const uint16_t ticking[] = {0xD011, 0xD012, 0xD41B, 0xD41C, 0xDC06, 0xDD04};
    const psid_t *psid = &run->tune->psid;
    uint8_t *memory = run->cpu->memory;
    const uint32_t timer = psid->for_ntsc ? NTSC_TIMER : PAL_TIMER;
    memory[PROCESSOR_PORT] = 0x35;
    memory[TUNE_VIDEO_FLAG] = !psid->for_ntsc;
    memory[TIMER_A] = (uint8_t)timer;
    memory[TIMER_A + 1] = (uint8_t)(timer >> 8);
    memcpy(memory + psid->load, psid->data, psid->size);
    for (size_t i = 0; i < COUNT_OF(ticking); i++)
        run->probe->accesses[ticking[i]] = CPU_TICKING;
    if (!cpu_probe(run->cpu, run->probe, psid->init, (uint8_t)(run->tune->subtune - 1), INIT_MAX_CYCLES))
        return explain_stop(run, "its init routine", INIT_MAX_CYCLES);
    return check_writes(run, true);
}

static uint32_t current_period(const tune_run_t *run) {
    const tune_t *tune = run->tune;
    if (psid_uses_timer(&tune->psid, tune->subtune))
        return (run->cpu->memory[TIMER_A] | run->cpu->memory[TIMER_A + 1] << 8) + 1U;
    return tune->psid.for_ntsc ? NTSC_FRAME : PAL_FRAME;
}

static uint32_t worst_run(const uint32_t *cycles, size_t count, size_t length) {
    uint32_t sum = 0, worst = 0;
    for (size_t i = 0; i < count; i++) {
        sum += cycles[i] - (i >= length ? cycles[i - length] : 0);
        worst = MAX(worst, sum);
    }
    return worst;
}

static status_t run_play(arena_t *arena, const tune_run_t *run) {
    tune_t *tune = run->tune;
    ARRAY_OF(uint32_t) calls = {0};
    uint32_t longest = 0;
    tune->period = UINT32_MAX;
    for (uint32_t time = 0; time < (uint32_t)MEASURED_FRAMES * PAL_FRAME; time += current_period(run)) {
        const uint32_t cycles = cpu_probe(run->cpu, run->probe, tune->psid.play, 0, PLAY_MAX_CYCLES);
        if (cycles == 0)
            return explain_stop(run, arena_printf(arena, "call %zu of its play routine", calls.count + 1),
                                PLAY_MAX_CYCLES);
        ARRAY_PUSH(arena, &calls, cycles);
        tune->period = MIN(tune->period, current_period(run));
        longest = MAX(longest, current_period(run));
        if (tune->period < MIN_PERIOD)
            return diag_error(run->diag, run->blame,
                              "%s asks to be called every %u cycles, which leaves no time for a fire",
                              run->name, tune->period);
    }
    tune->varies_period = longest > tune->period;
    // Trackers round the timer of a multi-speed tune either way.
    tune->frame_calls = DIVIDE_UP(PAL_FRAME, tune->period + tune->period / 512);
    tune->once_a_frame = tune->frame_calls == 1 && !tune->varies_period && longest < PAL_FRAME * 101 / 100;
    tune->frame_cycles = worst_run(calls.items, calls.count, tune->frame_calls);
    return check_writes(run, false);
}

static void find_spans(arena_t *arena, const tune_run_t *run) {
    tune_t *tune = run->tune;
    for (uint32_t address = PROCESSOR_PORT + 1; address < ASM_MEMORY; address++) {
        const bool in_zero_page = address < ASM_PAGE;
        const uint8_t counted = in_zero_page ? CPU_READ | CPU_WRITTEN : CPU_WRITTEN;
        if ((address >= IO_FIRST && address < IO_END) ||
            !(run->probe->accesses[address] & counted || is_loaded(&tune->psid, address)))
            continue;
        tune_span_t *last = tune->spans.count ? &tune->spans.items[tune->spans.count - 1] : NULL;
        if (last && (last->first < ASM_PAGE) == in_zero_page &&
            address - last->end < (in_zero_page ? ZERO_PAGE_GAP : MEMORY_GAP))
            last->end = address + 1;
        else
            ARRAY_PUSH(arena, &tune->spans, ((tune_span_t){address, address + 1}));
    }
}

status_t tune_measure(arena_t *arena, tune_t *tune, const char *name, place_t blame, diag_t *diag) {
    const tune_run_t run = {tune, cpu_create(arena, 0), ARENA_NEW(arena, cpu_probe_t, 1), name, blame, diag};
    TRY(check_load(&run));
    TRY(run_init(&run));
    TRY(run_play(arena, &run));
    find_spans(arena, &run);
    return STATUS_OK;
}
