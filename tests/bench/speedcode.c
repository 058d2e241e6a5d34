// The cycles of fire_step as sim65 counts them, against the article's listing.
#include "base/file.h"
#include "base/random.h"
#include "c64/link/program.h"
#include "support/sim65.h"

#include <stdio.h>
#include <stdlib.h>

enum { FIRST_STEP = 64, LAST_STEP = 383 };

typedef struct {
    const char *title, *path, *edit;
    level_t level;
} speedcode_case_t;

#define BENCH_FIRE "tests/bench/bench-fire.json"
#define GUMBO "presets/gumbo.json"

// Stands for an edit that is too long to write here.
static const char HOT_ROWS[] = "";

static const speedcode_case_t cases[] = {
    {"bench-fire.json", BENCH_FIRE, NULL, LEVEL_FASTEST},
    {"  a source of 34-63 everywhere", BENCH_FIRE, "source={\"heat\":[34,63],\"sides\":1}", LEVEL_FASTEST},
    {"    new in every cell and step", BENCH_FIRE,
     "source={\"heat\":[34,63],\"sides\":1,\"grain\":1,\"hold\":1}", LEVEL_FASTEST},
    {"    written out as rows", BENCH_FIRE, HOT_ROWS, LEVEL_FASTEST},
    {"  at -O1", BENCH_FIRE, NULL, LEVEL_CONSTANT},
    {"  plain", BENCH_FIRE, "display=plain", LEVEL_FASTEST},
    {"  without a wave", BENCH_FIRE, "wave=false", LEVEL_FASTEST},
    {"gumbo.json", GUMBO, NULL, LEVEL_FASTEST},
    {"  unrolled at run time", GUMBO, "unroll=runtime", LEVEL_FASTEST},
    {"  its first scene cued", GUMBO, "show.0.burn=until-cue", LEVEL_FASTEST},
    {"  its second scene cued", GUMBO, "show.1.burn=until-cue", LEVEL_FASTEST},
};

static void exhausted(void) {
    abort();
}

static const char *hot_rows(arena_t *arena) {
    buffer_t edit = {.arena = arena};
    buffer_puts(&edit, "source.rows=");
    for (uint32_t i = 0; i < 64 * SCREEN_COLUMNS; i++)
        buffer_printf(&edit, "%s%u",
                      i == 0               ? "[["
                      : i % SCREEN_COLUMNS ? ","
                                           : "],[",
                      34 + random_below(0, i, 30));
    buffer_puts(&edit, "]]");
    return buffer_text(&edit);
}

static status_t load(arena_t *arena, const speedcode_case_t *bench, const fire_t **fire, diag_t *diag) {
    buffer_t text = {.arena = arena};
    TRY(file_read(bench->path, PRESET_MAX_BYTES, NOWHERE, &text, diag));
    const char *edit = bench->edit == HOT_ROWS ? hot_rows(arena) : bench->edit;
    const preset_desc_t desc = {.name = bench->path,
                                .path = bench->path,
                                .text = buffer_text(&text),
                                .size = text.size,
                                .edits = &edit,
                                .edit_count = edit != NULL};
    preset_t *preset = ARENA_NEW(arena, preset_t, 1);
    TRY(preset_open(arena, &desc, preset, diag));
    return fire_build(preset, fire, diag);
}

static status_t mean_cycles(arena_t *arena, const module_t *module, double *mean, diag_t *diag) {
    sim_machine_t *machine;
    uint64_t cycles;
    TRY(sim_link(arena, module, &machine, diag));
    TRY(sim_cycles(arena, machine, FIRST_STEP, LAST_STEP, &cycles, diag));
    *mean = (double)cycles / (LAST_STEP - FIRST_STEP + 1);
    return STATUS_OK;
}

static status_t run_case(arena_t *arena, const speedcode_case_t *bench, diag_t *diag) {
    const fire_t *fire;
    module_t listing, module, program;
    double baseline, mean, prg_mean;
    buffer_t prg = {.arena = arena};
    TRY(load(arena, bench, &fire, diag));
    TRY(module_build(arena, fire, (module_desc_t){.level = LEVEL_LISTING}, &listing, diag));
    TRY(module_build(arena, fire, (module_desc_t){.level = bench->level}, &module, diag));
    TRY(program_build(arena, fire, bench->level, &program, diag));
    TRY(mean_cycles(arena, &listing, &baseline, diag));
    TRY(mean_cycles(arena, &module, &mean, diag));
    TRY(mean_cycles(arena, &program, &prg_mean, diag));
    TRY(program_link(&program, &prg, diag));
    printf("%-31s %6.0f %6.0f %5.2fx %6u %6u %6.0f %6zu\n", bench->title, baseline, mean, baseline / mean,
           module.timing.mean, module.timing.worst, prg_mean, prg.size);
    return STATUS_OK;
}

int main(void) {
    arena_t *arena = arena_create(exhausted);
    diag_t diag = {.arena = arena};
    printf(
        "Cycles of fire_step: the mean of steps %d-%d in sim65, with no cue; the mean of the show, cued "
        "after\n"
        "256 steps of a burn; and the worst case. The module leaves the KERNAL its zero page, and the PRG\n"
        "does not.\n",
        FIRST_STEP, LAST_STEP);
    printf("%-31s %6s %6s %6s %6s %6s %6s %6s\n", "", "-O0", "mean", "ratio", "show", "worst", "PRG",
           "bytes");
    status_t status = STATUS_OK;
    for (size_t i = 0; i < COUNT_OF(cases) && status == STATUS_OK; i++)
        status = run_case(arena, &cases[i], &diag);
    for (size_t i = 0; i < diag.messages.count; i++)
        fprintf(stderr, "%s\n", diag.messages.items[i].text);
    arena_destroy(arena);
    return status;
}
