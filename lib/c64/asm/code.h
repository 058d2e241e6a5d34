// Parses 6502 source text into a list, for the routines that are written by hand.
//
//     asm_code(list, "clear:  lda #0\n"
//                    "        ldx #%d\n"
//                    "@next:  sta row-1,x ; a remark, which is printed too\n"
//                    "        dex\n"
//                    "        bne @next",
//              width);
//
// A line has at most one instruction, and may start with a label:
//     name:   the address of the instruction
//     name=   the address of its operand, for self-modifying code
//     @name:  a local label, known only within this call. It makes no symbol, and is printed as `*+5`.
//
// An operand is a number, a symbol or a local label, with an optional offset; < or > takes a byte of the
// whole. Zero-page addressing is used if the operand is already known to be below $100.
// The text is the program's own, never a user's, so a syntax error is an assertion.
#pragma once

#include "c64/asm/list.h"

void asm_code(asm_list_t *list, const char *format, ...) PRINTF_LIKE(2, 3);
