#include "c64/link/listing.h"
#include "target/c64_dialects.h"
#include "target/c64_module.h"

static status_t run_speedcode(run_t *run) {
    const options_t *options = run->options;
    module_t module;
    TRY(module_build(run->arena, run->model.fire, (module_desc_t){.level = options->c64_code.level}, &module,
                     run->diag));
    buffer_t source = {.arena = run->arena};
    listing_source(&module, (asm_dialect_t)options->output.format, options->c64_code.literals, &source);
    run_output(run, &source);
    return c64_module_finish(run, &module);
}

static const format_t formats[DIALECT_COUNT + 1] = {DIALECT_FORMATS};

static const example_t examples[] = {
    {"firegen speedcode gumbo -o fire.s --linker-config fire.cfg", "A module for ca65, and how to link it."},
    {"firegen speedcode gumbo -O1 --set memory.code=0x4000 -o fire.a",
     "Constant-time code at $4000, for ACME."},
    {0},
};

const command_t speedcode_command = {
    .id = COMMAND_SPEEDCODE,
    .name = "speedcode",
    .summary = "write a C64 fire as a 6502 module for your own program",
    .operands = TAKES_C64_PRESET,
    .formats = formats,
    .examples = examples,
    .run = run_speedcode,
};
