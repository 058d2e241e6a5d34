// Adds instructions to a list from text, for the routines that are written by hand.
//
//     asm_code(list, "clear: lda #0 : ldx #%d\n"
//                    "next:  sta row-1,x : dex : bne next ; a remark\n", width);
//
// Statements end at " : " or at the end of a line. `name:` is a label, and `name=` names the operand of
// the instruction after it. An operand is a number, a symbol or `*`, with an optional offset, and < or >
// takes a byte of the whole. It is a zero-page operand if it is already known to be below $100.
// The text is the program's own, never a user's: a fault in it is an assertion.
#pragma once

#include "c64/asm/list.h"

void asm_code(asm_list_t *list, const char *format, ...) PRINTF_LIKE(2, 3);
