// Constant time by waiting. When every step of the show is known, so are its cycles, and a table says how
// long the fastest code must wait after each step to take exactly as long as the slowest.
#include "c64/codegen/emit_parts.h"

// Points the reads of the tables at a step's page, and leaves its index within that page in Y.
static void emit_seek(routine_t *routine, size_t step) {
    const size_t page = step - step % ASM_PAGE;
    CODE(routine,
         "lda #>pace_highs+%zu\n"
         "sta pace_high_at+1\n"
         "lda #>pace_lows+%zu\n"
         "sta pace_low_at+1\n"
         "ldy #%zu",
         page, page, step % ASM_PAGE);
}

static void emit_waits(codegen_t *gen, size_t steps) {
    const step_timing_t *unpaced = gen->unpaced;
    uint8_t *lows = ARENA_NEW(gen->arena, uint8_t, 2 * steps), *highs = lows + steps;
    for (size_t t = 0; t < steps; t++) {
        const uint32_t wait = unpaced ? unpaced->worst - unpaced->times[t].cycles : 0;
        lows[t] = (uint8_t)wait;
        highs[t] = (uint8_t)(wait >> 8);
    }
    codegen_table(gen, &gen->tables, "pace_lows", "The cycles to wait after each step");
    asm_bytes(&gen->tables, lows, steps, 16);
    codegen_table(gen, &gen->tables, "pace_highs", NULL);
    asm_bytes(&gen->tables, highs, steps, 16);
}

// Waits 256 * X + A cycles, plus a fixed number. The low three bits of A are taken one by one.
static void emit_wait(routine_t *routine) {
    CODE(routine, "             lsr\n"
                  "             bcs @bit1 ; 1 cycle\n"
                  "@bit1:       lsr\n"
                  "             bcc @bit2 ; 2\n"
                  "             jmp @bit2\n"
                  "@bit2:       lsr\n"
                  "             bcc @rest ; 4\n"
                  "             jmp @nop\n"
                  "@nop:        nop\n"
                  "@rest:       tay\n"
                  "pace_eights: jmp @count\n"
                  "@count:      dey\n"
                  "             bpl pace_eights\n"
                  "             inx\n"
                  "pace_pages:  dex\n"
                  "             beq paced\n"
                  "             ldy #49\n"
                  "@wait:       dey\n"
                  "             bne @wait\n"
                  "             jmp @again\n"
                  "@again:      jmp pace_pages\n"
                  "paced:");
}

void emit_pace(codegen_t *gen, routine_t *init) {
    const trace_t *trace = gen->plan->desc.trace;
    const size_t steps = measure_steps(trace);
    emit_waits(gen, steps);
    codegen_variable(gen, "pace_at", 1);
    emit_seek(init, 0);
    CODE(init, "sty pace_at");

    routine_t routine =
        routine_open(&gen->code, true, "pace", "Waits until this step has taken as long as the slowest.");
    CODE(&routine,
         "              ldy pace_at\n"
         "pace_high_at= ldx pace_highs,y\n"
         "pace_low_at=  lda pace_lows,y\n"
         "              pha\n"
         "              iny\n"
         "              bne @same_page\n"
         "              inc pace_high_at+1\n"
         "              inc pace_low_at+1\n"
         "@same_page:   cpy #%zu\n"
         "              bne pace_on\n"
         "              lda pace_low_at+1\n"
         "              cmp #>pace_lows+%zu\n"
         "              bne pace_on",
         steps % ASM_PAGE, steps - steps % ASM_PAGE);
    emit_seek(&routine, steps - trace->period);
    CODE(&routine, "pace_on: sty pace_at\n"
                   "         pla");
    emit_wait(&routine);
    codegen_add_routine(gen, &routine);
}
