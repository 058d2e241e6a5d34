// Cells whose colour seldom changes do not test for a change themselves. A list says on which steps to
// recolour each strip of them, by looking up the screen codes that the kernel has just written.
#include "base/buffer.h"
#include "c64/codegen/emit_parts.h"

// A byte of the list is a strip's number; or STRIPS_WAIT plus 1 to LONGEST_WAIT, which ends a step's strips
// and waits that many steps; or STRIPS_AGAIN, which ends the list.
enum { STRIPS_WAIT = STRIP_COUNT - 1, LONGEST_WAIT = 5, STRIPS_AGAIN = STRIPS_WAIT + LONGEST_WAIT + 1 };

// Returns the offset at which the list starts again after its end.
static size_t list_strips(const plan_t *plan, buffer_t *list) {
    const colors_t *colors = plan->desc.colors;
    for (uint32_t t = 0; t < colors->steps; t++) {
        for (uint32_t strip = 0; strip < STRIP_COUNT; strip++)
            if (plan->listed[strip] && colors->due[t][strip])
                buffer_byte(list, (uint8_t)strip);
        const uint32_t last = list->size ? list->data[list->size - 1] : 0;
        if (last > STRIPS_WAIT && last < STRIPS_WAIT + LONGEST_WAIT)
            list->data[list->size - 1]++;
        else
            buffer_byte(list, STRIPS_WAIT + 1);
    }
    const size_t again = plan->desc.fire->settings->repeat ? 0 : list->size - 1;
    buffer_byte(list, STRIPS_AGAIN);
    return again;
}

// Recolours a strip. X is its offset within that page of the screen.
static void emit_strip(routine_t *routine, uint32_t page) {
    for (uint32_t at = page * ASM_PAGE; at < page * ASM_PAGE + STRIP_CELLS; at++)
        CODE(routine,
             "ldy screen+%u,x\n"
             "lda code_colors,y\n"
             "sta colors+%u,x",
             at, at);
    CODE(routine, "jmp next_strip");
}

static void emit_seek(routine_t *routine, size_t place) {
    CODE(routine,
         "lda #<strips+%zu\n"
         "sta strip_at\n"
         "lda #>strips+%zu\n"
         "sta strip_at+1",
         place, place);
}

void emit_strips(codegen_t *gen, routine_t *init) {
    buffer_t list = {.arena = gen->arena};
    const size_t again = list_strips(gen->plan, &list);
    codegen_table(
        gen, &gen->tables, "strips",
        arena_printf(gen->arena,
                     "The strips of %d cells to recolour on each step, and then $%02X plus the steps to wait",
                     STRIP_CELLS, STRIPS_WAIT));
    asm_bytes(&gen->tables, list.data, list.size, 16);
    codegen_variable(gen, "strip_wait", 1);
    emit_seek(init, 0);
    CODE(init, "lda #1\n"
               "sta strip_wait");

    routine_t routine = codegen_routine(gen, "recolor", "Gives strips the colours of their screen codes.");
    CODE(&routine, "            dec strip_wait\n"
                   "            beq next_strip\n"
                   "            rts\n"
                   "next_strip:\n"
                   "strip_at=   lda $FFFF\n"
                   "            inc strip_at\n"
                   "            bne @decode\n"
                   "            inc strip_at+1\n"
                   "@decode:    asl\n"
                   "            bcs lower_strips\n"
                   "            asl\n"
                   "            tax\n"
                   "            bcs strip_page1");
    emit_strip(&routine, 0);
    CODE(&routine, "strip_page1:");
    emit_strip(&routine, 1);
    CODE(&routine, "lower_strips: asl\n"
                   "              tax\n"
                   "              bcs strip_page3");
    emit_strip(&routine, 2);
    CODE(&routine,
         "strip_page3: cpx #%d\n"
         "             bcs strips_done",
         SCREEN_CELLS % ASM_PAGE);
    emit_strip(&routine, 3);
    CODE(&routine,
         "strips_done: cpx #%d\n"
         "             bne strips_later",
         STRIPS_AGAIN * STRIP_CELLS % ASM_PAGE);
    emit_seek(&routine, again);
    CODE(&routine,
         "              jmp next_strip\n"
         "strips_later: lsr\n"
         "              lsr\n"
         "              sbc #%d\n"
         "              sta strip_wait",
         STRIPS_WAIT % (ASM_PAGE / STRIP_CELLS) - 1);
    codegen_add_routine(gen, &routine);
}
