#include "c64/codegen/moves.h"

#include <string.h>

typedef struct {
    const columns_t *spans, *holes; // by row
} kernel_state_t;

typedef struct {
    codegen_t *gen;
    const schedule_t *schedule;
    move_list_t *list;
    columns_t closed[SCREEN_ROWS];
    uint32_t cycles; // of the moves since this was last cleared
} move_writer_t;

static void add_move(move_writer_t *writer, uint32_t code, uint32_t size, uint32_t cycles) {
    writer->cycles += cycles + (writer->list->codes.size % ASM_PAGE ? 0 : NEXT_PAGE_CYCLES);
    buffer_byte(&writer->list->codes, (uint8_t)code);
    buffer_byte(&writer->list->sizes, (uint8_t)size);
}

static void move_edge(move_writer_t *writer, uint32_t y, uint32_t side, uint32_t from, uint32_t to) {
    for (int32_t left = writer->list->offsets[y][to] - writer->list->offsets[y][from]; left != 0;) {
        const int32_t distance = CLAMP(left, -ASM_PAGE, ASM_PAGE - 1);
        add_move(writer, y - writer->gen->plan->top + side + (distance > 0 ? MOVE_FORWARD : 0),
                 (uint32_t)distance, side ? RIGHT_MOVE_CYCLES : LEFT_MOVE_CYCLES);
        left -= distance;
    }
}

static void move_hole(move_writer_t *writer, uint32_t y, columns_t columns) {
    const plan_t *plan = writer->gen->plan;
    move_list_t *list = writer->list;
    if (!columns.end) {
        add_move(writer, moves_code(plan, MOVE_NO_HOLE), y - plan->top, NO_HOLE_MOVE_CYCLES);
        return;
    }
    size_t i = 0;
    while (i < list->holes.count &&
           (list->holes.items[i].y != y || !columns_equal(list->holes.items[i].columns, columns)))
        i++;
    if (i == list->holes.count)
        ARRAY_PUSH(writer->gen->arena, &list->holes, (row_hole_t){y, columns});
    add_move(writer, moves_code(plan, MOVE_HOLE), (uint32_t)i + 1, HOLE_MOVE_CYCLES);
}

// A hole's `jmp` and the `rts` of the right edge each keep the bytes that they cover, so neither may be put
// over the other. A new hole that reaches past the old edge waits until that has moved.
static void add_moves(move_writer_t *writer, kernel_state_t from, kernel_state_t to) {
    for (uint32_t y = writer->gen->plan->top; y < writer->gen->fire->area.height; y++) {
        const uint16_t *offsets = writer->list->offsets[y];
        const bool changes = !columns_equal(from.holes[y], to.holes[y]);
        const bool waits = to.holes[y].end && offsets[to.holes[y].first] == offsets[from.spans[y].end];
        const columns_t no_hole = {0};
        if (changes && (!waits || from.holes[y].end))
            move_hole(writer, y, waits ? no_hole : to.holes[y]);
        move_edge(writer, y, 0, from.spans[y].first, to.spans[y].first);
        move_edge(writer, y, MOVE_RIGHT_EDGE, from.spans[y].end, to.spans[y].end);
        if (waits)
            move_hole(writer, y, to.holes[y]);
    }
}

static kernel_state_t state_at(const schedule_t *schedule, uint32_t t) {
    return (kernel_state_t){schedule->steps[t], schedule->holes[t]};
}

static kernel_state_t closed_state(const move_writer_t *writer) {
    static const columns_t no_holes[SCREEN_ROWS];
    return (kernel_state_t){writer->closed, no_holes};
}

// How many steps in a row, from t on, need no move. The start of the loop is never among the later ones.
static uint32_t steps_alike(const schedule_t *schedule, const leg_t *leg, uint32_t t) {
    uint32_t end = t + 1;
    while (end < leg->end && end != leg->loop &&
           memcmp(schedule->steps[end], schedule->steps[t], sizeof *schedule->steps) == 0 &&
           memcmp(schedule->holes[end], schedule->holes[t], sizeof *schedule->holes) == 0)
        end++;
    return end - t;
}

// Ends the moves for a step, and waits for that many. `start` is the first of those moves, if they may be
// marked as ending.
static void add_pause(move_writer_t *writer, size_t start, uint32_t steps) {
    writer->cycles += PAUSE_CYCLES;
    if (steps == 1 && writer->list->codes.size > start) {
        writer->list->codes.data[writer->list->codes.size - 1] |= MOVE_LAST;
        return;
    }
    for (; steps > 0; steps -= MIN(steps, UINT8_MAX))
        add_move(writer, moves_code(writer->gen->plan, MOVE_PAUSE), MIN(steps, UINT8_MAX), 0);
}

// Lists the moves from `from` into a leg, through it, and back to the start of its loop.
static void add_leg(move_writer_t *writer, size_t index, kernel_state_t from) {
    const schedule_t *schedule = writer->schedule;
    const leg_t *leg = &schedule->envelope->legs.items[index];
    move_list_t *list = writer->list;
    list->entries[index] = (uint32_t)list->codes.size;
    for (uint32_t t = leg->first, steps; t < leg->end; t += steps) {
        size_t start = list->codes.size;
        writer->cycles = 0;
        add_moves(writer, t > leg->first ? state_at(schedule, t - 1) : from, state_at(schedule, t));
        if (t == leg->loop)
            start = list->loops[index] = (uint32_t)list->codes.size;
        steps = steps_alike(schedule, leg, t);
        add_pause(writer, start, leg->loop + 1 == leg->end && t == leg->loop ? UINT8_MAX : steps);
        if (t > leg->first)
            list->cycles[t - 1] = writer->cycles;
        else
            list->entry_cycles = MAX(list->entry_cycles, writer->cycles);
        for (uint32_t paused = t; paused + 1 < t + steps; paused++)
            list->cycles[paused] = PAUSE_CYCLES + NEXT_PAGE_CYCLES;
    }
    writer->cycles = 0;
    add_moves(writer, state_at(schedule, leg->end - 1), state_at(schedule, leg->loop));
    add_move(writer, moves_code(writer->gen->plan, MOVE_PAUSE), 0,
             2 * PAUSE_CYCLES + SEEK_CYCLES + NEXT_PAGE_CYCLES);
    list->cycles[leg->end - 1] = writer->cycles;
}

// A leg that fades leaves every row closed, and any other leaves them as on its last step.
static kernel_state_t state_after(const move_writer_t *writer, const leg_t *leg) {
    return leg->fades ? closed_state(writer) : state_at(writer->schedule, leg->end - 1);
}

const move_list_t *moves_list(codegen_t *gen) {
    const plan_t *plan = gen->plan;
    const schedule_t *schedule = plan->desc.schedule;
    const envelope_t *envelope = schedule->envelope;
    move_list_t *list = ARENA_NEW(gen->arena, move_list_t, 1);
    list->cycles = ARENA_NEW(gen->arena, uint32_t, schedule->count);
    list->codes.arena = list->sizes.arena = gen->arena;
    list->entered = !plan->desc.trace->period;
    move_writer_t writer = {.gen = gen, .schedule = schedule, .list = list};
    for (uint32_t y = plan->top; y < gen->fire->area.height; y++) {
        writer.closed[y] = (columns_t){schedule->middle[y], schedule->middle[y]};
        for (uint32_t x = plan->rows[y].span.first; x <= plan->rows[y].span.end; x++)
            list->offsets[y][x] = (uint16_t)plan_offset(plan, x, y);
    }

    kernel_state_t state = closed_state(&writer);
    if (list->entered) {
        // fire_init leaves the rows as the end of a pass does, so the first leg is always entered alike.
        if (gen->fire->settings->repeat)
            state = state_after(&writer, &envelope->legs.items[envelope->legs.count - 1]);
        add_moves(&writer, closed_state(&writer), state);
        add_pause(&writer, 0, 1);
    }
    for (size_t i = 0; i < envelope->legs.count; i++) {
        add_leg(&writer, i, state);
        state = state_after(&writer, &envelope->legs.items[i]);
        list->fades |= envelope->legs.items[i].fades;
    }
    return list;
}
