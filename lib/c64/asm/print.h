// A list as source text for an assembler.
#pragma once

#include "base/buffer.h"
#include "c64/asm/list.h"

typedef enum { DIALECT_CA65, DIALECT_KICKASS, DIALECT_ACME, DIALECT_64TASS, DIALECT_COUNT } asm_dialect_t;

// How data bytes are written. Operands are always hexadecimal or small and decimal.
typedef enum { LITERALS_HEX, LITERALS_DECIMAL, LITERALS_BINARY } asm_literals_t;

// A list with a bss segment must have been located.
void asm_print(const asm_list_t *list, asm_dialect_t dialect, asm_literals_t literals, buffer_t *out);
