// Holds back a step that would overtake the beam. The delay is counted, so it needs no raster.
#include "c64/codegen/emit_parts.h"

static void set_by_scene(sequencer_t *sequencer, const char *name, const uint32_t *offsets) {
    codegen_t *gen = sequencer->gen;
    asm_operand_t addresses[TIMELINE_MAX_STAGES];
    for (size_t i = 0; i < sequencer->count; i++)
        addresses[i] = asm_at(asm_find(&gen->tables, "delays"),
                              (int32_t)offsets[sequencer->stages[i].scene - gen->fire->scenes.items]);
    sequencer_address(sequencer, name, SET_EACH_SCENE, addresses);
}

static void emit_next_run(sequencer_t *sequencer, routine_t *routine) {
    codegen_t *gen = sequencer->gen;
    CODE(routine, "next_delay: ldx #1\n"
                  "@copy:\n"
                  "delay_at=   lda $FFFF,x\n"
                  "            sta delay_run,x\n"
                  "            dex\n"
                  "            bpl @copy");
    if (gen->delays->has_loops) {
        set_by_scene(sequencer, codegen_variable(gen, "delay_loop", 2)->name, gen->delays->loops);
        CODE(routine, "        tax\n"
                      "        bne @known\n"
                      "        lda delay_loop\n"
                      "        sta delay_at\n"
                      "        lda delay_loop+1\n"
                      "        sta delay_at+1\n"
                      "        jmp next_delay\n"
                      "@known:");
    }
    CODE(routine, "clc\n"
                  "lda delay_at\n"
                  "adc #2\n"
                  "sta delay_at\n"
                  "bcc same_delay\n"
                  "inc delay_at+1");
}

void emit_delay(sequencer_t *sequencer) {
    codegen_t *gen = sequencer->gen;
    const delay_list_t *list = gen->delays;
    codegen_table(gen, &gen->tables, "delays",
                  arena_printf(gen->arena, "Runs of steps: how many, and their delay in units of %u cycles",
                               list->turns * DELAY_TURN_CYCLES + DELAY_UNIT_CYCLES));
    asm_bytes(&gen->tables, list->bytes.data, list->bytes.size, 16);
    sequencer_variable(sequencer, "delay_run", 2, SET_EACH_SCENE, always_1);
    set_by_scene(sequencer, "delay_at", list->starts);

    // Being constant-time only keeps its loops off the ends of pages.
    routine_t routine = routine_open(&gen->code, true, "delay", "Lets the beam get ahead of a light step.");
    CODE(&routine, "dec delay_run\n"
                   "bne same_delay");
    emit_next_run(sequencer, &routine);
    CODE(&routine,
         "same_delay: ldx delay_run+1\n"
         "            beq @done\n"
         "@unit:      ldy #%u\n"
         "@turn:      dey\n"
         "            bne @turn\n"
         "            dex\n"
         "            bne @unit\n"
         "@done:",
         list->turns);
    codegen_add_routine(gen, &routine);
}
