#include "c64/link/listing.h"
#include "target/c64_dialects.h"
#include "target/c64_module.h"

#include <strings.h>

enum { FORMAT_BINARY = DIALECT_COUNT, FORMAT_PRG, FORMAT_COUNT };

static const format_t formats[FORMAT_COUNT + 1] = {
    DIALECT_FORMATS, [FORMAT_BINARY] = {"bin", "bin", true},
    [FORMAT_PRG] = {"prg", NULL, true}, // by name only, since `firegen prg` makes the .prg that runs
};

static void write_symbols(run_t *run, const module_t *module, const char *path) {
    buffer_t symbols = {.arena = run->arena};
    if (strcasecmp(file_extension(path), "h") == 0)
        listing_c_symbols(module, &symbols);
    else
        listing_symbols(module, strcasecmp(file_extension(path), "asm") == 0 ? DIALECT_KICKASS : DIALECT_ACME,
                        &symbols);
    run_output_to(run, path, &symbols);
}

static void write_binary(run_t *run, const module_t *module, buffer_t *out) {
    const memory_settings_t *memory = module->layout.memory;
    const region_t span = layout_loaded_span(&module->layout);
    if (run->options->output.format == FORMAT_PRG)
        buffer_append(out, (const uint8_t[]){(uint8_t)span.first, (uint8_t)(span.first >> 8)}, 2);
    listing_binary(module, out);
    for (size_t i = 0; i < memory->reserve.count; i++)
        if (regions_overlap(region_of(memory->reserve.items[i]), span))
            diag_note(run->diag, memory->origin.place,
                      "the binary, $%04X-$%04X, has zeros for reserve[%zu]; load it first, or take only the "
                      "blocks that --symbols lists",
                      span.first, region_end(span) - 1, i);
    if (run->options->c64_code.symbols)
        write_symbols(run, module, run->options->c64_code.symbols);
}

static status_t run_speedcode(run_t *run) {
    const options_t *options = run->options;
    const bool binary = options->output.format >= FORMAT_BINARY;
    if (options->c64_code.symbols && !binary)
        return diag_fail(run->diag, STATUS_BAD_USAGE, NOWHERE,
                         "--symbols is for -f bin and -f prg; source defines its own");
    module_t module;
    TRY(module_build(run->arena, run->model.fire,
                     (module_desc_t){.level = options->c64_code.level, .jump_table = binary}, &module,
                     run->diag));
    buffer_t out = {.arena = run->arena};
    if (binary)
        write_binary(run, &module, &out);
    else
        listing_source(&module, (asm_dialect_t)options->output.format, options->c64_code.literals, &out);
    run_output(run, &out);
    return c64_module_finish(run, &module);
}

static const example_t examples[] = {
    {"firegen speedcode gumbo -o fire.s --linker-config fire.cfg", "A module for ca65, and how to link it."},
    {"firegen speedcode gumbo -O1 --set memory.code=0x4000 -o fire.a",
     "Constant-time code at $4000, for ACME."},
    {"firegen speedcode gumbo -o fire.bin --symbols fire.h",
     "A binary with a jump table, for any toolchain."},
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
