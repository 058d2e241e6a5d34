// When every step that the machine can take is known, so is its time. The fastest code then takes the same
// time on each, to the cycle, if a table says how long to wait after it.
#include "c64/codegen/emit_parts.h"

static void emit_seek(routine_t *routine, size_t step) {
    const size_t page = step - step % ASM_PAGE;
    CODE(routine,
         "lda #>pace_highs+%zu : sta pace_high_at+1 : lda #>pace_lows+%zu : sta pace_low_at+1 : ldy #%zu",
         page, page, step % ASM_PAGE);
}

static void emit_waits(codegen_t *draft, size_t steps) {
    const step_timing_t *unpaced = draft->unpaced;
    uint8_t *lows = ARENA_NEW(draft->arena, uint8_t, 2 * steps), *highs = lows + steps;
    for (size_t t = 0; t < steps; t++) {
        const uint32_t wait = unpaced ? unpaced->worst - unpaced->cycles[t] : 0;
        lows[t] = (uint8_t)wait;
        highs[t] = (uint8_t)(wait >> 8);
    }
    codegen_table(draft, &draft->tables, "pace_lows", "The cycles to wait after each step");
    asm_bytes(&draft->tables, lows, steps, 16);
    codegen_table(draft, &draft->tables, "pace_highs", NULL);
    asm_bytes(&draft->tables, highs, steps, 16);
}

void emit_pace(codegen_t *draft, routine_t *init) {
    const trace_t *trace = draft->plan->desc.trace;
    const size_t steps = measure_steps(trace);
    emit_waits(draft, steps);
    codegen_variable(draft, "pace_at", 1);
    emit_seek(init, 0);
    CODE(init, "sty pace_at");

    routine_t routine =
        routine_open(&draft->code, true, "pace", "Waits until this step has taken as long as the slowest.");
    CODE(&routine,
         "ldy pace_at : pace_high_at= ldx pace_highs,y : pace_low_at= lda pace_lows,y : pha\n"
         "iny : bne *+8 : inc pace_high_at+1 : inc pace_low_at+1\n"
         "cpy #%zu : bne pace_on : lda pace_low_at+1 : cmp #>pace_lows+%zu : bne pace_on",
         steps % ASM_PAGE, steps - steps % ASM_PAGE);
    emit_seek(&routine, steps - trace->period);
    CODE(&routine, "pace_on: sty pace_at : pla\n"
                   "lsr : bcs *+2 ; 1 cycle\n"
                   "lsr : bcc *+5 ; 2\n jmp *+3\n"
                   "lsr : bcc *+6 ; 4\n jmp *+3 : nop\n"
                   "tay : pace_eights: jmp *+3 : dey : bpl pace_eights\n"
                   "inx : pace_pages: dex : beq paced : ldy #49 : dey : bne *-1 : jmp *+3 : jmp pace_pages\n"
                   "paced:");
    codegen_keep(draft, &routine);
}
