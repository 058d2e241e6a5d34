// The code of one cell, as a template with holes for its addresses. The generator and the run-time
// unroller both fill these.
#pragma once

#include "c64/asm/opcode.h"

// How the four heats are added up.
typedef enum {
    SUM_NONE,         // the cell is left out
    SUM_LISTING,      // the article's, without a wave
    SUM_LISTING_WAVE, // the article's
    SUM_WAVE,
    SUM_EVEN,
    SUM_PAIR_FIRST, // as SUM_EVEN, and leaves in X the two heats that the next cell shares
    SUM_PAIR_SECOND,
} cell_sum_t;

// Where the cell keeps its heat.
typedef enum { HOME_MATRIX, HOME_ZERO_PAGE, HOME_OPERAND, HOME_SCREEN } cell_home_t;

// What it writes to the screen.
typedef enum {
    SHOW_NOTHING,
    SHOW_HEAT,
    SHOW_CODE,
    SHOW_COLOR,  // the code and the colour
    SHOW_CHANGE, // the code, and the colour when bit 7 of the code has changed
} cell_show_t;

// Compared byte for byte.
typedef struct {
    uint8_t sum, home, show; // the enums above
    uint8_t size;            // if not 0, a jump over padding brings the code up to this
    bool below_in_zero_page;
    bool sides_on_screen; // the two heats that a wave picks from
    bool shifts;          // divides by shifting, which suits a cell that does not cool
} cell_shape_t;

// What is added to an operand.
typedef enum {
    HOLE_NONE,
    HOLE_CODE,    // the address of the cell's code
    HOLE_PLACE,   // the cell's offset in the screen
    HOLE_MATRIX,  // its address in its row of heats
    HOLE_COOLING, // 256 times its cooling
    HOLE_SELF,    // the address of its heat, wherever that is
    HOLE_LEFT,    // the same of the three cells below
    HOLE_BELOW,
    HOLE_RIGHT,
    HOLE_COUNT
} cell_hole_t;

typedef struct {
    cell_hole_t hole;
    const char *symbol; // or NULL
    int32_t offset;
} cell_operand_t;

typedef struct {
    asm_mnemonic_t mnemonic;
    asm_mode_t mode;
    cell_operand_t operand;
    uint32_t at; // from the start of the cell
} cell_instruction_t;

enum { CELL_MAX_INSTRUCTIONS = 16 };

typedef struct {
    cell_instruction_t instructions[CELL_MAX_INSTRUCTIONS];
    uint32_t count;
    uint32_t size, padding; // the size includes the padding
    uint32_t cycles;        // when the colour stays and no page is crossed
    uint32_t change_cycles; // more when it changes
    cell_operand_t heat;    // what fills HOLE_SELF
} cell_template_t;

// `cold_code` is the screen code of the sum 0. Returns false if the code cannot be padded to the shape's
// size.
bool cell_template(cell_shape_t shape, uint8_t cold_code, cell_template_t *template);

// The branch that skips the colour of a SHOW_CHANGE cell whose last code was `code`.
static inline asm_mnemonic_t cell_skip_for(uint8_t code) {
    return code & 0x80 ? BMI : BPL;
}
