// A row is entered at its left edge, by the operand of its `jsr`, and left at its right edge, by an `rts`
// that is put over the code there. A list of moves shifts both from step to step.
#include "base/buffer.h"
#include "c64/codegen/emit_kernel.h"
#include "c64/codegen/emit_parts.h"

#include <string.h>

// A move's code is the row, counted from the top one, plus these. Its size is the low byte of the distance.
// The row after the last stands for a pause, of as many steps as its size.
enum { MOVE_LAST = 0x20, MOVE_FORWARD = 0x40, MOVE_RIGHT_EDGE = 0x80 };

typedef struct {
    const plan_t *plan;
    uint16_t offsets[SCREEN_ROWS][SCREEN_COLUMNS + 1];
    buffer_t codes, sizes;
} moves_t;

static uint32_t row_count(const plan_t *plan) {
    return plan->desc.fire->area.height - plan->top;
}

static void add_move(moves_t *moves, uint32_t code, uint32_t size) {
    buffer_byte(&moves->codes, (uint8_t)code);
    buffer_byte(&moves->sizes, (uint8_t)size);
}

static void move_edge(moves_t *moves, uint32_t y, uint32_t side, uint32_t from, uint32_t to) {
    for (int32_t left = moves->offsets[y][to] - moves->offsets[y][from]; left != 0;) {
        const int32_t distance = CLAMP(left, -ASM_PAGE, ASM_PAGE - 1);
        add_move(moves, y - moves->plan->top + side + (distance > 0 ? MOVE_FORWARD : 0), (uint32_t)distance);
        left -= distance;
    }
}

static void add_moves(moves_t *moves, const columns_t *from, const columns_t *to) {
    for (uint32_t y = moves->plan->top; y < moves->plan->desc.fire->area.height; y++) {
        move_edge(moves, y, 0, from[y].first, to[y].first);
        move_edge(moves, y, MOVE_RIGHT_EDGE, from[y].end, to[y].end);
    }
}

static void add_pause(moves_t *moves, uint32_t steps) {
    for (; steps > 0; steps -= MIN(steps, UINT8_MAX))
        add_move(moves, row_count(moves->plan), MIN(steps, UINT8_MAX));
}

// The steps from t on that have the same edges.
static uint32_t steps_alike(const schedule_t *schedule, uint32_t t) {
    uint32_t end = t + 1;
    while (end < schedule->count &&
           memcmp(schedule->steps[end], schedule->steps[t], sizeof *schedule->steps) == 0)
        end++;
    return end - t;
}

// Returns the move that the list goes back to.
static size_t list_moves(moves_t *moves) {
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
static void emit_addresses(codegen_t *draft, const moves_t *moves, const char *name, const uint8_t *columns,
                           const char *comment) {
    const plan_t *plan = draft->plan;
    for (asm_part_t part = PART_LOW; part <= PART_HIGH; part++) {
        asm_operand_t bytes[SCREEN_ROWS];
        for (uint32_t y = plan->top; y < draft->fire->area.height; y++)
            bytes[y] = (asm_operand_t){kernel_row(draft, y), moves->offsets[y][columns[y]], part, false};
        codegen_table(draft, &draft->tables,
                      arena_printf(draft->arena, "%s_%s", name, part == PART_LOW ? "lows" : "highs"),
                      part == PART_LOW ? comment : NULL);
        asm_values(&draft->tables, bytes + plan->top, row_count(plan));
    }
}

static void emit_call_places(codegen_t *draft) {
    uint8_t calls[SCREEN_ROWS + 1] = {0};
    for (uint32_t row = 0; row < row_count(draft->plan); row++)
        calls[row] = (uint8_t)kernel_call_at(draft, draft->plan->top + row);
    codegen_table(draft, &draft->tables, "calls", "The place of each row's call, and 0 for a pause");
    asm_bytes(&draft->tables, calls, row_count(draft->plan) + 1, 16);
}

// Goes through the rows in Y, and points each one's call at its address in NAME_lows and NAME_highs.
static mark_t begin_rows(codegen_t *draft, routine_t *routine, const char *name) {
    CODE(routine, "ldy #%u", row_count(draft->plan) - 1);
    const mark_t loop = routine_loop(routine, arena_printf(draft->arena, "%s_loop", routine->name));
    CODE(routine, "ldx calls,y : lda %s_lows,y : sta kernel,x : lda %s_highs,y : sta kernel+1,x", name, name);
    return loop;
}

static void end_rows(routine_t *routine, mark_t loop) {
    CODE(routine, "dey");
    routine_again(routine, loop, BPL, 1);
}

// The unroller leaves the rows open, and the work area keeps their exits. Rows that are loaded have theirs
// at their ends.
static void emit_opener(codegen_t *draft, const moves_t *moves) {
    const plan_t *plan = draft->plan;
    if (codegen_unrolls(draft)) {
        codegen_variable(draft, "exit_lows", row_count(plan));
        codegen_variable(draft, "exit_highs", row_count(plan));
        codegen_variable(draft, "exit_bytes", row_count(plan));
        return;
    }
    uint8_t firsts[SCREEN_ROWS], ends[SCREEN_ROWS], covered[SCREEN_ROWS];
    for (uint32_t y = 0; y < SCREEN_ROWS; y++) {
        firsts[y] = plan->rows[y].span.first;
        ends[y] = plan->rows[y].span.end;
        covered[y] = asm_opcode(RTS, MODE_IMPLIED);
    }
    emit_addresses(draft, moves, "start", firsts, "The start of each row");
    emit_addresses(draft, moves, "exit", ends, "Its right edge, and the byte under the rts there");
    codegen_table(draft, &draft->tables, "exit_bytes", NULL);
    asm_bytes(&draft->tables, covered, row_count(plan), 16);

    routine_t open = codegen_routine(draft, "open_rows", "Lets every cell run.");
    const mark_t loop = begin_rows(draft, &open, "start");
    CODE(&open, "lda exit_highs,y : sta opened+1 : ldx exit_lows,y : lda exit_bytes,y : opened= sta $FF00,x");
    end_rows(&open, loop);
    codegen_keep(draft, &open);
}

// To the move before `move`, as the list is advanced before it is read.
static void emit_seek(routine_t *routine, size_t move) {
    const int32_t place = (uint8_t)(move - 1), page = (int32_t)move - 1 - place;
    CODE(routine,
         "lda #>move_codes%+d : sta code_at+1 : lda #>move_sizes%+d : sta size_at+1 : lda #%d : sta move_at\n"
         "jmp next_move",
         page, page, place);
}

static void emit_starter(codegen_t *draft, const moves_t *moves) {
    emit_addresses(draft, moves, "middle", draft->plan->desc.schedule->middle, "Where each row's edges meet");
    routine_t start = codegen_routine(draft, "start_edges", "Closes every row, and makes the first moves.");
    CODE(&start, "lda #$%02X : sta move_code", MOVE_LAST);
    const mark_t loop = begin_rows(draft, &start, "middle");
    CODE(&start, "sta exit_highs,y : lda middle_lows,y : sta exit_lows,y : jsr put_exit");
    end_rows(&start, loop);
    emit_seek(&start, 0);
    ARRAY_PUSH(draft->arena, &draft->routines, start);
}

static void emit_mover(codegen_t *draft, size_t again) {
    codegen_variable(draft, "move_wait", 1);
    routine_t routine =
        codegen_routine(draft, "move_edges", "Moves the edges of the rows for the next step.");
    CODE(&routine,
         "dec move_wait : beq next_move : rts\n"
         "move_right: ldx exit_highs,y : stx lifted+1 : ldx exit_lows,y : bvs right_forward\n"
         "adc exit_lows,y : sta exit_lows,y : lda #$FF : bne right_high\n"
         "right_forward: adc exit_lows,y : sta exit_lows,y : lda #0\n"
         "right_high: adc exit_highs,y : sta exit_highs,y : lda exit_bytes,y : lifted= sta $FF00,x\n"
         "put_exit: lda exit_highs,y : sta covered+1 : sta exit+1 : ldx exit_lows,y\n"
         "covered= lda $FF00,x : sta exit_bytes,y : lda #$%02X ; rts\n exit= sta $FF00,x",
         asm_opcode(RTS, MODE_IMPLIED));
    CODE(&routine,
         "moved: move_code= lda #0 : and #$%02X : bne last_moved\n"
         "next_move: inc move_at : bne *+8 : inc size_at+1 : inc code_at+1 : move_at= ldx #0\n"
         "code_at= lda move_codes,x : sta move_code : and #$%02X : tay\n"
         "size_at= lda move_sizes,x : clc : bit move_code : bmi move_right\n"
         "ldx calls,y : beq move_pause : bvs left_forward\n"
         "adc kernel,x : sta kernel,x : bcs moved : dec kernel+1,x : bcc moved\n"
         "left_forward: adc kernel,x : sta kernel,x : bcc moved : inc kernel+1,x : bcs moved\n"
         "last_moved: lda #1\n"
         "move_pause: sta move_wait : tax : beq *+3 ; a size of 0 ends the list\n rts",
         MOVE_LAST, MOVE_LAST - 1);
    emit_seek(&routine, again);
    ARRAY_PUSH(draft->arena, &draft->routines, routine);
}

void emit_edges(codegen_t *draft) {
    const plan_t *plan = draft->plan;
    moves_t moves = {.plan = plan, .codes.arena = draft->arena, .sizes.arena = draft->arena};
    for (uint32_t y = plan->top; y < draft->fire->area.height; y++)
        for (uint32_t x = plan->rows[y].span.first; x <= plan->rows[y].span.end; x++)
            moves.offsets[y][x] = (uint16_t)plan_offset(plan, x, y);
    emit_mover(draft, list_moves(&moves));
    emit_opener(draft, &moves);
    emit_starter(draft, &moves);
    emit_call_places(draft);
    codegen_table(
        draft, &draft->tables, "move_codes",
        arena_printf(draft->arena,
                     "Moves of the edges: the row, plus $%02X for the right edge, $%02X forwards and "
                     "$%02X for the last\n"
                     "of a step. $%02X is a pause.",
                     MOVE_RIGHT_EDGE, MOVE_FORWARD, MOVE_LAST, row_count(plan)));
    asm_bytes(&draft->tables, moves.codes.data, moves.codes.size, 16);
    codegen_table(draft, &draft->tables, "move_sizes",
                  "Their distances in bytes, and the steps of each pause");
    asm_bytes(&draft->tables, moves.sizes.data, moves.sizes.size, 16);
}
