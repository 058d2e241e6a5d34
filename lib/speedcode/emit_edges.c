// A row is entered at its left edge, by the operand of its `jsr`, and left at its right edge, by an `rts`
// that is put over the code there. A list of moves shifts both from step to step.
#include "base/buffer.h"
#include "speedcode/emit_kernel.h"
#include "speedcode/emit_parts.h"

#include <string.h>

// A row's record in the table `edges`.
enum { EDGE_EXIT = 0, EDGE_COVERED = 2, EDGE_CALL = 3, EDGE_MIDDLE = 4, EDGE_START = 6, EDGE_BYTES = 8 };

// A move's code is the offset of a record plus these. Its size is the low byte of the distance.
enum {
    MOVE_FORWARD = 1,
    MOVE_RIGHT_EDGE = 2,
    MOVE_LAST = 4,                         // of this step
    MOVE_PAUSE = SCREEN_ROWS * EDGE_BYTES, // for as many steps as its size
};

typedef struct {
    const plan_t *plan;
    uint16_t offsets[SCREEN_ROWS][SCREEN_COLUMNS + 1];
    buffer_t codes, sizes;
} moves_t;

static void add_move(moves_t *moves, uint32_t code, uint32_t size) {
    buffer_byte(&moves->codes, (uint8_t)code);
    buffer_byte(&moves->sizes, (uint8_t)size);
}

static void move_edge(moves_t *moves, uint32_t y, uint32_t side, uint32_t from, uint32_t to) {
    for (int32_t left = moves->offsets[y][to] - moves->offsets[y][from]; left != 0;) {
        const int32_t distance = CLAMP(left, -ASM_PAGE, ASM_PAGE - 1);
        add_move(moves, (y - moves->plan->top) * EDGE_BYTES + side + (distance > 0 ? MOVE_FORWARD : 0),
                 (uint32_t)distance);
        left -= distance;
    }
}

static void add_moves(moves_t *moves, const span_t *from, const span_t *to) {
    for (uint32_t y = moves->plan->top; y < moves->plan->desc.fire->area.height; y++) {
        move_edge(moves, y, 0, from[y].first, to[y].first);
        move_edge(moves, y, MOVE_RIGHT_EDGE, from[y].end, to[y].end);
    }
}

static void add_pause(moves_t *moves, uint32_t steps) {
    for (; steps > 0; steps -= MIN(steps, UINT8_MAX))
        add_move(moves, MOVE_PAUSE, MIN(steps, UINT8_MAX));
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
    span_t closed[SCREEN_ROWS];
    for (uint32_t y = 0; y < SCREEN_ROWS; y++)
        closed[y] = (span_t){schedule->middle[y], schedule->middle[y]};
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
    add_move(moves, MOVE_PAUSE, 0);
    return again;
}

static void emit_records(draft_t *draft, const moves_t *moves) {
    const plan_t *plan = draft->plan;
    draft_table(draft, &draft->tables, "edges",
                "For each row: its right edge, the byte under the rts there, the place of its call,\n"
                "where its edges meet, and its start");
    for (uint32_t y = plan->top; y < draft->fire->area.height; y++) {
        const asm_symbol_t *row = kernel_row(draft, y);
        const int32_t end = moves->offsets[y][plan->rows[y].span.end];
        const int32_t middle = moves->offsets[y][plan->desc.schedule->middle[y]];
        const asm_operand_t record[EDGE_BYTES] = {
            [EDGE_EXIT] = {row, end, PART_LOW, false},
            {row, end, PART_HIGH, false},
            [EDGE_COVERED] = {.offset = asm_opcode(RTS, MODE_IMPLIED)},
            [EDGE_CALL] = {.offset = (int32_t)kernel_call_at(draft, y)},
            [EDGE_MIDDLE] = {row, middle, PART_LOW, false},
            {row, middle, PART_HIGH, false},
            [EDGE_START] = {row, 0, PART_LOW, false},
            {row, 0, PART_HIGH, false},
        };
        asm_values(&draft->tables, record, EDGE_BYTES);
    }
}

static void emit_exits(draft_t *draft) {
    routine_t lift = draft_routine(draft, "lift_exit", "Takes the rts off the right edge of row X / 8.");
    CODE(&lift,
         "lda edges,x : sta lifted : lda edges+1,x : sta lifted+1\n"
         "lda edges+%d,x : lifted= sta $FFFF",
         EDGE_COVERED);
    draft_keep(draft, &lift);
    routine_t put = draft_routine(draft, "put_exit", "Puts it on. A is the high byte of the edge.");
    CODE(&put,
         "sta edges+1,x : sta covered+1 : sta exit+1 : lda edges,x : sta covered : sta exit\n"
         "covered= lda $FFFF : sta edges+%d,x : lda #$%02X : exit= sta $FFFF",
         EDGE_COVERED, asm_opcode(RTS, MODE_IMPLIED));
    draft_keep(draft, &put);
}

// Goes through the rows, and points each one's call at the address at `field` of its record.
static mark_t begin_rows(draft_t *draft, routine_t *routine, uint32_t field) {
    CODE(routine, "ldx #%u", (draft->fire->area.height - draft->plan->top) * EDGE_BYTES);
    const mark_t loop = routine_loop(routine, arena_printf(draft->arena, "%s_loop", routine->name));
    CODE(routine,
         "txa : sec : sbc #%d : tax : ldy edges+%d,x\n"
         "lda edges+%u,x : sta kernel,y : lda edges+%u,x : sta kernel+1,y",
         EDGE_BYTES, EDGE_CALL, field, field + 1);
    return loop;
}

static void end_rows(routine_t *routine, mark_t loop) {
    CODE(routine, "txa");
    routine_again(routine, loop, BNE, 1);
}

static void emit_seek(routine_t *routine, size_t move) {
    const size_t page = move - move % ASM_PAGE;
    CODE(routine, "lda #>move_codes+%zu : sta code_at+1 : lda #>move_sizes+%zu : sta size_at+1 : ldy #%zu",
         page, page, move % ASM_PAGE);
}

static void emit_resets(draft_t *draft) {
    if (!draft_unrolls(draft)) {
        routine_t open = draft_routine(draft, "open_rows", "Lets every cell run.");
        const mark_t loop = begin_rows(draft, &open, EDGE_START);
        CODE(&open, "jsr lift_exit");
        end_rows(&open, loop);
        draft_keep(draft, &open);
    }
    routine_t start = draft_routine(draft, "start_edges", "Closes every row, and makes the first moves.");
    const mark_t loop = begin_rows(draft, &start, EDGE_MIDDLE);
    CODE(&start, "lda edges+%d,x : sta edges,x : lda edges+%d,x : jsr put_exit", EDGE_MIDDLE,
         EDGE_MIDDLE + 1);
    end_rows(&start, loop);
    emit_seek(&start, 0);
    CODE(&start, "jsr move_now");
    draft_keep(draft, &start);
}

static void emit_mover(draft_t *draft, size_t again) {
    draft_variable(draft, "move_at", 1);
    draft_variable(draft, "move_wait", 1);
    draft_variable(draft, "move_size", 2);
    draft_variable(draft, "move_flags", 1);
    routine_t routine = draft_routine(draft, "move_edges", "Moves the edges of the rows for the next step.");
    CODE(&routine,
         "dec move_wait : bne moves_made : ldy move_at\n"
         "move_now: size_at= lda move_sizes,y : sta move_size : code_at= lda move_codes,y\n"
         "iny : bne *+8 : inc size_at+1 : inc code_at+1\n"
         "cmp #%d : bcs move_pause\n"
         "tax : lsr : sta move_flags : lda #0 : sbc #0 : sta move_size+1\n"
         "txa : and #$F8 : tax : lsr move_flags : bcs move_right\n"
         "lda edges+%d,x : tax\n"
         "lda kernel,x : adc move_size : sta kernel,x : lda kernel+1,x : adc move_size+1 : sta kernel+1,x\n"
         "moved: lsr move_flags : bcc move_now : lda #1\n"
         "move_later: sta move_wait : sty move_at\n"
         "moves_made: rts\n"
         "move_right: jsr lift_exit\n"
         "clc : lda edges,x : adc move_size : sta edges,x : lda edges+1,x : adc move_size+1\n"
         "jsr put_exit : jmp moved\n"
         "move_pause: lda move_size : bne move_later ; a size of 0 ends the list",
         MOVE_PAUSE, EDGE_CALL);
    emit_seek(&routine, again);
    CODE(&routine, "jmp move_now");
    ARRAY_PUSH(draft->arena, &draft->routines, routine);
}

void emit_edges(draft_t *draft) {
    const plan_t *plan = draft->plan;
    moves_t moves = {.plan = plan, .codes.arena = draft->arena, .sizes.arena = draft->arena};
    for (uint32_t y = plan->top; y < draft->fire->area.height; y++)
        for (uint32_t x = plan->rows[y].span.first; x <= plan->rows[y].span.end; x++)
            moves.offsets[y][x] = (uint16_t)plan_offset(plan, x, y);
    emit_mover(draft, list_moves(&moves));
    emit_exits(draft);
    emit_resets(draft);

    emit_records(draft, &moves);
    draft_table(
        draft, &draft->tables, "move_codes",
        arena_printf(
            draft->arena,
            "Moves of the edges: 8 times the row, plus %d forwards, %d for the right edge and %d for the\n"
            "last of a step. $%02X is a pause.",
            MOVE_FORWARD, MOVE_RIGHT_EDGE, MOVE_LAST, MOVE_PAUSE));
    asm_bytes(&draft->tables, moves.codes.data, moves.codes.size, 16);
    draft_table(draft, &draft->tables, "move_sizes", "Their distances in bytes, and the steps of each pause");
    asm_bytes(&draft->tables, moves.sizes.data, moves.sizes.size, 16);
}
