// Cells whose colour seldom changes do not watch for it. A list says on which steps to look at each strip
// of them, and their colours are then looked up from the screen codes that the kernel has just written.
#include "base/buffer.h"
#include "c64/codegen/emit_parts.h"

// The list holds the numbers of strips, and these. A step's strips end with a wait of 1 to LONGEST_WAIT.
enum { STRIPS_WAIT = STRIP_COUNT - 1, LONGEST_WAIT = 5, STRIPS_AGAIN = STRIPS_WAIT + LONGEST_WAIT + 1 };

// Returns the place that the list goes back to.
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

// X is the strip's place within that page of the screen.
static void emit_strip(routine_t *routine, uint32_t page) {
    for (uint32_t at = page * ASM_PAGE; at < page * ASM_PAGE + STRIP_CELLS; at++)
        CODE(routine, "ldy screen+%u,x : lda code_colors,y : sta colors+%u,x", at, at);
    CODE(routine, "jmp next_strip");
}

static void emit_seek(routine_t *routine, size_t place) {
    CODE(routine, "lda #<strips+%zu : sta strip_at : lda #>strips+%zu : sta strip_at+1", place, place);
}

void emit_strips(codegen_t *draft, routine_t *init) {
    buffer_t list = {.arena = draft->arena};
    const size_t again = list_strips(draft->plan, &list);
    codegen_table(
        draft, &draft->tables, "strips",
        arena_printf(draft->arena,
                     "The strips of %d cells to recolour on each step, and then $%02X plus the steps to wait",
                     STRIP_CELLS, STRIPS_WAIT));
    asm_bytes(&draft->tables, list.data, list.size, 16);
    codegen_variable(draft, "strip_wait", 1);
    emit_seek(init, 0);
    CODE(init, "lda #1 : sta strip_wait");

    routine_t routine = codegen_routine(draft, "recolor", "Gives strips the colours of their screen codes.");
    CODE(&routine, "dec strip_wait : beq next_strip : rts\n"
                   "next_strip: strip_at= lda $FFFF : inc strip_at : bne *+5 : inc strip_at+1\n"
                   "asl : bcs lower_strips : asl : tax : bcs strip_page1");
    emit_strip(&routine, 0);
    CODE(&routine, "strip_page1:");
    emit_strip(&routine, 1);
    CODE(&routine, "lower_strips: asl : tax : bcs strip_page3");
    emit_strip(&routine, 2);
    CODE(&routine, "strip_page3: cpx #%d : bcs strips_done", SCREEN_CELLS % ASM_PAGE);
    emit_strip(&routine, 3);
    CODE(&routine, "strips_done: cpx #%d : bne strips_later", STRIPS_AGAIN * STRIP_CELLS % ASM_PAGE);
    emit_seek(&routine, again);
    CODE(&routine,
         "jmp next_strip\n"
         "strips_later: lsr : lsr : sbc #%d : sta strip_wait",
         STRIPS_WAIT % (ASM_PAGE / STRIP_CELLS) - 1);
    codegen_keep(draft, &routine);
}
