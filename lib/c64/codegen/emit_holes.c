#include "c64/codegen/emit_holes.h"

#include "c64/codegen/emit_heats.h"

enum { JUMP_BYTES = 3 };

static void emit_hole_ends(codegen_t *gen, const char *name, bool far_end) {
    const move_list_t *moves = gen->moves;
    asm_operand_t ends[1 + SCHEDULE_MAX_HOLES] = {0};
    for (size_t i = 0; i < moves->holes.count; i++) {
        const row_hole_t hole = moves->holes.items[i];
        const uint32_t x = far_end ? hole.columns.end : hole.columns.first;
        ends[1 + i] = asm_at(kernel_row(gen, hole.y), moves->offsets[hole.y][x]);
    }
    codegen_address_tables(gen, name, ends, 1 + moves->holes.count, NULL);
}

static void emit_hole_tables(codegen_t *gen) {
    const uint32_t row_count = moves_row_count(gen->plan);
    uint8_t rows[1 + SCHEDULE_MAX_HOLES] = {0};
    for (size_t i = 0; i < gen->moves->holes.count; i++)
        rows[1 + i] = (uint8_t)(gen->moves->holes.items[i].y - gen->plan->top);
    codegen_table(gen, &gen->tables, "hole_rows", "The row, start and end of each hole, from 1");
    asm_bytes(&gen->tables, rows, 1 + gen->moves->holes.count, 16);
    emit_hole_ends(gen, "hole", false);
    emit_hole_ends(gen, "hole_end", true);

    for (uint32_t i = 0; i < JUMP_BYTES; i++)
        codegen_variable(gen, arena_printf(gen->arena, "under_hole%u", i), row_count);
    // fire_init lifts the holes of an earlier run, unless it unrolls the rows anew.
    if (codegen_unrolls(gen)) {
        codegen_variable(gen, "row_holes", row_count);
    } else {
        codegen_table(gen, &gen->tables, "row_holes", "The hole that each row has");
        asm_space(&gen->tables, row_count);
    }
}

static void emit_lift_hole(codegen_t *gen) {
    routine_t lift =
        codegen_routine(gen, "lift_hole", "Puts back the code under the jmp of row Y, if it has a hole.");
    CODE(&lift, "ldx row_holes,y");
    const routine_mark_t has_hole = routine_unless(&lift, BEQ, "no_hole");
    CODE(&lift, "lda hole_highs,x");
    for (uint32_t i = 0; i < JUMP_BYTES; i++)
        CODE(&lift, "sta lift%u+1", i);
    CODE(&lift, "lda hole_lows,x\n"
                "tax");
    for (uint32_t i = 0; i < JUMP_BYTES; i++)
        CODE(&lift,
             "        lda under_hole%u,y\n"
             "lift%u= sta $FF0%u,x",
             i, i, i);
    CODE(&lift, "lda #0\n"
                "sta row_holes,y");
    routine_end(&lift, has_hole);
    codegen_add_routine(gen, &lift);
}

void emit_hole_moves(codegen_t *gen, routine_t *routine) {
    emit_hole_tables(gen);
    emit_lift_hole(gen);
    CODE(routine,
         "move_hole: cpy #%u\n"
         "           beq put_hole\n"
         "           tay\n"
         "           jsr lift_hole\n"
         "           jmp moved\n"
         "put_hole:  sta new_hole\n"
         "           tax\n"
         "           ldy hole_rows,x\n"
         "           jsr lift_hole\n"
         "new_hole=  lda #0\n"
         "           sta row_holes,y\n"
         "           tax\n"
         "           lda hole_end_lows,x\n"
         "           sta jump1\n"
         "           lda hole_end_highs,x\n"
         "           sta jump2\n"
         "           lda hole_highs,x",
         moves_code(gen->plan, MOVE_HOLE));
    for (uint32_t i = 0; i < JUMP_BYTES; i++)
        CODE(routine,
             "sta keep%u+1\n"
             "sta put%u+1",
             i, i);
    CODE(routine, "lda hole_lows,x\n"
                  "tax");
    for (uint32_t i = 0; i < JUMP_BYTES; i++)
        CODE(routine,
             "keep%u= lda $FF0%u,x\n"
             "        sta under_hole%u,y\n"
             "jump%u= lda #$%02X\n"
             "put%u=  sta $FF0%u,x",
             i, i, i, i, i == 0 ? asm_opcode(JMP, MODE_ABS) : 0, i, i);
    CODE(routine, "jmp moved");
}
