// A list that has every instruction and every kind of item, for the tests of printing and assembling.
#pragma once

#include "c64/asm/list.h"

enum { SAMPLE_ORIGIN = 0x1000 };

// The instructions have an operand that an assembler would take for zero page. The list is located.
asm_list_t asm_sample(arena_t *arena);
