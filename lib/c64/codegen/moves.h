// The list of moves by which the 6502 follows a schedule.
//
// A move is two bytes, a code and a size. The code is the row, counted from the top one, plus the flags
// below, and the size is the low byte of the distance. After the rows come two more codes:
//     a pause of `size` steps, or with a size of 0 the end of a loop;
//     a new hole, for the row at `size` in the table of holes. The next two moves are the addresses of its
//     ends.
#pragma once

#include "c64/codegen/codegen.h"

enum { MOVE_LAST = 0x20, MOVE_FORWARD = 0x40, MOVE_RIGHT_EDGE = 0x80 };

// A row's entry in the table of holes: the address of its `jmp`, and the three bytes that belong there.
enum { HOLE_ENTRY_BYTES = 5 };

// What the 6502 takes at most, crossed pages included. emit_edges.c has the code.
enum {
    LEFT_MOVE_CYCLES = 78,
    RIGHT_MOVE_CYCLES = 132,
    HOLE_MOVE_CYCLES = 520,
    PAUSE_CYCLES = 72, // or the end of a step's moves, or of a loop
    SEEK_CYCLES = 40,
    NEXT_PAGE_CYCLES = 12,
};

typedef struct move_list {
    ARRAY_OF(asm_operand_t) codes, sizes;
    uint16_t offsets[SCREEN_ROWS][SCREEN_COLUMNS + 1]; // of each cell's code in its row
    bool has_holes, fades;

    // The moves at which each leg is entered and its loop starts. If `entered` is false, there is one leg,
    // which runs on from the start of the list.
    bool entered;
    uint32_t entries[SHOW_MAX_SCENES], loops[SHOW_MAX_SCENES];

    uint32_t *cycles;      // of the moves that follow each step of the schedule
    uint32_t entry_cycles; // of those that lead into a leg, at most
} move_list_t;

const move_list_t *moves_list(codegen_t *gen);

// Also the code of a pause. That of a hole is one more.
static inline uint32_t moves_row_count(const plan_t *plan) {
    return plan->desc.fire->area.height - plan->top;
}
