// Skips the cold cells of each row. A row is entered at its left edge, which is the operand of its `jsr`, and
// returns at its right edge, where an `rts` is written over the code. A `jmp` is written over the start of a
// hole. A list of moves shifts all three from step to step.
#include "c64/codegen/emit_holes.h"
#include "c64/codegen/emit_kernel.h"
#include "c64/codegen/emit_parts.h"
#include "c64/codegen/moves.h"

// Tables NAME_lows and NAME_highs, of the address of a column's code in each row.
static void emit_addresses(codegen_t *gen, const move_list_t *moves, const char *name, const uint8_t *columns,
                           const char *comment) {
    const plan_t *plan = gen->plan;
    asm_operand_t code[SCREEN_ROWS];
    for (uint32_t y = plan->top; y < gen->fire->area.height; y++)
        code[y] = asm_at(kernel_row(gen, y), moves->offsets[y][columns[y]]);
    codegen_address_tables(gen, name, code + plan->top, moves_row_count(plan), comment);
}

static void emit_call_places(codegen_t *gen) {
    uint8_t calls[SCREEN_ROWS + MOVE_KINDS] = {0};
    for (uint32_t row = 0; row < moves_row_count(gen->plan); row++)
        calls[row] = (uint8_t)kernel_call_at(gen, gen->plan->top + row);
    codegen_table(gen, &gen->tables, "calls",
                  "The place of each row's call, and 0 for the other codes of moves");
    asm_bytes(&gen->tables, calls, moves_code(gen->plan, gen->moves->holes.count ? MOVE_KINDS : MOVE_HOLE),
              16);
}

// Goes through the rows in Y. With a `name`, it points each one's call at its address in NAME_lows and
// NAME_highs.
static routine_mark_t begin_rows(codegen_t *gen, routine_t *routine, const char *name) {
    CODE(routine, "ldy #%u", moves_row_count(gen->plan) - 1);
    const routine_mark_t loop = routine_loop(routine, arena_printf(gen->arena, "%s_loop", routine->name));
    if (!name)
        return loop;
    CODE(routine, "ldx calls,y");
    if (gen->moves->fades)
        CODE(routine,
             "lda #$%02X ; jsr\n"
             "sta kernel-1,x",
             asm_opcode(JSR, MODE_ABS));
    CODE(routine,
         "lda %s_lows,y\n"
         "sta kernel,x\n"
         "lda %s_highs,y\n"
         "sta kernel+1,x",
         name, name);
    return loop;
}

static void end_rows(routine_t *routine, routine_mark_t loop) {
    CODE(routine, "dey");
    routine_end_loop(routine, loop, BPL, 1);
}

// Where the right edges are, and the bytes that they cover. They start with every row open. The run-time
// unroller writes whole rows anew, so it needs only room for these.
static void emit_state(codegen_t *gen) {
    const plan_t *plan = gen->plan;
    const uint32_t rows = moves_row_count(plan);
    codegen_variable(gen, "move_wait", 1);
    if (codegen_unrolls(gen)) {
        codegen_variable(gen, "exit_lows", rows);
        codegen_variable(gen, "exit_highs", rows);
        codegen_variable(gen, "exit_bytes", rows);
        return;
    }
    uint8_t firsts[SCREEN_ROWS], ends[SCREEN_ROWS], covered[SCREEN_ROWS];
    for (uint32_t y = 0; y < SCREEN_ROWS; y++) {
        firsts[y] = plan->rows[y].span.first;
        ends[y] = plan->rows[y].span.end;
        covered[y] = asm_opcode(RTS, MODE_IMPLIED);
    }
    emit_addresses(gen, gen->moves, "start", firsts, "The start of each row");
    emit_addresses(gen, gen->moves, "exit", ends, "Its right edge, and the byte under the rts there");
    codegen_table(gen, &gen->tables, "exit_bytes", NULL);
    asm_bytes(&gen->tables, covered, rows, 16);
}

static void emit_open_rows(codegen_t *gen) {
    routine_t open = codegen_routine(gen, "open_rows", "Puts back the code under the edges and the holes.");
    const routine_mark_t loop = begin_rows(gen, &open, codegen_unrolls(gen) ? NULL : "start");
    CODE(&open, "        lda exit_highs,y\n"
                "        sta opened+1\n"
                "        ldx exit_lows,y\n"
                "        lda exit_bytes,y\n"
                "opened= sta $FF00,x");
    if (gen->moves->holes.count)
        CODE(&open, "jsr lift_hole");
    end_rows(&open, loop);
    codegen_add_routine(gen, &open);
}

static void emit_close_rows(codegen_t *gen) {
    emit_addresses(gen, gen->moves, "middle", gen->plan->desc.schedule->middle,
                   "Where each row's edges meet");
    routine_t close = codegen_routine(gen, "close_rows", "Brings the edges of every open row together.");
    CODE(&close,
         "lda #$%02X\n"
         "sta move_code",
         MOVE_LAST);
    const routine_mark_t loop = begin_rows(gen, &close, "middle");
    CODE(&close, "sta exit_highs,y\n"
                 "lda middle_lows,y\n"
                 "sta exit_lows,y\n"
                 "jsr put_exit");
    if (gen->moves->holes.count)
        CODE(&close, "lda #0\n"
                     "sta row_holes,y");
    end_rows(&close, loop);
    codegen_add_routine(gen, &close);
}

// With the row in Y and the size in A: restores the byte under the old `rts`, and writes the new one.
static void emit_right_move(routine_t *routine) {
    CODE(routine,
         "move_right:    ldx exit_highs,y\n"
         "               stx lifted+1\n"
         "               ldx exit_lows,y\n"
         "               bvs right_forward\n"
         "               adc exit_lows,y\n"
         "               sta exit_lows,y\n"
         "               lda #$FF\n"
         "               bne right_high\n"
         "right_forward: adc exit_lows,y\n"
         "               sta exit_lows,y\n"
         "               lda #0\n"
         "right_high:    adc exit_highs,y\n"
         "               sta exit_highs,y\n"
         "               lda exit_bytes,y\n"
         "lifted=        sta $FF00,x\n"
         "put_exit:      lda exit_highs,y\n"
         "               sta covered+1\n"
         "               sta exit+1\n"
         "               ldx exit_lows,y\n"
         "covered=       lda $FF00,x\n"
         "               sta exit_bytes,y\n"
         "               lda #$%02X ; rts\n"
         "exit=          sta $FF00,x",
         asm_opcode(RTS, MODE_IMPLIED));
}

// Reads moves up to the last of the step or a pause, and makes those of left edges itself.
static void emit_move_loop(const codegen_t *gen, routine_t *routine) {
    CODE(routine,
         "moved:\n"
         "move_code=    lda #0\n"
         "              and #$%02X\n"
         "              bne last_moved\n"
         "next_move:    inc move_at\n"
         "              bne @same_page\n"
         "              inc size_at+1\n"
         "              inc code_at+1\n"
         "@same_page:\n"
         "move_at=      ldx #0\n"
         "code_at=      lda move_codes,x\n"
         "              sta move_code\n"
         "              and #$%02X\n"
         "              tay\n"
         "size_at=      lda move_sizes,x\n"
         "              clc\n"
         "              bit move_code\n"
         "              bmi move_right\n"
         "              ldx calls,y\n"
         "              beq move_pause\n"
         "              bvs left_forward\n"
         "              adc kernel,x\n"
         "              sta kernel,x\n"
         "              bcs moved\n"
         "              dec kernel+1,x\n"
         "              bcc moved\n"
         "left_forward: adc kernel,x\n"
         "              sta kernel,x\n"
         "              bcc moved\n"
         "              inc kernel+1,x\n"
         "              bcs moved\n"
         "last_moved:   lda #1",
         MOVE_LAST, MOVE_LAST - 1);
    if (gen->moves->holes.count)
        CODE(routine,
             "            bne move_paused\n"
             "move_pause: cpy #%u\n"
             "            bne move_hole\n"
             "move_paused:",
             moves_row_count(gen->plan));
    else
        CODE(routine, "move_pause:");
    CODE(routine, "         sta move_wait\n"
                  "         tax\n"
                  "         beq @rewind ; a size of 0 ends a loop\n"
                  "         rts\n"
                  "@rewind:");
}

static void emit_move_edges(codegen_t *gen) {
    routine_t routine = codegen_routine(gen, "move_edges", "Moves the edges of the rows for the next step.");
    CODE(&routine, "dec move_wait\n"
                   "beq next_move\n"
                   "rts");
    emit_right_move(&routine);
    emit_move_loop(gen, &routine);
    CODE(&routine,
         "loop_page=  ldx #%u\n"
         "loop_index= lda #%u\n"
         "seek_move:  sta move_at\n"
         "            txa\n"
         "            clc\n"
         "            adc #>move_codes\n"
         "            sta code_at+1\n"
         "            txa\n"
         "            clc\n"
         "            adc #>move_sizes\n"
         "            sta size_at+1\n"
         "            jmp next_move",
         moves_page_before(gen->moves->loops[0]), moves_index_before(gen->moves->loops[0]));
    if (gen->moves->holes.count)
        emit_hole_moves(gen, &routine);
    ARRAY_PUSH(gen->arena, &gen->routines, routine);
}

static void emit_moves(codegen_t *gen) {
    const uint32_t pause = moves_row_count(gen->plan);
    codegen_table(
        gen, &gen->tables, "move_codes",
        arena_printf(gen->arena,
                     "Moves of the edges: the row, plus $%02X for the right edge, $%02X forwards and "
                     "$%02X for the last\n"
                     "of a step. $%02X is a pause, $%02X puts a hole in place, and $%02X takes one away.",
                     MOVE_RIGHT_EDGE, MOVE_FORWARD, MOVE_LAST, pause, pause + MOVE_HOLE,
                     pause + MOVE_NO_HOLE));
    asm_bytes(&gen->tables, gen->moves->codes.data, gen->moves->codes.size, 16);
    codegen_table(gen, &gen->tables, "move_sizes", "Their distances in bytes, or the steps, hole or row");
    asm_bytes(&gen->tables, gen->moves->sizes.data, gen->moves->sizes.size, 16);
}

void emit_edges(codegen_t *gen, routine_t *step) {
    gen->moves = moves_list(gen);
    emit_state(gen);
    emit_move_edges(gen);
    emit_legs(gen);
    if (gen->moves->fades || !codegen_unrolls(gen))
        emit_open_rows(gen);
    emit_close_rows(gen);
    emit_call_places(gen);
    emit_moves(gen);
    CODE(step, "jsr %s", gen->moves->fades ? "fade_edges" : "move_edges");
}

void emit_first_edges(routine_t *init) {
    CODE(init,
         "jsr close_rows\n"
         "ldx #%u\n"
         "lda #%u\n"
         "jsr seek_move",
         moves_page_before(0), moves_index_before(0));
}
