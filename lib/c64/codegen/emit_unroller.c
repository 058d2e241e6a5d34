// The run-time unroller copies the same templates that the generator prints, and fills their holes. It goes
// from the bottom row up, so that it knows where the heats below each cell lie.
#include "c64/codegen/emit_parts.h"
#include "c64/codegen/recipe.h"

// Puts the addresses of the three heats below the cell in `holes`, and copies its template.
static void emit_copy_template(routine_t *routine) {
    CODE(routine,
         "              ldy heat_at\n"
         "              ldx #0\n"
         "unroll_below: lda heats,y\n"
         "              sta holes+%u,x\n"
         "              iny\n"
         "              inx\n"
         "              cpx #6\n"
         "              bne unroll_below\n"
         "              jsr aim_at_code\n"
         "              ldy template_size\n"
         "              beq unroll_heat\n"
         "unroll_copy:  dey\n"
         "              lda (from),y\n"
         "              sta (to),y\n"
         "              tya\n"
         "              bne unroll_copy",
         hole_word(HOLE_LEFT));
}

// Works out the address of the cell's own heat, and adds each hole's word to the operands that have it.
static void emit_fill_holes(routine_t *routine) {
    const uint32_t self = hole_word(HOLE_SELF);
    CODE(routine,
         "unroll_heat: ldy template_size\n"
         "             lda (from),y\n"
         "             tax\n"
         "             clc\n"
         "             iny\n"
         "             lda (from),y\n"
         "             adc holes,x\n"
         "             sta holes+%u\n"
         "             iny\n"
         "             lda (from),y\n"
         "             adc holes+1,x\n"
         "             sta holes+%u\n"
         "unroll_hole: iny\n"
         "             lda (from),y\n"
         "             beq unroll_filled\n"
         "             tax\n"
         "             iny\n"
         "             sty hole_at\n"
         "             lda (from),y\n"
         "             tay\n"
         "             clc\n"
         "             lda (to),y\n"
         "             adc holes,x\n"
         "             sta (to),y\n"
         "             iny\n"
         "             lda (to),y\n"
         "             adc holes+1,x\n"
         "             sta (to),y ; adds 0 to the opcode after a zero-page operand\n"
         "hole_at=     ldy #0\n"
         "             bne unroll_hole",
         self, self + 1);
}

// `pages` lists where the cells below have the pages of their lookups, as `heats` does for their heats.
static void emit_note_page(routine_t *routine) {
    const uint32_t below = hole_word(HOLE_PAGE_BELOW), code = hole_word(HOLE_CODE);
    CODE(routine,
         "ldy heat_at\n"
         "lda pages+2,y\n"
         "sta holes+%u\n"
         "lda pages+3,y\n"
         "sta holes+%u\n"
         "ldx template\n"
         "clc\n"
         "lda holes+%u\n"
         "adc template_pages,x\n"
         "sta pages,y\n"
         "lda holes+%u\n"
         "adc #0\n"
         "sta pages+1,y",
         below, below + 1, code, code + 1);
}

static void emit_unroll_cell(codegen_t *gen) {
    const uint32_t code = hole_word(HOLE_CODE), self = hole_word(HOLE_SELF);
    routine_t routine = routine_open(&gen->code, false, "unroll_cell", "Writes one cell.");
    if (plan_has_slopes(gen->plan))
        emit_note_page(&routine);
    emit_copy_template(&routine);
    emit_fill_holes(&routine);
    CODE(&routine,
         "unroll_filled: clc\n"
         "               lda holes+%u\n"
         "               adc template_size\n"
         "               sta holes+%u\n"
         "               bcc @no_carry\n"
         "               inc holes+%u\n"
         "@no_carry:",
         code, code, code + 1);
    for (cell_hole_t hole = HOLE_SCREEN_OFFSET; hole <= HOLE_MATRIX; hole++)
        CODE(&routine,
             "           inc holes+%u\n"
             "           bne @no_carry\n"
             "           inc holes+%u\n"
             "@no_carry:",
             hole_word(hole), hole_word(hole) + 1);
    // `heats` lists the addresses of the heats in the row below. This row's are stored one entry earlier,
    // over entries that no later cell needs.
    CODE(&routine,
         "           lda holes+%u\n"
         "           ldx holes+%u\n"
         "note_heat: ldy heat_at\n"
         "           sta heats,y\n"
         "           txa\n"
         "           sta heats+1,y\n"
         "           iny\n"
         "           iny\n"
         "           sty heat_at",
         self, self + 1);
    codegen_add_routine(gen, &routine);
}

static void emit_helpers(codegen_t *gen) {
    routine_t margin = routine_open(&gen->code, false, "unroll_margin", "Clears the heat beside a row.");
    CODE(&margin, "jsr read_recipe\n"
                  "sta to\n"
                  "jsr read_recipe\n"
                  "sta to+1\n"
                  "tax\n"
                  "lda to\n"
                  "jsr note_heat\n"
                  "lda #0\n"
                  "tay\n"
                  "sta (to),y ; last, as it may be the pointer itself");
    codegen_add_routine(gen, &margin);
    routine_t aim = routine_open(&gen->code, false, "aim_at_code", NULL);
    CODE(&aim,
         "lda holes+%u\n"
         "sta to\n"
         "lda holes+%u\n"
         "sta to+1",
         hole_word(HOLE_CODE), hole_word(HOLE_CODE) + 1);
    codegen_add_routine(gen, &aim);
    routine_t read = routine_open(&gen->code, false, "read_recipe", NULL);
    CODE(&read, "           inc recipe_at\n"
                "           bne @read\n"
                "           inc recipe_at+1\n"
                "@read:\n"
                "recipe_at= lda $FFFF");
    codegen_add_routine(gen, &read);
}

// Rewinds the recipe, and at `unroll_row` reads the start of a row's entry.
static void emit_row_start(routine_t *routine) {
    CODE(routine,
         "              lda #<recipe-1\n"
         "              sta recipe_at\n"
         "              lda #>recipe-1\n"
         "              sta recipe_at+1\n"
         "              lda #0\n"
         "              sta holes\n"
         "              sta holes+1\n"
         "              sta holes+%u\n"
         "unroll_row:   jsr read_recipe\n"
         "              cmp #$%02X\n"
         "              beq unrolled\n"
         "              sta heat_at\n"
         "              ldx #0\n"
         "unroll_start: jsr read_recipe\n"
         "              sta holes+%u,x\n"
         "              inx\n"
         "              cpx #6\n"
         "              bne unroll_start\n"
         "              jsr unroll_margin",
         hole_word(HOLE_COOLING), RECIPE_END, hole_word(HOLE_CODE));
}

// Reads the row's templates and runs of cells, and ends it with an `rts`.
static void emit_row_cells(const codegen_t *gen, routine_t *routine) {
    CODE(routine,
         "unroll_next:     jsr read_recipe\n"
         "                 tax\n"
         "                 bmi unroll_template\n"
         "                 and #15\n"
         "                 sta holes+%u\n"
         "                 txa\n"
         "                 lsr\n"
         "                 lsr\n"
         "                 lsr\n"
         "                 lsr\n"
         "                 sta cells_left\n"
         "unroll_run:      jsr unroll_cell\n"
         "                 dec cells_left\n"
         "                 bpl unroll_run\n"
         "                 bmi unroll_next\n"
         "unroll_template: cmp #$%02X\n"
         "                 beq unroll_end\n"
         "                 and #$7F\n"
         "                 tax",
         hole_word(HOLE_COOLING) + 1, RECIPE_END);
    if (plan_has_slopes(gen->plan))
        CODE(routine, "stx template");
    CODE(routine,
         "                 lda template_lows,x\n"
         "                 sta from\n"
         "                 lda template_highs,x\n"
         "                 sta from+1\n"
         "                 lda template_sizes,x\n"
         "                 sta template_size\n"
         "                 jmp unroll_next\n"
         "unroll_end:      jsr aim_at_code\n"
         "                 ldy #0\n"
         "                 lda #$%02X\n"
         "                 sta (to),y\n"
         "                 jsr unroll_margin\n"
         "                 jmp unroll_row\n"
         "unrolled:",
         asm_opcode(RTS, MODE_IMPLIED));
}

void emit_unroller(codegen_t *gen, uint32_t zero_page) {
    asm_constant(&gen->constants, asm_symbol(&gen->code, "from"), asm_at(NULL, (int32_t)zero_page));
    asm_remark(&gen->constants, "two pointers, only while the rows are rolled out");
    asm_constant(&gen->constants, asm_symbol(&gen->code, "to"), asm_at(NULL, (int32_t)zero_page + 2));
    codegen_variable(gen, "holes", hole_word(HOLE_COUNT));
    const uint32_t list_bytes = 2 * (SCREEN_COLUMNS + SCREEN_ROWS + 3);
    codegen_variable(gen, "heats", list_bytes);
    if (plan_has_slopes(gen->plan)) {
        codegen_variable(gen, "pages", list_bytes);
        codegen_variable(gen, "template", 1);
    }
    codegen_variable(gen, "heat_at", 1);
    codegen_variable(gen, "template_size", 1);
    codegen_variable(gen, "cells_left", 1);

    routine_t routine = routine_open(&gen->code, false, "unroll", "Rolls the rows out from the recipe.");
    emit_row_start(&routine);
    emit_row_cells(gen, &routine);
    codegen_add_routine(gen, &routine);
    emit_unroll_cell(gen);
    emit_helpers(gen);
    emit_unroller_tables(gen);
}
