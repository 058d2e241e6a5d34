#include "c64/codegen/codegen.h"

routine_t codegen_routine(codegen_t *gen, const char *name, const char *comment) {
    return routine_open(&gen->code, codegen_is_constant_time(gen), name, comment);
}

uint32_t codegen_add_routine(codegen_t *gen, routine_t *routine) {
    return codegen_add_alternatives(gen, routine, 1);
}

uint32_t codegen_add_alternatives(codegen_t *gen, routine_t *routines, size_t count) {
    const uint32_t cycles = routine_close_alternatives(routines, count);
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(gen->arena, &gen->routines, routines[i]);
    return cycles;
}

asm_symbol_t *codegen_variable(codegen_t *gen, const char *name, uint32_t size) {
    asm_symbol_t *symbol = asm_symbol(&gen->work, "%s", name);
    asm_label(&gen->work, symbol);
    asm_space(&gen->work, size);
    return symbol;
}

void codegen_work_page(codegen_t *gen, const char *name) {
    // The run-time unroller finds a cell's subtab by counting pages from the first.
    if (!codegen_unrolls(gen))
        asm_split(&gen->work_pages);
    asm_align(&gen->work_pages);
    asm_label(&gen->work_pages, asm_symbol(&gen->work, "%s", name));
    asm_space(&gen->work_pages, ASM_PAGE);
}

void codegen_table(codegen_t *gen, asm_list_t *list, const char *name, const char *comment) {
    asm_split(list);
    if (comment) {
        asm_blank(list);
        asm_comment(list, "%s", comment);
    }
    if (list == &gen->pages)
        asm_align(list);
    asm_label(list, asm_symbol(list, "%s", name));
}

void codegen_address_tables(codegen_t *gen, const char *name, const asm_operand_t *addresses, size_t count,
                            const char *comment) {
    asm_operand_t *bytes = ARENA_NEW(gen->arena, asm_operand_t, count);
    for (asm_part_t part = PART_LOW; part <= PART_HIGH; part++) {
        for (size_t i = 0; i < count; i++) {
            bytes[i] = addresses[i];
            bytes[i].part = part;
        }
        codegen_table(gen, &gen->tables,
                      arena_printf(gen->arena, "%s_%s", name, part == PART_LOW ? "lows" : "highs"),
                      part == PART_LOW ? comment : NULL);
        asm_values(&gen->tables, bytes, count);
    }
}
