#include "c64/codegen/emit_heats.h"

asm_symbol_t *kernel_row(codegen_t *draft, uint32_t y) {
    return asm_symbol(&draft->code, "row%02u", y);
}

static asm_symbol_t *row_heats(codegen_t *draft, uint32_t y) {
    return y == draft->fire->area.height ? asm_symbol(&draft->code, "feed")
                                         : asm_symbol(&draft->code, "heat%02u", y);
}

asm_symbol_t *kernel_heat_label(codegen_t *draft, uint32_t x, uint32_t y) {
    return asm_symbol(&draft->code, "h%02u_%02u", y, x);
}

asm_operand_t kernel_heat(codegen_t *draft, int32_t x, uint32_t y) {
    const plan_row_t *row = &draft->plan->rows[y];
    const int32_t along = x - row->span.first;
    if (plan_is_strided(row) && codegen_unrolls(draft))
        return asm_at(kernel_row(draft, y),
                      along * (int32_t)row->stride + (int32_t)plan_heat_offset(draft->plan, y));
    const bool inside = along >= 0 && x < row->span.end;
    if (!inside && plan_is_strided(row))
        return asm_at(kernel_heat_label(draft, row->span.first, y), along * (int32_t)row->stride);

    const cell_hole_t outside = row->home == HOME_OPERAND ? HOLE_NONE : HOLE_MATRIX;
    switch (inside ? plan_cell(draft->plan, x, y)->code.heat.hole : outside) {
    case HOLE_CODE: return asm_at(kernel_heat_label(draft, x, y), 0);
    case HOLE_MATRIX: return asm_at(row_heats(draft, y), along);
    case HOLE_PLACE:
        return asm_at(asm_symbol(&draft->code, "screen"), (int32_t)fire_place(draft->fire, x, y));
    default: return asm_at(asm_symbol(&draft->code, "zero"), 0);
    }
}

static void emit_leans(codegen_t *draft) {
    const fire_t *fire = draft->fire;
    const char *comment =
        "By row plus wave_at: X for the row, which is 0 to lean left, or else the distance\n"
        "between the two heats that a cell picks from";
    for (uint32_t y = draft->plan->top; y < fire->area.height; y++) {
        const uint32_t distance = codegen_is_listing(draft) ? 1 : 2 * draft->plan->rows[y + 1].stride;
        const char *name = arena_printf(draft->arena, "leans%u", distance);
        if (asm_find(&draft->tables, name))
            continue;
        uint8_t leans[sizeof fire->addpatt];
        for (size_t i = 0; i < sizeof leans; i++)
            leans[i] = (uint8_t)(fire->addpatt[i] * distance);
        codegen_table(draft, &draft->tables, name, comment);
        asm_bytes(&draft->tables, leans, fire->wave_length + fire->area.height - 1, 16);
        comment = NULL;
    }
}

void emit_heats(codegen_t *draft) {
    asm_list_t *constants = &draft->constants;
    if (draft->fire->wave_length) {
        if (draft->zero_page < draft->zero_page_end && !codegen_is_listing(draft))
            asm_constant(constants, asm_symbol(constants, "wave_at"),
                         asm_at(NULL, (int32_t)draft->zero_page++));
        else
            codegen_variable(draft, "wave_at", 1);
        emit_leans(draft);
    }

    // Each row of heats has a 0 before it and after it.
    byte_run_t matrix = {asm_at(codegen_variable(draft, "zero", 1), 0), 1}, zero_page = {0};
    for (uint32_t y = draft->plan->top; y <= draft->fire->area.height; y++) {
        const plan_row_t *row = &draft->plan->rows[y];
        const uint32_t bytes = plan_row_bytes(row);
        if (row->home == HOME_MATRIX) {
            codegen_variable(draft, row_heats(draft, y)->name, bytes);
            matrix.length += bytes;
        } else if (row->home == HOME_ZERO_PAGE) {
            if (!zero_page.length)
                zero_page = (byte_run_t){asm_at(row_heats(draft, y), -1), 1};
            asm_constant(constants, row_heats(draft, y),
                         asm_at(NULL, (int32_t)(draft->zero_page + zero_page.length)));
            zero_page.length += bytes;
        }
    }
    draft->zero_page += zero_page.length;
    draft->source_row = asm_at(row_heats(draft, draft->fire->area.height), 0);
    ARRAY_PUSH(draft->arena, &draft->heats, matrix);
    ARRAY_PUSH(draft->arena, &draft->heats, zero_page);
}
