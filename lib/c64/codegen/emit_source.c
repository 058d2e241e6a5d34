#include "c64/codegen/emit_parts.h"

#include <string.h>

// The PRG has no host to write an external source, so it generates the stand-in.
static source_kind_t kind_of(const codegen_t *draft, const fire_source_t *source) {
    return source->kind == SOURCE_EXTERNAL && draft->standalone ? SOURCE_GENERATED : source->kind;
}

static bool has_kind(const codegen_t *draft, source_kind_t kind) {
    for (size_t i = 0; i < draft->fire->scenes.count; i++)
        if (kind_of(draft, draft->fire->scenes.items[i].source) == kind)
            return true;
    return false;
}

// Written-out rows are quickest to copy when stored by column, but X reaches only 256 of them.
static bool stores_columns(const codegen_t *draft) {
    for (size_t i = 0; i < draft->fire->scenes.count; i++)
        if (draft->fire->scenes.items[i].source->row_count > ASM_PAGE)
            return false;
    return true;
}

// The first scene that has the source, which its symbols are numbered by.
static uint32_t number_of(const fire_t *fire, const fire_source_t *source) {
    uint32_t number = 0;
    while (fire->scenes.items[number].source != source)
        number++;
    return number;
}

static uint32_t is_igniting(const stage_t *stage) {
    return stage->phase == PHASE_IGNITE;
}

static uint32_t is_rewritten(const stage_t *stage) {
    return is_igniting(stage) ||
           (stage->phase == PHASE_BURN && stage->scene->source->kind == SOURCE_EXTERNAL);
}

static uint32_t fuse_of(const stage_t *stage) {
    return stage->scene->ignite * stage->scene->ignite_rate;
}

static uint32_t fuse_rate_of(const stage_t *stage) {
    return stage->scene->ignite_rate;
}

static uint32_t hold_of(const stage_t *stage) {
    return stage->scene->source->hold;
}

static uint32_t random_of(const stage_t *stage) {
    return stage->scene->first_random;
}

static uint32_t row_count_of(const stage_t *stage) {
    return stage->scene->source->row_count;
}

static uint32_t always_0(const stage_t *stage) {
    (void)stage;
    return 0;
}

static void emit_generated(codegen_t *draft, routine_t *routine, const fire_source_t *source,
                           uint32_t number) {
    if (!asm_find(&draft->tables, "noise")) {
        codegen_table(draft, &draft->tables, "noise", "A generated row reads a random window of this");
        asm_bytes(&draft->tables, source->noise, ASM_PAGE + source->width - 1, 16);
    }
    const char *levels = arena_printf(draft->arena, "levels%u", number);
    codegen_table(draft, &draft->tables, levels, "Heat by noise, a line for each kind of column");
    uint32_t lines[SCREEN_COLUMNS], line_count = 0;
    CODE(routine, "ldx random");
    for (uint32_t x = 0; x < source->width; x++) {
        uint32_t same = 0;
        while (memcmp(source->levels[same], source->levels[x], SOURCE_LEVELS) != 0)
            same++;
        lines[x] = same < x ? lines[same] : line_count++;
        if (same == x)
            asm_bytes(&draft->tables, source->levels[x], SOURCE_LEVELS, SOURCE_LEVELS);
        const bool new_grain = x == 0 || source->grain_of[x] != source->grain_of[x - 1];
        if (new_grain)
            CODE(routine, "ldy noise+%u,x", source->grain_of[x]);
        if (new_grain || lines[x] != lines[x - 1])
            CODE(routine, "lda %s+%u,y", levels, lines[x] * SOURCE_LEVELS);
        CODE(routine, "sta feed+%u", x);
    }
}

static void emit_columns(codegen_t *draft, routine_t *routine, const fire_source_t *source, uint32_t number) {
    const char *name = arena_printf(draft->arena, "columns%u", number);
    codegen_table(draft, &draft->pages, name, "The source's rows, column by column");
    CODE(routine, "ldx row");
    for (uint32_t x = 0; x < source->width; x++) {
        uint8_t column[ASM_PAGE];
        for (uint32_t row = 0; row < source->row_count; row++)
            column[row] = source->rows[row * source->width + x];
        asm_bytes(&draft->pages, column, source->row_count, 16);
        CODE(routine, "lda %s+%u,x : sta feed+%u", name, x * source->row_count, x);
    }
}

static void emit_rows(codegen_t *draft, routine_t *routine, const fire_source_t *source, uint32_t number) {
    codegen_table(draft, &draft->tables, arena_printf(draft->arena, "rows%u", number), "The source's rows");
    asm_bytes(&draft->tables, source->rows, source->row_count * source->width, source->width);
    CODE(routine, "lda row : sta from%u : lda row+1 : sta from%u+1 : ldx #%u", number, number,
         source->width - 1);
    const mark_t loop = routine_loop(routine, "copy_row");
    CODE(routine, "from%u= lda $FFFF,x : sta feed,x : dex", number);
    routine_again(routine, loop, BPL, source->width);
}

static void emit_external(const codegen_t *draft, routine_t *routine) {
    for (uint32_t x = 0; x < draft->fire->area.width; x++)
        CODE(routine, "lda source+%u : sta feed+%u", x, x);
}

// A monitor or a patch can still feed the PRG, whose `init` leaves the first byte of `source` negative.
static void emit_external_if_written(const codegen_t *draft, routine_t *routine) {
    CODE(routine, "lda source");
    const mark_t written = routine_unless(routine, BMI, "stands_in");
    CODE(routine, "ldx #%u", draft->fire->area.width - 1);
    const mark_t loop = routine_loop(routine, "copy_source");
    CODE(routine, "lda source,x : sta feed,x : dex");
    routine_again(routine, loop, BPL, draft->fire->area.width);
    routine_end(routine, written);
}

// `source` is NULL for none.
static routine_t emit_writer(codegen_t *draft, const char *name, const fire_source_t *source) {
    const uint32_t width = draft->fire->area.width;
    routine_t routine =
        codegen_routine(draft, name, source ? "Writes the row below the fire." : "Puts the fire out.");
    if (!source) {
        CODE(&routine, "lda #0");
        routine_fill(
            &routine,
            (byte_run_t[]){{draft->source_row, width / 2},
                           {asm_at(draft->source_row.symbol, (int32_t)width / 2), width - width / 2}},
            2);
    } else if (kind_of(draft, source) == SOURCE_EXTERNAL) {
        emit_external(draft, &routine);
    } else if (kind_of(draft, source) == SOURCE_GENERATED) {
        emit_generated(draft, &routine, source, number_of(draft->fire, source));
        if (source->kind == SOURCE_EXTERNAL)
            emit_external_if_written(draft, &routine);
    } else {
        (stores_columns(draft) ? emit_columns : emit_rows)(draft, &routine, source,
                                                           number_of(draft->fire, source));
    }
    return routine;
}

// Returns the cycles of the slowest.
static uint32_t emit_writers(sequencer_t *script) {
    codegen_t *draft = script->draft;
    routine_t writers[SHOW_MAX_SCENES + 1];
    asm_operand_t addresses[SCRIPT_MAX_STAGES];
    size_t count = 0;
    for (size_t i = 0; i < script->count; i++) {
        const stage_t *stage = &script->stages[i];
        const fire_source_t *source = stage->phase < PHASE_BURNOUT ? stage->scene->source : NULL;
        const char *name =
            source ? arena_printf(draft->arena, "feed%u", number_of(draft->fire, source)) : "starve";
        if (!asm_find(&draft->code, name))
            writers[count++] = emit_writer(draft, name, source);
        addresses[i] = asm_at(asm_find(&draft->code, name), 0);
    }
    sequencer_address(script, "feeder", SET_EACH_STAGE, addresses);
    return codegen_keep_alike(draft, writers, count);
}

// Returns its cycles.
static uint32_t emit_ignition(sequencer_t *script) {
    codegen_t *draft = script->draft;
    sequencer_variable(script, "igniting", 1, SET_EACH_STAGE, is_igniting);
    sequencer_variable(script, "fuse", 3, SET_EACH_SCENE, fuse_of);
    sequencer_variable(script, "fuse_rate", 3, SET_EACH_SCENE, fuse_rate_of);
    uint8_t lacks[HEAT_MAX + 1];
    for (uint32_t i = 0; i <= HEAT_MAX; i++)
        lacks[i] = fire_ignite_lack(i);
    codegen_table(draft, &draft->tables, "lacks",
                  "How much cooler the source is, by what is left of the fuse");
    asm_bytes(&draft->tables, lacks, sizeof lacks, 16);

    routine_t routine =
        codegen_routine(draft, "ignite", "Cools the row below the fire, by less on each step.");
    CODE(&routine, "ldx fuse+2 : lda lacks,x : sta lack : ldx #%u", draft->fire->area.width - 1);
    const mark_t loop = routine_loop(&routine, "cool_column");
    CODE(&routine, "lda feed,x : sec : lack= sbc #0");
    if (routine.even) {
        CODE(&routine, "bcc *+4 ; either way takes 5 cycles");
        routine.cycles--;
    }
    CODE(&routine, "bcs *+4 : lda #0 : sta feed,x : dex");
    routine_again(&routine, loop, BPL, draft->fire->area.width);
    CODE(&routine, "sec");
    for (uint32_t byte = 0; byte < 3; byte++)
        CODE(&routine, "lda fuse+%u : sbc fuse_rate+%u : sta fuse+%u", byte, byte, byte);
    return codegen_keep(draft, &routine);
}

void emit_source_row(sequencer_t *script, routine_t *step) {
    codegen_t *draft = script->draft;
    if (fire_has_external_source(draft->fire)) {
        asm_symbol_t *source = codegen_variable(draft, "source", draft->fire->area.width);
        source->exported = true;
        ARRAY_PUSH(draft->arena, &draft->heats, (byte_run_t){asm_at(source, 0), draft->fire->area.width});
    }
    const uint32_t writing = emit_writers(script);
    mark_t due = {0};
    if (!step->even) {
        codegen_variable(draft, "feed_due", 1);
        CODE(step, "lda feed_due");
        due = routine_unless(step, BEQ, "fed");
        CODE(step, "lda %s : sta feed_due",
             sequencer_operand(script, "rewritten", SET_EACH_STAGE, is_rewritten));
    }
    CODE(step, "feeder=");
    routine_call(step, "$FFFF", writing);
    if (sequencer_any(script, is_igniting)) {
        const uint32_t cycles = emit_ignition(script);
        CODE(step, "lda igniting");
        const mark_t igniting = routine_unless(step, BEQ, "fully_lit");
        routine_call(step, "ignite", cycles);
        routine_end(step, igniting);
    }
    if (!step->even)
        routine_end(step, due);
}

static uint32_t outlasts_period(const stage_t *stage) {
    const fire_scene_t *scene = stage->scene;
    return scene->until_cue || scene->ignite + scene->burn > SOURCE_PERIOD * scene->source->hold;
}

// The generator's own period is longer than the source's, which ends at a state that it has only once.
static uint32_t period_end_of(const stage_t *stage) {
    uint16_t random = stage->scene->first_random;
    for (uint32_t row = 0; row < SOURCE_PERIOD; row++)
        random = source_next_random(random);
    return random;
}

static void advance_random(sequencer_t *script, routine_t *routine) {
    sequencer_variable(script, "random", 2, SET_EACH_SCENE, random_of);
    CODE(routine, "lda random+1 ; a xorshift by 7, 9 and 8\n"
                  "lsr : lda random : ror : eor random+1 : sta random+1\n"
                  "ror : eor random : sta random : eor random+1 : sta random+1");
    if (!sequencer_any(script, outlasts_period))
        return;
    sequencer_variable(script, "first_random", 2, SET_EACH_SCENE, random_of);
    sequencer_variable(script, "last_random", 2, SET_EACH_SCENE, period_end_of);
    CODE(routine, "cmp last_random+1");
    const mark_t high = routine_unless(routine, BNE, "random_runs_on");
    CODE(routine, "lda random : cmp last_random");
    const mark_t low = routine_unless(routine, BNE, "random_not_last");
    CODE(routine, "lda first_random : sta random : lda first_random+1 : sta random+1");
    routine_end(routine, low);
    routine_end(routine, high);
}

static void advance_column_index(sequencer_t *script, routine_t *routine) {
    sequencer_variable(script, "row", 1, SET_EACH_SCENE, always_0);

    CODE(routine, "ldx row : inx : cpx %s",
         sequencer_operand(script, "row_count", SET_EACH_SCENE, row_count_of));
    const mark_t wrapped = routine_unless(routine, BNE, "row_in_range");
    CODE(routine, "ldx #0");
    routine_end(routine, wrapped);
    CODE(routine, "stx row");
}

static void advance_row_address(sequencer_t *script, routine_t *routine) {
    codegen_t *draft = script->draft;
    asm_operand_t firsts[SCRIPT_MAX_STAGES] = {0}, ends[SCRIPT_MAX_STAGES] = {0};
    for (size_t i = 0; i < script->count; i++) {
        const fire_source_t *source = script->stages[i].scene->source;
        const char *name = arena_printf(draft->arena, "rows%u", number_of(draft->fire, source));
        firsts[i].symbol = asm_find(&draft->tables, name);
        ends[i] = asm_at(firsts[i].symbol, (int32_t)(source->row_count * source->width));
    }
    sequencer_address(script, codegen_variable(draft, "row", 2)->name, SET_EACH_SCENE, firsts);
    sequencer_address(script, codegen_variable(draft, "first_row", 2)->name, SET_EACH_SCENE, firsts);
    sequencer_address(script, codegen_variable(draft, "rows_end", 2)->name, SET_EACH_SCENE, ends);
    CODE(routine,
         "clc : lda row : adc #%u : sta row : lda row+1 : adc #0 : sta row+1\n"
         "lda row : cmp rows_end : lda row+1 : sbc rows_end+1",
         draft->fire->area.width);
    const mark_t wrapped = routine_unless(routine, BCC, "row_in_range");
    CODE(routine, "lda first_row : sta row : lda first_row+1 : sta row+1");
    routine_end(routine, wrapped);
}

void emit_source_advance(sequencer_t *script, routine_t *step) {
    codegen_t *draft = script->draft;
    if (!has_kind(draft, SOURCE_GENERATED) && !has_kind(draft, SOURCE_ROWS))
        return;
    routine_t next = codegen_routine(draft, "next_row", "Moves the source on.");
    sequencer_variable(script, "hold_left", 1, SET_EACH_SCENE, hold_of);
    CODE(&next, "lda %s : sta hold_left", sequencer_operand(script, "hold", SET_EACH_SCENE, hold_of));
    if (!next.even)
        CODE(&next, "sta feed_due");
    if (has_kind(draft, SOURCE_GENERATED))
        advance_random(script, &next);
    if (has_kind(draft, SOURCE_ROWS))
        (stores_columns(draft) ? advance_column_index : advance_row_address)(script, &next);

    CODE(step, "dec hold_left");
    const mark_t held = routine_unless(step, BNE, "same_row");
    routine_call(step, "next_row", codegen_keep(draft, &next));
    routine_end(step, held);
}
