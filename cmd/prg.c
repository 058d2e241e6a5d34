#include "c64/link/program.h"
#include "run/signals.h"
#include "target/c64_module.h"

static status_t run_prg(run_t *run) {
    const options_t *options = run->options;
    module_t program;
    TRY(program_build(run->arena, run->model.fire, options->c64_code.level, &program, run->diag));
    TRY(c64_module_finish(run, &program));
    buffer_t prg = {.arena = run->arena};
    signals_defer(); // ca65 and ld65 work in a temporary folder
    TRY(program_link(&program, &prg, run->diag));
    run_output(run, &prg);
    return STATUS_OK;
}

static const example_t examples[] = {
    {"firegen prg gumbo -o gumbo.prg --labels gumbo.labels", "A program to run, and its labels for VICE."},
    {"firegen prg gumbo --set unroll=runtime -o small.prg", "One that rolls its code out on the C64."},
    {0},
};

const command_t prg_command = {
    .id = COMMAND_PRG,
    .name = "prg",
    .summary = "build a C64 program that shows a fire, with ca65 and ld65",
    .operands = TAKES_C64_PRESET,
    .needs_output = true,
    .examples = examples,
    .run = run_prg,
};
