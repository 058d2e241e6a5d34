#include "speedcode/emit_kernel.h"

static bool is_listing(const draft_t *draft) {
    return draft->plan->desc.level == LEVEL_LISTING;
}

// Otherwise each row leads straight into the next.
static bool calls_rows(const draft_t *draft) {
    return draft->plan->desc.schedule || draft_unrolls(draft);
}

// Whether a wave indexes heats that lie in the row's code.
static bool is_strided(const plan_row_t *row) {
    return row->home == HOME_OPERAND && row->stride > 0;
}

uint32_t kernel_place(const fire_t *fire, uint32_t x, uint32_t y) {
    return (fire->area.y + y) * SCREEN_COLUMNS + fire->area.x + x;
}

asm_symbol_t *kernel_row(draft_t *draft, uint32_t y) {
    return asm_symbol(&draft->code, "row%02u", y);
}

static asm_symbol_t *row_heats(draft_t *draft, uint32_t y) {
    return y == draft->fire->area.height ? asm_symbol(&draft->code, "feed")
                                         : asm_symbol(&draft->code, "heat%02u", y);
}

static asm_symbol_t *cell_label(draft_t *draft, uint32_t x, uint32_t y) {
    return asm_symbol(&draft->code, "h%02u_%02u", y, x);
}

static uint32_t heat_offset(const plan_t *plan, uint32_t y) {
    return (uint32_t)plan_cell(plan, plan->rows[y].span.first, y)->code.heat.offset;
}

asm_operand_t kernel_heat(draft_t *draft, int32_t x, uint32_t y) {
    const plan_row_t *row = &draft->plan->rows[y];
    const int32_t along = x - row->span.first;
    if (is_strided(row) && draft_unrolls(draft))
        return asm_at(kernel_row(draft, y),
                      along * (int32_t)row->stride + (int32_t)heat_offset(draft->plan, y));
    const bool inside = along >= 0 && x < row->span.end;
    if (!inside && is_strided(row))
        return asm_at(cell_label(draft, row->span.first, y), along * (int32_t)row->stride);

    const cell_hole_t outside = row->home == HOME_OPERAND ? HOLE_NONE : HOLE_MATRIX;
    switch (inside ? plan_cell(draft->plan, x, y)->code.heat.hole : outside) {
    case HOLE_CODE: return asm_at(cell_label(draft, x, y), 0);
    case HOLE_MATRIX: return asm_at(row_heats(draft, y), along);
    case HOLE_PLACE:
        return asm_at(asm_symbol(&draft->code, "screen"), (int32_t)kernel_place(draft->fire, x, y));
    default: return asm_at(asm_symbol(&draft->code, "zero"), 0);
    }
}

static void emit_leans(draft_t *draft) {
    const fire_t *fire = draft->fire;
    const char *comment =
        "By row plus wave_at: X for the row, which is 0 to lean left, or else the distance\n"
        "between the two heats that a cell picks from";
    for (uint32_t y = draft->plan->top; y < fire->area.height; y++) {
        const uint32_t distance = is_listing(draft) ? 1 : 2 * draft->plan->rows[y + 1].stride;
        const char *name = arena_printf(draft->arena, "leans%u", distance);
        if (asm_find(&draft->tables, name))
            continue;
        uint8_t leans[sizeof fire->addpatt];
        for (size_t i = 0; i < sizeof leans; i++)
            leans[i] = (uint8_t)(fire->addpatt[i] * distance);
        draft_table(draft, &draft->tables, name, comment);
        asm_bytes(&draft->tables, leans, fire->wave_length + fire->area.height - 1, 16);
        comment = NULL;
    }
}

void emit_heats(draft_t *draft) {
    asm_list_t *constants = &draft->constants;
    if (draft->fire->wave_length) {
        if (draft->zero_page < draft->zero_page_end && !is_listing(draft))
            asm_constant(constants, asm_symbol(constants, "wave_at"),
                         asm_at(NULL, (int32_t)draft->zero_page++));
        else
            draft_variable(draft, "wave_at", 1);
        emit_leans(draft);
    }

    // Each row of heats has a 0 before it and after it.
    byte_run_t matrix = {asm_at(draft_variable(draft, "zero", 1), 0), 1}, zero_page = {0};
    for (uint32_t y = draft->plan->top; y <= draft->fire->area.height; y++) {
        const plan_row_t *row = &draft->plan->rows[y];
        const uint32_t bytes = row->span.end - row->span.first + 1U;
        if (row->home == HOME_MATRIX) {
            draft_variable(draft, row_heats(draft, y)->name, bytes);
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

// The sums of the listing, and those without a wave, need the carry cleared once.
static void emit_start(const draft_t *draft, asm_list_t *list) {
    if (is_listing(draft) || !draft->fire->wave_length)
        asm_code(list, "clc");
}

static void emit_lean(const draft_t *draft, asm_list_t *list, uint32_t y) {
    if (!draft->fire->wave_length)
        return;
    if (is_listing(draft))
        asm_code(list, "ldx addpatt+%u", y);
    else
        asm_code(list, "ldy wave_at : ldx leans%u+%u,y", 2 * draft->plan->rows[y + 1].stride, y);
}

static void emit_calls(draft_t *draft, asm_list_t *list, uint32_t end) {
    emit_start(draft, list);
    for (uint32_t y = draft->plan->top; y < end; y++) {
        emit_lean(draft, list, y);
        asm_instruction(list, JSR, MODE_ABS, asm_at(kernel_row(draft, y), 0));
    }
}

uint32_t kernel_call_at(draft_t *draft, uint32_t y) {
    asm_list_t calls = asm_section(&draft->code);
    emit_calls(draft, &calls, y + 1);
    return asm_end(&calls, 0) - 2;
}

uint32_t emit_kernel_calls(draft_t *draft) {
    const plan_t *plan = draft->plan;
    routine_t kernel = {.list = asm_section(&draft->code)};
    if (calls_rows(draft))
        kernel = draft_routine(draft, "kernel", "Spreads the heat, from the top row down.");
    emit_calls(draft, &kernel.list, draft->fire->area.height);
    uint32_t cycles = calls_rows(draft) ? draft_keep(draft, &kernel) : routine_close(&kernel);
    for (uint32_t y = plan->top; y < draft->fire->area.height; y++) {
        if (calls_rows(draft))
            cycles += asm_cycles(RTS, MODE_IMPLIED);
        else
            cycles -=
                asm_cycles(JSR, MODE_ABS) - (is_strided(&plan->rows[y]) ? asm_cycles(JMP, MODE_ABS) : 0);
        for (uint32_t x = plan->rows[y].span.first; x < plan->rows[y].span.end; x++)
            cycles += plan_cell(plan, x, y)->code.cycles;
    }
    return cycles;
}

static asm_operand_t fill_hole(draft_t *draft, const cell_instruction_t *instruction, uint32_t x,
                               uint32_t y) {
    const cell_operand_t *operand = &instruction->operand;
    switch (operand->hole) {
    case HOLE_SELF: return kernel_heat(draft, (int32_t)x, y);
    case HOLE_LEFT:
    case HOLE_BELOW:
    case HOLE_RIGHT: return kernel_heat(draft, (int32_t)x + (int32_t)operand->hole - HOLE_BELOW, y + 1);
    case HOLE_COOLING: return asm_at(asm_symbol(&draft->code, "subtab%u", draft->fire->cooling[y][x]), 0);
    case HOLE_CODE:
        return (asm_operand_t){.offset = operand->offset - (int32_t)instruction->at, .from_here = true};
    default: break;
    }
    asm_operand_t filled = kernel_base_operand(draft, instruction);
    if (operand->hole == HOLE_PLACE)
        filled.offset += (int32_t)kernel_place(draft->fire, x, y);
    return filled;
}

asm_operand_t kernel_base_operand(draft_t *draft, const cell_instruction_t *instruction) {
    const char *name = instruction->operand.symbol;
    return (asm_operand_t){.symbol = name ? asm_symbol(&draft->code, "%s", name) : NULL,
                           .offset = instruction->operand.offset,
                           .from_here = instruction->mode == MODE_RELATIVE};
}

static void emit_cell(draft_t *draft, uint32_t x, uint32_t y) {
    const cell_template_t *template = &plan_cell(draft->plan, x, y)->code;
    asm_list_t *code = &draft->code;
    const uint32_t heat_at = template->heat.hole == HOLE_CODE ? (uint32_t) template->heat.offset : 0;
    for (uint32_t i = 0; i < template->count; i++) {
        const cell_instruction_t *instruction = &template->instructions[i];
        if (instruction->at + 1 == heat_at)
            asm_operand_label(code, cell_label(draft, x, y));
        asm_instruction(code, instruction->mnemonic, instruction->mode, fill_hole(draft, instruction, x, y));
    }
    const uint32_t padding_at = template->size - template->padding;
    if (heat_at > 0 && heat_at >= padding_at) {
        asm_space(code, heat_at - padding_at);
        asm_label(code, cell_label(draft, x, y));
        asm_space(code, template->size - heat_at);
    } else {
        asm_space(code, template->padding);
    }
}

static bool has_miscounted_branch(const plan_t *plan, uint32_t y, uint32_t address) {
    for (uint32_t x = plan->rows[y].span.first; x < plan->rows[y].span.end; x++) {
        const cell_template_t *template = &plan_cell(plan, x, y)->code;
        for (uint32_t i = 0; i < template->count; i++)
            if (template->instructions[i].mode == MODE_RELATIVE &&
                branch_is_miscounted(address + template->instructions[i].at))
                return true;
        address += template->size;
    }
    return false;
}

// The bytes to leave before a row whose first cell would otherwise start at `address`, `head` bytes after
// its entry. Where a strided row's neighbours would keep their heat, there must be a 0.
static uint32_t gap_before(const plan_t *plan, uint32_t y, uint32_t address, uint32_t head) {
    const uint32_t least =
        is_strided(&plan->rows[y]) ? plan->rows[y].stride - heat_offset(plan, y) - head : 0;
    for (uint32_t gap = least; gap < least + ASM_PAGE; gap++)
        if (!has_miscounted_branch(plan, y, address + gap))
            return gap;
    return least;
}

// The bytes from the end of a row to past that 0, of which `tail` are code.
static uint32_t gap_after(const plan_t *plan, uint32_t y, uint32_t tail) {
    return is_strided(&plan->rows[y]) ? heat_offset(plan, y) + 1 - tail : 0;
}

static uint32_t row_size(const plan_t *plan, uint32_t y) {
    return plan_offset(plan, plan->rows[y].span.end, y);
}

static void comment_on_row(draft_t *draft, uint32_t y) {
    static const char *const homes[] = {"in memory", "in zero page", "in the operands"};
    const plan_row_t *row = &draft->plan->rows[y];
    const bool on_screen = draft->fire->settings->display == DISPLAY_PLAIN && !is_listing(draft);
    asm_blank(&draft->code);
    asm_comment(&draft->code, "Row %u, columns %u-%u, heat %s", y, row->span.first, row->span.end - 1U,
                on_screen ? "on the screen" : homes[row->home]);
}

static void reserve_rows(draft_t *draft) {
    const plan_t *plan = draft->plan;
    asm_list_t *work = &draft->work;
    draft_variable(draft, "rows", 1);
    uint32_t address = asm_end(work, 0);
    for (uint32_t y = plan->top; y < draft->fire->area.height; y++) {
        const uint32_t gap = gap_before(plan, y, address, 0),
                       size = row_size(plan, y) + 1 + gap_after(plan, y, 1);
        asm_space(work, gap);
        draft_variable(draft, kernel_row(draft, y)->name, size);
        address += gap + size;
    }
}

// Ends the row above, which falls through to this one if nothing lies between.
static uint32_t emit_link(draft_t *draft, uint32_t y, uint32_t address, uint32_t head) {
    const plan_t *plan = draft->plan;
    if (!calls_rows(draft) && y < draft->fire->area.height && !is_strided(&plan->rows[y - 1]) &&
        gap_before(plan, y, address + head, head) == 0)
        return address;
    const bool returns = calls_rows(draft) || y == draft->fire->area.height;
    const asm_mode_t mode = returns ? MODE_IMPLIED : MODE_ABS;
    asm_instruction(&draft->code, returns ? RTS : JMP, mode,
                    asm_at(returns ? NULL : kernel_row(draft, y), 0));
    const uint32_t gap = gap_after(plan, y - 1, asm_size(mode));
    asm_space(&draft->code, gap);
    return address + asm_size(mode) + gap;
}

void emit_rows(draft_t *draft, uint32_t address) {
    const plan_t *plan = draft->plan;
    const uint32_t height = draft->fire->area.height;
    if (draft_unrolls(draft)) {
        reserve_rows(draft);
        return;
    }
    if (plan->top == height) {
        if (!calls_rows(draft))
            asm_code(&draft->code, "kernel: rts");
        return;
    }
    for (uint32_t y = plan->top; y < height; y++) {
        asm_list_t head = asm_section(&draft->code);
        if (!calls_rows(draft) && y == plan->top) {
            asm_code(&head, "kernel:");
            emit_start(draft, &head);
        }
        asm_label(&head, kernel_row(draft, y));
        if (!calls_rows(draft))
            emit_lean(draft, &head, y);
        const uint32_t head_size = asm_end(&head, 0);
        if (y > plan->top)
            address = emit_link(draft, y, address, head_size);
        const uint32_t gap = gap_before(plan, y, address + head_size, head_size);
        asm_space(&draft->code, gap);
        comment_on_row(draft, y);
        asm_append(&draft->code, &head);
        for (uint32_t x = plan->rows[y].span.first; x < plan->rows[y].span.end; x++)
            emit_cell(draft, x, y);
        address += gap + head_size + row_size(plan, y);
    }
    emit_link(draft, height, address, 0);
}
