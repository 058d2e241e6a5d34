// Skips the cold cells at both ends of each row. A row is entered at its left edge, which is the operand
// of its `jsr`, and returns at its right edge, where an `rts` is written over the code. A list of moves
// shifts both edges from step to step.
#include "base/buffer.h"
#include "c64/codegen/emit_kernel.h"
#include "c64/codegen/emit_parts.h"

#include <string.h>

// A move is two bytes. Its code is the row, counted from the top one, plus these flags, and its size is the
// low byte of the distance. A row number one past the last means a pause, of `size` steps.
enum { MOVE_LAST = 0x20, MOVE_FORWARD = 0x40, MOVE_RIGHT_EDGE = 0x80 };

typedef struct {
    const plan_t *plan;
    uint16_t offsets[SCREEN_ROWS][SCREEN_COLUMNS + 1];
    buffer_t codes, sizes;
} edge_moves_t;

static uint32_t row_count(const plan_t *plan) {
    return plan->desc.fire->area.height - plan->top;
}

static void add_move(edge_moves_t *moves, uint32_t code, uint32_t size) {
    buffer_byte(&moves->codes, (uint8_t)code);
    buffer_byte(&moves->sizes, (uint8_t)size);
}

static void move_edge(edge_moves_t *moves, uint32_t y, uint32_t side, uint32_t from, uint32_t to) {
    for (int32_t left = moves->offsets[y][to] - moves->offsets[y][from]; left != 0;) {
        const int32_t distance = CLAMP(left, -ASM_PAGE, ASM_PAGE - 1);
        add_move(moves, y - moves->plan->top + side + (distance > 0 ? MOVE_FORWARD : 0), (uint32_t)distance);
        left -= distance;
    }
}

static void add_moves(edge_moves_t *moves, const columns_t *from, const columns_t *to) {
    for (uint32_t y = moves->plan->top; y < moves->plan->desc.fire->area.height; y++) {
        move_edge(moves, y, 0, from[y].first, to[y].first);
        move_edge(moves, y, MOVE_RIGHT_EDGE, from[y].end, to[y].end);
    }
}

static void add_pause(edge_moves_t *moves, uint32_t steps) {
    for (; steps > 0; steps -= MIN(steps, UINT8_MAX))
        add_move(moves, row_count(moves->plan), MIN(steps, UINT8_MAX));
}

// How many steps in a row, from t on, have the same edges.
static uint32_t steps_alike(const schedule_t *schedule, uint32_t t) {
    uint32_t end = t + 1;
    while (end < schedule->count &&
           memcmp(schedule->steps[end], schedule->steps[t], sizeof *schedule->steps) == 0)
        end++;
    return end - t;
}

// Returns the move at which the list starts again after its end.
static size_t list_moves(edge_moves_t *moves) {
    const schedule_t *schedule = moves->plan->desc.schedule;
    columns_t closed[SCREEN_ROWS];
    for (uint32_t y = 0; y < SCREEN_ROWS; y++)
        closed[y] = (columns_t){schedule->middle[y], schedule->middle[y]};
    add_moves(moves, closed, schedule->steps[0]);
    size_t again = moves->codes.size;
    for (uint32_t t = 0, steps; t < schedule->count; t += steps) {
        const size_t start = moves->codes.size;
        steps = steps_alike(schedule, t);
        if (t > 0)
            add_moves(moves, schedule->steps[t - 1], schedule->steps[t]);
        if (steps == 1 && moves->codes.size > start)
            moves->codes.data[moves->codes.size - 1] |= MOVE_LAST;
        else
            add_pause(moves, steps);
    }
    if (moves->plan->desc.fire->settings->repeat) {
        add_moves(moves, schedule->steps[schedule->count - 1], schedule->steps[0]);
    } else {
        again = moves->codes.size;
        add_pause(moves, UINT8_MAX);
    }
    add_move(moves, row_count(moves->plan), 0);
    return again;
}

// Tables NAME_lows and NAME_highs, of the address of a column's code in each row.
static void emit_addresses(codegen_t *gen, const edge_moves_t *moves, const char *name,
                           const uint8_t *columns, const char *comment) {
    const plan_t *plan = gen->plan;
    for (asm_part_t part = PART_LOW; part <= PART_HIGH; part++) {
        asm_operand_t bytes[SCREEN_ROWS];
        for (uint32_t y = plan->top; y < gen->fire->area.height; y++)
            bytes[y] = (asm_operand_t){kernel_row(gen, y), moves->offsets[y][columns[y]], part, false};
        codegen_table(gen, &gen->tables,
                      arena_printf(gen->arena, "%s_%s", name, part == PART_LOW ? "lows" : "highs"),
                      part == PART_LOW ? comment : NULL);
        asm_values(&gen->tables, bytes + plan->top, row_count(plan));
    }
}

static void emit_call_places(codegen_t *gen) {
    uint8_t calls[SCREEN_ROWS + 1] = {0};
    for (uint32_t row = 0; row < row_count(gen->plan); row++)
        calls[row] = (uint8_t)kernel_call_at(gen, gen->plan->top + row);
    codegen_table(gen, &gen->tables, "calls", "The place of each row's call, and 0 for a pause");
    asm_bytes(&gen->tables, calls, row_count(gen->plan) + 1, 16);
}

// Goes through the rows in Y, and points each one's call at its address in NAME_lows and NAME_highs.
static routine_mark_t begin_rows(codegen_t *gen, routine_t *routine, const char *name) {
    CODE(routine, "ldy #%u", row_count(gen->plan) - 1);
    const routine_mark_t loop = routine_loop(routine, arena_printf(gen->arena, "%s_loop", routine->name));
    CODE(routine,
         "ldx calls,y\n"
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

// `open_rows`, and the tables of the rows' right edges, which start at the rows' ends. The run-time unroller
// writes whole rows anew, so it needs no such routine, and only room for the tables.
static void emit_open_rows(codegen_t *gen, const edge_moves_t *moves) {
    const plan_t *plan = gen->plan;
    if (codegen_unrolls(gen)) {
        codegen_variable(gen, "exit_lows", row_count(plan));
        codegen_variable(gen, "exit_highs", row_count(plan));
        codegen_variable(gen, "exit_bytes", row_count(plan));
        return;
    }
    uint8_t firsts[SCREEN_ROWS], ends[SCREEN_ROWS], covered[SCREEN_ROWS];
    for (uint32_t y = 0; y < SCREEN_ROWS; y++) {
        firsts[y] = plan->rows[y].span.first;
        ends[y] = plan->rows[y].span.end;
        covered[y] = asm_opcode(RTS, MODE_IMPLIED);
    }
    emit_addresses(gen, moves, "start", firsts, "The start of each row");
    emit_addresses(gen, moves, "exit", ends, "Its right edge, and the byte under the rts there");
    codegen_table(gen, &gen->tables, "exit_bytes", NULL);
    asm_bytes(&gen->tables, covered, row_count(plan), 16);

    routine_t open = codegen_routine(gen, "open_rows", "Lets every cell run.");
    const routine_mark_t loop = begin_rows(gen, &open, "start");
    CODE(&open, "        lda exit_highs,y\n"
                "        sta opened+1\n"
                "        ldx exit_lows,y\n"
                "        lda exit_bytes,y\n"
                "opened= sta $FF00,x");
    end_rows(&open, loop);
    codegen_add_routine(gen, &open);
}

// Goes on from `move`. It points at the move before, as the index is incremented before each read.
static void emit_seek(routine_t *routine, size_t move) {
    const int32_t place = (uint8_t)(move - 1), page = (int32_t)move - 1 - place;
    CODE(routine,
         "lda #>move_codes%+d\n"
         "sta code_at+1\n"
         "lda #>move_sizes%+d\n"
         "sta size_at+1\n"
         "lda #%d\n"
         "sta move_at\n"
         "jmp next_move",
         page, page, place);
}

static void emit_start_edges(codegen_t *gen, const edge_moves_t *moves) {
    emit_addresses(gen, moves, "middle", gen->plan->desc.schedule->middle, "Where each row's edges meet");
    routine_t start = codegen_routine(gen, "start_edges", "Closes every row, and makes the first moves.");
    CODE(&start,
         "lda #$%02X\n"
         "sta move_code",
         MOVE_LAST);
    const routine_mark_t loop = begin_rows(gen, &start, "middle");
    CODE(&start, "sta exit_highs,y\n"
                 "lda middle_lows,y\n"
                 "sta exit_lows,y\n"
                 "jsr put_exit");
    end_rows(&start, loop);
    emit_seek(&start, 0);
    ARRAY_PUSH(gen->arena, &gen->routines, start);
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
static void emit_move_loop(routine_t *routine) {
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
         "last_moved:   lda #1\n"
         "move_pause:   sta move_wait\n"
         "              tax\n"
         "              beq @rewind ; a size of 0 ends the list\n"
         "              rts\n"
         "@rewind:",
         MOVE_LAST, MOVE_LAST - 1);
}

static void emit_move_edges(codegen_t *gen, size_t again) {
    codegen_variable(gen, "move_wait", 1);
    routine_t routine = codegen_routine(gen, "move_edges", "Moves the edges of the rows for the next step.");
    CODE(&routine, "dec move_wait\n"
                   "beq next_move\n"
                   "rts");
    emit_right_move(&routine);
    emit_move_loop(&routine);
    emit_seek(&routine, again);
    ARRAY_PUSH(gen->arena, &gen->routines, routine);
}

void emit_edges(codegen_t *gen) {
    const plan_t *plan = gen->plan;
    edge_moves_t moves = {.plan = plan, .codes.arena = gen->arena, .sizes.arena = gen->arena};
    for (uint32_t y = plan->top; y < gen->fire->area.height; y++)
        for (uint32_t x = plan->rows[y].span.first; x <= plan->rows[y].span.end; x++)
            moves.offsets[y][x] = (uint16_t)plan_offset(plan, x, y);
    emit_move_edges(gen, list_moves(&moves));
    emit_open_rows(gen, &moves);
    emit_start_edges(gen, &moves);
    emit_call_places(gen);
    codegen_table(
        gen, &gen->tables, "move_codes",
        arena_printf(gen->arena,
                     "Moves of the edges: the row, plus $%02X for the right edge, $%02X forwards and "
                     "$%02X for the last\n"
                     "of a step. $%02X is a pause.",
                     MOVE_RIGHT_EDGE, MOVE_FORWARD, MOVE_LAST, row_count(plan)));
    asm_bytes(&gen->tables, moves.codes.data, moves.codes.size, 16);
    codegen_table(gen, &gen->tables, "move_sizes", "Their distances in bytes, and the steps of each pause");
    asm_bytes(&gen->tables, moves.sizes.data, moves.sizes.size, 16);
}
