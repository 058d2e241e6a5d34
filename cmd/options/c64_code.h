// The options for a C64 fire's generated source and programs.
#pragma once

#include "c64/asm/print.h"
#include "c64/codegen/plan.h"
#include "options/option.h"

typedef struct {
    level_t level;
    asm_literals_t literals;
    const char *labels, *linker_config, *symbols;
} c64_code_options_t;

// clang-format off
static const option_t c64_code_option_rows[] = {
    {"level", 'O', OPTION_CHOICE, INTO(c64_code_options_t, level), NULL, IN_C64_CODE | IN(RENDER) | IN(CHECK),
     .help = "0 is the article's listing, 1 the fastest code with a constant time, 2 the fastest code.",
     .fallback = "2",
     CHOICES([LEVEL_LISTING] = "0", [LEVEL_CONSTANT] = "1", [LEVEL_FASTEST] = "2"), .target = FOR_C64},
    {"literals", 0, OPTION_CHOICE, INTO(c64_code_options_t, literals), NULL, IN_C64_DATA | IN(SPEEDCODE),
     .help = "How data bytes are spelt in source.",
     .fallback = "hex",
     CHOICES([LITERALS_HEX] = "hex", [LITERALS_DECIMAL] = "decimal", [LITERALS_BINARY] = "binary")},
    {"labels", 0, OPTION_FILE, INTO(c64_code_options_t, labels), "FILE", IN_C64_CODE,
     .help = "Also write a VICE label file."},
    {"symbols", 0, OPTION_FILE, INTO(c64_code_options_t, symbols), "FILE", IN(SPEEDCODE),
     .help = "With -f bin or prg, also write its symbols: as C for .h, for KickAssembler for .asm, and "
             "otherwise as NAME = $1234."},
    {"linker-config", 0, OPTION_FILE, INTO(c64_code_options_t, linker_config), "FILE", IN_C64_CODE,
     .help = "Also write an ld65 configuration that matches the preset's memory map."},
};
// clang-format on
