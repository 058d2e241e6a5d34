#include "c64/codegen/emit_named.h"

#include "c64/codegen/emit_heats.h"

void emit_heat_entry(codegen_t *gen, routine_t *step) {
    uint32_t most = 0;
    for (size_t i = 0; i < gen->fire->scenes.count; i++) {
        const heater_t *external = heaters_find_external(gen->fire->scenes.items[i].heaters);
        most = MAX(most, external ? (uint32_t)external->external : 0);
    }
    if (most == 0)
        return;
    codegen_variable(gen, "named_columns", most);
    codegen_variable(gen, "named_rows", most);
    ARRAY_PUSH(gen->arena, &gen->heats, (byte_run_t){asm_at(codegen_variable(gen, "named", 1), 0), 1});
    CODE(step, "lda #0\n"
               "sta named");

    routine_t heat = routine_open(&gen->code, false, "heat",
                                  "Heats column X of row Y on the next step. Changes only A and the flags.");
    CODE(&heat,
         "       txa\n"
         "       pha\n"
         "       ldx named\n"
         "       cpx #%u\n"
         "       bcs @full\n"
         "       sta named_columns,x\n"
         "       tya\n"
         "       sta named_rows,x\n"
         "       inc named\n"
         "@full: pla\n"
         "       tax",
         most);
    codegen_add_routine(gen, &heat);
    asm_symbol(&gen->code, "heat")->exported = true;
}

// A cell that is left out is never read, so its heat goes to a spare byte.
static void emit_addresses(codegen_t *gen, const heater_t *heater, const char *name, uint32_t width) {
    const size_t count = heater->cells.count;
    const asm_operand_t spare =
        asm_at(codegen_variable(gen, arena_printf(gen->arena, "%s_spare", name), 1), 0);
    asm_operand_t *bytes = ARENA_NEW(gen->arena, asm_operand_t, 2 * count);
    for (size_t i = 0; i < 2 * count; i++) {
        if (!kernel_find_heat(gen, heater->cells.items[i / 2].x, heater->cells.items[i / 2].y, &bytes[i]))
            bytes[i] = spare;
        bytes[i].part = i % 2 ? PART_HIGH : PART_LOW;
    }
    const char *cells = arena_printf(gen->arena, "%s_cells", name);
    codegen_table(gen, &gen->tables, cells,
                  "The address of each heat that the host may name, and where each row's are");
    asm_values(&gen->tables, bytes, 2 * count);
    asm_operand_t rows[SCREEN_ROWS];
    for (size_t y = 0; y < count / width; y++)
        rows[y] = asm_at(asm_find(&gen->tables, cells), (int32_t)(2 * y * width));
    codegen_address_tables(gen, arena_printf(gen->arena, "%s_row", name), rows, count / width, NULL);
}

// With the place in the list in X.
static routine_t emit_one(codegen_t *gen, const char *name, heater_cell_t first, uint32_t width,
                          uint32_t height) {
    routine_t one = codegen_routine(gen, arena_printf(gen->arena, "%s_cell", name), NULL);
    CODE(&one,
         "lda named_rows,x\n"
         "sec\n"
         "sbc #%u\n"
         "cmp #%u",
         first.y, height);
    const routine_mark_t in_rows = routine_unless(&one, BCS, "other_row");
    CODE(&one,
         "tay\n"
         "lda named_columns,x\n"
         "sec\n"
         "sbc #%u\n"
         "cmp #%u",
         first.x, width);
    const routine_mark_t in_columns = routine_unless(&one, BCS, "other_column");
    CODE(&one,
         "         asl\n"
         "         adc %s_row_lows,y\n"
         "         sta @low+1\n"
         "         sta @high+1\n"
         "         lda %s_row_highs,y\n"
         "         adc #0\n"
         "         sta @low+2\n"
         "         sta @high+2\n"
         "         ldy #1\n"
         "@low:    lda $FFFF\n"
         "         sta @store+1\n"
         "@high:   lda $FFFF,y\n"
         "         sta @store+2\n"
         "%s_heat= lda #0\n"
         "@store:  sta $FFFF",
         name, name, name);
    routine_end(&one, in_columns);
    routine_end(&one, in_rows);
    return one;
}

void emit_named_cells(codegen_t *gen, routine_t *routine, const heater_t *heater, const char *name) {
    const heater_cell_t first = heater->cells.items[0], last = heater->cells.items[heater->cells.count - 1];
    const uint32_t width = last.x + 1U - first.x;
    emit_addresses(gen, heater, name, width);
    routine_t one = emit_one(gen, name, first, width, last.y + 1U - first.y);
    CODE(routine,
         "sta %s_heat\n"
         "ldx #%zu",
         name, heater->external - 1);
    const routine_mark_t loop = routine_loop(routine, "each_named");
    CODE(routine, "cpx named");
    const routine_mark_t named = routine_unless(routine, BCS, "not_named");
    routine_call(routine, one.name, codegen_add_routine(gen, &one));
    routine_end(routine, named);
    CODE(routine, "dex");
    routine_end_loop(routine, loop, BPL, (uint32_t)heater->external);
}
