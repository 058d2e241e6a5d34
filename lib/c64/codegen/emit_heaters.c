#include "c64/codegen/emit_heaters.h"

#include "c64/codegen/emit_bobs.h"
#include "c64/codegen/emit_heats.h"
#include "c64/codegen/emit_named.h"
#include "c64/codegen/emit_sync.h"

#include <string.h>

enum {
    MAX_RUNS = 2 * HEAT_MAX + 3, // off, each lack of two fades, full and off
    WARMTH_ZEROS = 2 * HEAT_MAX, // for the most that a lack and a dimming take
};

// A heater's routine, which all the scenes that have it share.
typedef struct {
    const heater_t *heater;
    const char *name;
    uint32_t cycles;
    bob_turns_t turns;
} heater_code_t;

typedef struct {
    codegen_t *gen;
    bob_grid_t grid;
    ARRAY_OF(heater_code_t) written;
} heater_writer_t;

static bool fades(const heater_t *heater) {
    return heater->fade_in > 0 || (heater->end && heater->fade_out > 0);
}

static bool flickers(const heater_t *heater) {
    return heater->heat.low < heater->heat.high;
}

// A heater's glow is 63 less its lack, or 0 while it is off.
static uint8_t glow_at(const heater_t *heater, uint32_t scene_step) {
    const uint8_t lack = heater_lack(heater, scene_step);
    return (uint8_t)(lack == heater->heat.high ? 0 : HEAT_MAX - lack);
}

// Returns the number of runs. Their lengths count down as a stage's do, and the last is taken again for ever.
static uint32_t emit_glow_runs(codegen_t *gen, const heater_t *heater, const char *name) {
    uint8_t glows[MAX_RUNS], lows[MAX_RUNS], highs[MAX_RUNS];
    uint32_t count = 0;
    for (uint32_t first = 0, end; first <= heater_settled(heater); first = end, count++) {
        glows[count] = glow_at(heater, first);
        for (end = first + 1; end <= heater_settled(heater) && glow_at(heater, end) == glows[count];)
            end++;
        lows[count] = (uint8_t)(end - first);
        highs[count] = (uint8_t)DIVIDE_UP(end - first, 256);
    }
    codegen_table(gen, &gen->tables, arena_printf(gen->arena, "%s_glows", name),
                  "Runs of steps: the heater's glow, which is 63 at full heat and 0 when off, and how many");
    asm_bytes(&gen->tables, glows, count, 16);
    codegen_table(gen, &gen->tables, arena_printf(gen->arena, "%s_lows", name), NULL);
    asm_bytes(&gen->tables, lows, count, 16);
    codegen_table(gen, &gen->tables, arena_printf(gen->arena, "%s_highs", name), NULL);
    asm_bytes(&gen->tables, highs, count, 16);
    return count;
}

static void emit_glow(codegen_t *gen, routine_t *routine, const heater_t *heater, const char *name) {
    const uint32_t runs = emit_glow_runs(gen, heater, name);
    codegen_variable(gen, arena_printf(gen->arena, "%s_glow", name), 1);
    codegen_variable(gen, arena_printf(gen->arena, "%s_run", name), 1);
    codegen_variable(gen, arena_printf(gen->arena, "%s_left", name), 2);
    CODE(routine, "dec %s_left", name);
    const routine_mark_t low = routine_unless(routine, BNE, "same_glow");
    CODE(routine, "dec %s_left+1", name);
    const routine_mark_t high = routine_unless(routine, BNE, "glow_lasts");
    CODE(routine,
         "ldx %s_run\n"
         "lda %s_glows,x\n"
         "sta %s_glow\n"
         "lda %s_lows,x\n"
         "sta %s_left\n"
         "lda %s_highs,x\n"
         "sta %s_left+1\n"
         "cpx #%u",
         name, name, name, name, name, name, name, runs - 1);
    const routine_mark_t more = routine_unless(routine, BEQ, "last_glow");
    CODE(routine, "inc %s_run", name);
    routine_end(routine, more);
    routine_end(routine, high);
    routine_end(routine, low);
}

static void emit_flicker_table(codegen_t *gen, const heater_t *heater, const char *name) {
    uint8_t heats[2 * FLICKER_STEPS];
    const uint32_t count = heater->flight.count > 0 || heater->external
                               ? FLICKER_STEPS
                               : 2 * FLICKER_STEPS - FLICKER_GROUP_STEPS;
    for (uint32_t step = 0; step < count; step++)
        heats[step] = heater_flicker(heater, step);
    codegen_table(gen, &gen->tables, arena_printf(gen->arena, "%s_flicker", name),
                  "The heater's heat by step");
    asm_bytes(&gen->tables, heats, count, 16);
}

// Loads Y for emit_heat, with the clock in X.
static void emit_flicker(const codegen_t *gen, routine_t *routine, const heater_t *heater, const char *name,
                         uint32_t offset) {
    if (flickers(heater))
        CODE(routine, "%s %s_flicker+%u,x", fades(heater) ? "lda" : "ldy", name, offset);
    else if (fades(heater))
        CODE(routine, "lda #%u", heater->heat.high);
    else if (gen->fire->settings->sync)
        CODE(routine, "ldy #%u", heater->heat.high);
    if (fades(heater))
        CODE(routine,
             "clc\n"
             "adc %s_glow\n"
             "tay",
             name);
    emit_sync_y(gen, routine);
}

// Loads A with the heat of a cell.
static void emit_heat(codegen_t *gen, routine_t *routine, const heater_t *heater, uint32_t dimming) {
    if (!flickers(heater) && !fades(heater) && !gen->fire->settings->sync) {
        CODE(routine, "lda #%u", heater->heat.high - dimming);
        return;
    }
    if (!asm_find(&gen->tables, "warmth")) {
        uint8_t warmth[WARMTH_ZEROS + HEAT_MAX + 1] = {0};
        for (uint32_t heat = 0; heat <= HEAT_MAX; heat++)
            warmth[WARMTH_ZEROS + heat] = (uint8_t)heat;
        codegen_table(gen, &gen->tables, "warmth", "Keeps a heater's heat from going below 0");
        asm_bytes(&gen->tables, warmth, sizeof warmth, 16);
    }
    CODE(routine, "lda warmth+%u,y", WARMTH_ZEROS - (fades(heater) ? HEAT_MAX : 0) - dimming);
}

// The cells are sorted by group and dimming, so that most take only a store.
static void emit_still_cells(codegen_t *gen, routine_t *routine, const heater_t *heater, const char *name) {
    enum { DIMMINGS = HEAT_MAX + 1 };
    uint32_t *kinds = ARENA_NEW(gen->arena, uint32_t, heater->cells.count);
    for (size_t i = 0; i < heater->cells.count; i++)
        kinds[i] = heater_flicker_offset(heater, heater->cells.items[i]) / FLICKER_GROUP_STEPS * DIMMINGS +
                   heater_dimming(heater, heater->cells.items[i]);
    uint32_t loaded = UINT32_MAX;
    for (uint32_t kind = 0; kind < FLICKER_GROUPS * DIMMINGS; kind++) {
        for (size_t i = 0; i < heater->cells.count; i++) {
            asm_operand_t heat;
            if (kinds[i] != kind ||
                !kernel_find_heat(gen, heater->cells.items[i].x, heater->cells.items[i].y, &heat))
                continue;
            if (kind / DIMMINGS != loaded / DIMMINGS)
                emit_flicker(gen, routine, heater, name, kind / DIMMINGS * FLICKER_GROUP_STEPS);
            if (kind != loaded)
                emit_heat(gen, routine, heater, kind % DIMMINGS);
            loaded = kind;
            asm_instruction(&routine->list, STA, asm_narrow(STA, MODE_ABS, heat), heat);
        }
    }
}

static void emit_stores(const heater_writer_t *writer, routine_t *routine, heater_code_t *code) {
    codegen_t *gen = writer->gen;
    if (flickers(code->heater)) {
        emit_flicker_table(gen, code->heater, code->name);
        CODE(routine, "ldx heat_clock");
    }
    if (code->heater->flight.count == 0 && !code->heater->external) {
        emit_still_cells(gen, routine, code->heater, code->name);
        return;
    }
    emit_flicker(gen, routine, code->heater, code->name, 0);
    emit_heat(gen, routine, code->heater, 0);
    if (code->heater->external) {
        emit_named_cells(gen, routine, code->heater, code->name);
        return;
    }
    CODE(routine, "tax");
    code->turns = emit_bobs(gen, routine, writer->grid, code->heater, code->name);
}

static void emit_restart(routine_t *routine, const char *name, bool timed, bool flies) {
    CODE(routine, "ldx heat_starts");
    const routine_mark_t started = routine_unless(routine, BEQ, "heater_goes_on");
    if (timed)
        CODE(routine,
             "stx %s_left\n"
             "stx %s_left+1\n"
             "dex\n"
             "stx %s_run",
             name, name, name);
    if (flies)
        emit_flight_start(routine, name);
    routine_end(routine, started);
}

static void emit_heater(const heater_writer_t *writer, heater_code_t *code) {
    codegen_t *gen = writer->gen;
    const char *name = code->name;
    const bool timed = heater_settled(code->heater) > 0, flies = code->heater->flight.count > 0;
    routine_t routine =
        codegen_routine(gen, name, flies ? "Heats the cells under the bobs." : "Heats the cells of a shape.");
    if (timed || flies)
        emit_restart(&routine, name, timed, flies);
    if (timed) {
        emit_glow(gen, &routine, code->heater, name);
        routine_t stores = codegen_routine(gen, arena_printf(gen->arena, "%s_on", name), NULL);
        emit_stores(writer, &stores, code);
        CODE(&routine, "lda %s_glow", name);
        const routine_mark_t on = routine_unless(&routine, BEQ, "heater_off");
        routine_call(&routine, stores.name, codegen_add_routine(gen, &stores));
        routine_end(&routine, on);
    } else {
        emit_stores(writer, &routine, code);
    }
    if (flies)
        emit_flight_advance(&routine, name);
    code->cycles = codegen_add_routine(gen, &routine);
}

static heater_code_t code_for(heater_writer_t *writer, const heater_t *heater) {
    for (size_t i = 0; i < writer->written.count; i++)
        if (memcmp(writer->written.items[i].heater, heater, sizeof *heater) == 0)
            return writer->written.items[i];
    heater_code_t code = {.heater = heater,
                          .name = arena_printf(writer->gen->arena, "heater%zu", writer->written.count)};
    emit_heater(writer, &code);
    ARRAY_PUSH(writer->gen->arena, &writer->written, code);
    return code;
}

static routine_t emit_list(heater_writer_t *writer, const stage_t *stage, bob_turns_t *turns) {
    const heater_list_t heaters = stage_heaters(stage);
    routine_t routine = codegen_routine(writer->gen, heaters_routine_name(writer->gen, stage),
                                        heaters.count > 0 ? "Runs a scene's heaters." : NULL);
    for (size_t i = 0; i < heaters.count; i++) {
        if (heaters.items[i].heat.high == 0)
            continue;
        const heater_code_t code = code_for(writer, &heaters.items[i]);
        routine_call(&routine, code.name, code.cycles);
        turns->cycles += code.turns.cycles;
        turns->crossings += code.turns.crossings;
    }
    return routine;
}

static size_t first_with_heaters(const fire_t *fire, heater_list_t heaters) {
    size_t first = 0;
    while (fire->scenes.items[first].heaters.items != heaters.items ||
           fire->scenes.items[first].heaters.count != heaters.count)
        first++;
    return first;
}

const char *heaters_routine_name(const codegen_t *gen, const stage_t *stage) {
    const heater_list_t heaters = stage_heaters(stage);
    return heaters.count > 0 ? arena_printf(gen->arena, "heaters%zu", first_with_heaters(gen->fire, heaters))
                             : "no_heaters";
}

void emit_heaters(sequencer_t *sequencer, routine_t *step) {
    codegen_t *gen = sequencer->gen;
    if (!fire_has_heaters(gen->fire))
        return;
    heater_writer_t writer = {.gen = gen, .grid = emit_bob_grid(gen)};
    routine_t lists[SHOW_MAX_SCENES + 1];
    asm_operand_t addresses[TIMELINE_MAX_STAGES];
    size_t count = 0;
    for (size_t i = 0; i < sequencer->count; i++) {
        const char *name = heaters_routine_name(gen, &sequencer->stages[i]);
        if (!asm_find(&gen->code, name)) {
            bob_turns_t turns = {0};
            lists[count++] = emit_list(&writer, &sequencer->stages[i], &turns);
            gen->heating[i].bob_cycles = turns.cycles;
            gen->heating[i].bob_crossings = turns.crossings;
        }
        addresses[i] = asm_at(asm_find(&gen->code, name), 0);
        for (size_t before = 0; before < i; before++)
            if (addresses[before].symbol == addresses[i].symbol)
                gen->heating[i] = gen->heating[before];
    }
    sequencer_address(sequencer, "heating", SET_EACH_STAGE, addresses);
    sequencer_variable(sequencer, "heat_starts", 1, SET_EACH_SCENE, always_1);
    sequencer_variable(sequencer, "heat_clock", 1, SET_EACH_SCENE, always_0);
    gen->heating_cycles = codegen_add_alternatives(gen, lists, count);
    CODE(step, "heating=");
    routine_call(step, "$FFFF", gen->heating_cycles);
    emit_heat_entry(gen, step);
    CODE(step,
         "lsr heat_starts\n"
         "ldx heat_clock\n"
         "inx\n"
         "txa\n"
         "and #%d\n"
         "sta heat_clock",
         FLICKER_STEPS - 1);
}
