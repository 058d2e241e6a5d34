#include "c64/codegen/codegen.h"

routine_t codegen_routine(codegen_t *draft, const char *name, const char *comment) {
    return routine_open(&draft->code, codegen_is_even(draft), name, comment);
}

uint32_t codegen_keep(codegen_t *draft, routine_t *routine) {
    return codegen_keep_alike(draft, routine, 1);
}

uint32_t codegen_keep_alike(codegen_t *draft, routine_t *routines, size_t count) {
    const uint32_t cycles = routine_close_alike(routines, count);
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(draft->arena, &draft->routines, routines[i]);
    return cycles;
}

asm_symbol_t *codegen_variable(codegen_t *draft, const char *name, uint32_t size) {
    asm_symbol_t *symbol = asm_symbol(&draft->work, "%s", name);
    asm_label(&draft->work, symbol);
    asm_space(&draft->work, size);
    return symbol;
}

void codegen_work_page(codegen_t *draft, const char *name) {
    asm_align(&draft->work_pages);
    asm_label(&draft->work_pages, asm_symbol(&draft->work, "%s", name));
    asm_space(&draft->work_pages, ASM_PAGE);
}

void codegen_table(codegen_t *draft, asm_list_t *list, const char *name, const char *comment) {
    if (comment) {
        asm_blank(list);
        asm_comment(list, "%s", comment);
    }
    if (list == &draft->pages)
        asm_align(list);
    asm_label(list, asm_symbol(list, "%s", name));
}

asm_operand_t codegen_byte_of(codegen_t *draft, const char *name, asm_part_t part) {
    return (asm_operand_t){.symbol = asm_symbol(&draft->code, "%s", name), .part = part};
}
