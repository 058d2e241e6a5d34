// Prints a list as source text, in one assembler's dialect.
#pragma once

#include "base/buffer.h"
#include "c64/asm/list.h"

typedef enum { DIALECT_CA65, DIALECT_KICKASS, DIALECT_ACME, DIALECT_64TASS, DIALECT_COUNT } asm_dialect_t;

// How data bytes are written. Operands are always hexadecimal or small and decimal.
typedef enum { LITERALS_HEX, LITERALS_DECIMAL, LITERALS_BINARY } asm_literals_t;

// If the list has a bss segment, call asm_locate first.
void asm_print(const asm_list_t *list, asm_dialect_t dialect, asm_literals_t literals, buffer_t *out);
