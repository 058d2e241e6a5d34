// The assemblers that -f can name.
#pragma once

#include "c64/asm/print.h"

// The first rows of a format_t table, so that an index below DIALECT_COUNT is an asm_dialect_t.
// clang-format off
#define DIALECT_FORMATS                            \
    [DIALECT_CA65] = {"ca65", "s inc", false},     \
    [DIALECT_KICKASS] = {"kickass", "asm", false}, \
    [DIALECT_ACME] = {"acme", "a acme", false},    \
    [DIALECT_64TASS] = {"64tass", "tas", false}
// clang-format on
