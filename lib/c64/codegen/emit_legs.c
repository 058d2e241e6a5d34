// Takes the edges through a show whose scenes may end at any time: into each leg's part of the list of moves,
// and out of it in a burn-out, which drops the rows as they turn cold.
#include "c64/codegen/emit_heats.h"
#include "c64/codegen/emit_parts.h"
#include "c64/codegen/moves.h"

// At most, crossed pages included.
enum {
    CALL_CYCLES = 24,  // to call `move_edges` and count down its pause
    FADING_CYCLES = 8, // to see that no leg fades
    FADE_CYCLES = 66,  // more than that, when one does
    CLEAR_CYCLES = 58, // to clear a row, and more for each of its cells
    CLEAR_CELL_CYCLES = 23,
    CLOSE_ROW_CYCLES = 180,
    CLOSE_HOLE_CYCLES = 88,
    ENTER_CYCLES = 50,
};

enum { STAGE_FADES = 0x80 };

// The bottom row needs no clearing, and is given a count of 0.
static void emit_clear_row(codegen_t *gen) {
    const plan_t *plan = gen->plan;
    const uint32_t rows = moves_row_count(plan);
    uint8_t counts[SCREEN_ROWS] = {0}, strides[SCREEN_ROWS];
    asm_operand_t heats[SCREEN_ROWS];
    for (uint32_t row = 0; row < rows; row++) {
        const plan_row_t *cells = &plan->rows[plan->top + row];
        counts[row] = (uint8_t)(row + 1 < rows ? cells->span.end - cells->span.first : 0);
        strides[row] = (uint8_t)cells->stride;
        heats[row] = kernel_heat(gen, cells->span.first, plan->top + row);
    }
    codegen_address_tables(gen, "heat", heats, rows,
                           "The first heat of each row, their spacing, and their number");
    codegen_table(gen, &gen->tables, "heat_strides", NULL);
    asm_bytes(&gen->tables, strides, rows, 16);
    codegen_table(gen, &gen->tables, "heat_counts", NULL);
    asm_bytes(&gen->tables, counts, rows, 16);

    routine_t clear =
        codegen_routine(gen, "clear_row", "Clears the heat that the skipped cells of row Y hold.");
    CODE(&clear, "              lda heat_highs,y\n"
                 "              sta clear_at+1\n"
                 "              lda heat_strides,y\n"
                 "              sta clear_stride\n"
                 "              ldx heat_lows,y\n"
                 "              lda heat_counts,y\n"
                 "              beq @done\n"
                 "              tay\n"
                 "@next_page:   clc\n"
                 "@next:        lda #0\n"
                 "clear_at=     sta $FF00,x\n"
                 "              dey\n"
                 "              beq @done\n"
                 "              txa\n"
                 "clear_stride= adc #0\n"
                 "              tax\n"
                 "              bcc @next\n"
                 "              inc clear_at+1\n"
                 "              bcs @next_page\n"
                 "@done:");
    codegen_add_routine(gen, &clear);
}

// While a leg fades, its moves go on as if it burned, and each row's `jsr` becomes a `bit` once it is cold.
static void emit_fade(codegen_t *gen) {
    const uint32_t *cold_after = gen->plan->desc.schedule->envelope->cold_after + gen->plan->top;
    uint8_t waits[SCREEN_ROWS] = {0};
    for (uint32_t row = 1; row < moves_row_count(gen->plan); row++)
        waits[row] = (uint8_t)(cold_after[row - 1] - cold_after[row]);
    codegen_table(gen, &gen->tables, "fade_waits",
                  "The steps from when each row is cold until the one above is");
    asm_bytes(&gen->tables, waits, moves_row_count(gen->plan), 16);
    codegen_variable(gen, "fading", 1);
    codegen_variable(gen, "fade_row", 1);
    codegen_variable(gen, "fade_wait", 1);

    const bool clears = envelope_clears_rows(gen->plan->desc.schedule->envelope);
    if (clears)
        emit_clear_row(gen);

    routine_t fade =
        codegen_routine(gen, "fade_edges", "The same, and in a burn-out drops the rows that are cold.");
    // Early rows run to the end, since dropping them would have them shown ahead of the beam.
    const uint32_t early = MAX(gen->plan->desc.early_rows, gen->plan->top) - gen->plan->top;
    CODE(&fade,
         "        bit fading\n"
         "        bpl @move\n"
         "        ldy fade_row\n"
         "        bmi @done\n"
         "        dec fade_wait\n"
         "        bne @move\n"
         "%s"
         "        ldx calls,y\n"
         "        lda #$%02X ; bit\n"
         "        sta kernel-1,x\n"
         "@kept:  lda fade_waits,y\n"
         "        sta fade_wait\n"
         "%s"
         "        dec fade_row\n"
         "        bmi @close\n"
         "@move:  jmp move_edges\n"
         "@close: jsr open_rows\n"
         "        jsr close_rows\n"
         "@done:",
         early > 0 ? arena_printf(gen->arena, "cpy #%u\nbcc @kept\n", early) : "", asm_opcode(BIT, MODE_ABS),
         clears ? "jsr clear_row\n" : "");
    codegen_add_routine(gen, &fade);
}

static void emit_places(codegen_t *gen, const char *name, const uint32_t *moves, const char *comment) {
    const size_t count = gen->plan->desc.schedule->envelope->legs.count;
    uint8_t pages[SHOW_MAX_SCENES], indices[SHOW_MAX_SCENES];
    for (size_t i = 0; i < count; i++) {
        pages[i] = moves_page_before(moves[i]);
        indices[i] = moves_index_before(moves[i]);
    }
    codegen_table(gen, &gen->tables, arena_printf(gen->arena, "%s_pages", name), comment);
    asm_bytes(&gen->tables, pages, count, 16);
    codegen_table(gen, &gen->tables, arena_printf(gen->arena, "%s_indices", name), NULL);
    asm_bytes(&gen->tables, indices, count, 16);
}

static void emit_enter_leg(codegen_t *gen) {
    const envelope_t *envelope = gen->plan->desc.schedule->envelope;
    emit_places(gen, "entry", gen->moves->entries, "The move before the first of each leg of the show");
    emit_places(gen, "loop", gen->moves->loops, "And that before its loop");
    routine_t enter =
        codegen_routine(gen, "enter_leg", "Makes the first moves of the leg in A, counted from 1.");
    CODE(&enter, "tay");
    if (gen->moves->fades)
        CODE(&enter,
             "lda #%u\n"
             "sta fade_row\n"
             "lda #%u\n"
             "sta fade_wait",
             moves_row_count(gen->plan) - 1, envelope->cold_after[gen->fire->area.height - 1]);
    CODE(&enter, "dey\n"
                 "lda loop_pages,y\n"
                 "sta loop_page\n"
                 "lda loop_indices,y\n"
                 "sta loop_index\n"
                 "ldx entry_pages,y\n"
                 "lda entry_indices,y\n"
                 "jmp seek_move");
    ARRAY_PUSH(gen->arena, &gen->routines, enter);
}

void emit_legs(codegen_t *gen) {
    if (gen->moves->fades)
        emit_fade(gen);
    if (gen->moves->entered)
        emit_enter_leg(gen);
}

static bool starts_leg(const codegen_t *gen, const stage_t *stage) {
    const envelope_t *envelope = gen->plan->desc.schedule->envelope;
    return stage == gen->fire->timeline.items ||
           envelope_leg(envelope, gen->fire, stage) != envelope_leg(envelope, gen->fire, stage - 1);
}

uint32_t edges_entry_cycles(const codegen_t *gen, const stage_t *stage) {
    return gen->moves && gen->moves->entered && starts_leg(gen, stage)
               ? ENTER_CYCLES + SEEK_CYCLES + gen->moves->entry_cycles
               : 0;
}

void emit_stage_edges(codegen_t *gen, routine_t *next_stage) {
    if (!gen->moves || !gen->moves->entered)
        return;
    const envelope_t *envelope = gen->plan->desc.schedule->envelope;
    const timeline_t timeline = gen->fire->timeline;
    uint8_t legs[TIMELINE_MAX_STAGES] = {0};
    for (size_t i = 0; i < timeline.count; i++) {
        const playhead_t playhead = {.stage = &timeline.items[i]};
        const leg_t *leg = envelope_leg(envelope, gen->fire, playhead.stage);
        if (starts_leg(gen, playhead.stage))
            legs[i] = (uint8_t)(leg - envelope->legs.items + 1);
        if (envelope_faded(envelope, gen->fire, &playhead) >= 0)
            legs[i] |= STAGE_FADES;
    }
    codegen_table(gen, &gen->tables, "stage_leg", NULL);
    asm_bytes(&gen->tables, legs, timeline.count, 16);
    CODE(next_stage, "lda stage_leg,x");
    if (gen->moves->fades)
        CODE(next_stage,
             "sta fading\n"
             "and #$%02X",
             STAGE_FADES - 1);
    const routine_mark_t entered = routine_unless(next_stage, BEQ, "same_leg");
    routine_call(next_stage, "enter_leg", edges_entry_cycles(gen, timeline.items));
    routine_end(next_stage, entered);
}

// Any step after the one that drops the bottom row may clear another.
static uint32_t most_clearing(const codegen_t *gen, int32_t faded) {
    const envelope_t *envelope = gen->plan->desc.schedule->envelope;
    const area_t area = gen->fire->area;
    if (faded < 0 || !envelope_clears_rows(envelope))
        return 0;
    return CLEAR_CYCLES +
           (faded >= (int32_t)envelope->cold_after[area.height - 1]) * area.width * CLEAR_CELL_CYCLES;
}

uint32_t edges_most_cycles(const codegen_t *gen, const playhead_t *playhead) {
    const move_list_t *moves = gen->moves;
    if (!moves)
        return 0;
    const envelope_t *envelope = gen->plan->desc.schedule->envelope;
    const int32_t faded = envelope_faded(envelope, gen->fire, playhead);
    const uint32_t call =
        CALL_CYCLES + moves->fades * FADING_CYCLES + (faded >= 0) * FADE_CYCLES + most_clearing(gen, faded);
    const int32_t closing = (int32_t)envelope->cold_after[gen->plan->top] - 1;
    if (faded == closing)
        return call + (moves_row_count(gen->plan) + 1) *
                          (CLOSE_ROW_CYCLES + (moves->holes.count > 0) * CLOSE_HOLE_CYCLES);
    return call + (faded > closing ? 0 : moves->cycles[envelope_step(envelope, gen->fire, playhead)]);
}
