// A subroutine being written, which counts its cycles. An even routine takes the same time whichever way
// its branches go: the shorter way of each is given a delay, which may change Y.
#pragma once

#include "c64/asm/code.h"

typedef struct {
    asm_list_t list;
    const char *name;
    bool even;
    size_t counted; // items whose cycles are in `cycles`
    uint32_t cycles;
} routine_t;

// A place to come back to: the start of a loop or a condition.
typedef struct {
    asm_symbol_t *label;
    uint32_t cycles;
    asm_symbol_t *end;     // after routine_else
    uint32_t first_cycles; // of the way before it
} mark_t;

typedef struct {
    asm_operand_t start;
    uint32_t length;
} byte_run_t;

// `comment` may be NULL.
routine_t routine_open(asm_list_t *symbols, bool even, const char *name, const char *comment);

#define CODE(routine, ...) asm_code(&(routine)->list, __VA_ARGS__)

// Adds `rts`, and returns the routine's cycles.
uint32_t routine_close(routine_t *routine);

// Closes routines that stand in for each other, making even ones equally long. Returns the cycles of the
// longest.
uint32_t routine_close_alike(routine_t *routines, size_t count);

// Adds code that was written apart.
void routine_append(routine_t *routine, routine_t *part);

// `cycles` is what routine_close gave.
void routine_call(routine_t *routine, const char *name, uint32_t cycles);

// What comes before routine_end, or before routine_else, is skipped when `skip` branches to
// the label `name`. One that is in use gets a number.
mark_t routine_unless(routine_t *routine, asm_mnemonic_t skip, const char *name);
void routine_else(routine_t *routine, mark_t *condition);
void routine_end(routine_t *routine, mark_t condition);

// routine_again branches back to the mark, so that the loop runs `times` times.
mark_t routine_loop(routine_t *routine, const char *name);
void routine_again(routine_t *routine, mark_t loop, asm_mnemonic_t branch, uint32_t times);

// Stores A in every byte of the runs. Changes X.
void routine_fill(routine_t *routine, const byte_run_t *runs, size_t count);

// Appends a closed routine to code that starts at `*address`, and moves that on. It is put where no branch
// sits at the end of a page and, if it is even, as few branches as possible cross one.
void routine_place(const routine_t *routine, asm_list_t *code, uint32_t *address);

// sim65 miscounts the cycles of a branch in the last two bytes of a page.
static inline bool branch_is_miscounted(uint32_t address) {
    return address % ASM_PAGE >= ASM_PAGE - 2;
}
