// The tables that the run-time unroller reads: the templates of the cells, and the recipe of the rows.
#include "c64/codegen/emit_kernel.h"
#include "c64/codegen/emit_parts.h"
#include "c64/codegen/recipe.h"

typedef ARRAY_OF(asm_operand_t) operand_list_t;

static void add_byte(codegen_t *gen, operand_list_t *values, uint32_t byte) {
    ARRAY_PUSH(gen->arena, values, asm_at(NULL, (int32_t)byte));
}

static void add_word(codegen_t *gen, operand_list_t *values, asm_operand_t word) {
    for (word.part = PART_LOW; word.part <= PART_HIGH; word.part++)
        ARRAY_PUSH(gen->arena, values, word);
}

static void emit_template(codegen_t *gen, const cell_template_t *template) {
    operand_list_t holes = {0};
    add_byte(gen, &holes, hole_word(template->heat.hole));
    add_word(gen, &holes, kernel_base_operand(gen, &(cell_instruction_t){.operand = template->heat}));
    for (uint32_t i = 0; i < template->count; i++) {
        const cell_instruction_t *instruction = &template->instructions[i];
        asm_instruction(&gen->tables, instruction->mnemonic, instruction->mode,
                        kernel_base_operand(gen, instruction));
        if (instruction->operand.hole != HOLE_NONE) {
            add_byte(gen, &holes, hole_word(instruction->operand.hole));
            add_byte(gen, &holes, instruction->at + 1);
        }
    }
    add_byte(gen, &holes, hole_word(HOLE_NONE));
    asm_space(&gen->tables, template->padding);
    asm_values(&gen->tables, holes.items, holes.count);
}

static void emit_templates(codegen_t *gen) {
    const plan_t *plan = gen->plan;
    operand_list_t addresses = {0}, sizes = {0}, pages = {0};
    for (size_t i = 0; i < plan->templates.count; i++) {
        const char *name = arena_printf(gen->arena, "template%zu", i);
        codegen_table(
            gen, &gen->tables, name,
            i > 0 ? NULL
                  : "Each template is a cell's code; a hole and a word that add up to the address of its\n"
                    "heat; and a hole and a place for each operand to add it to, ending with 0");
        emit_template(gen, &plan->templates.items[i].code);
        ARRAY_PUSH(gen->arena, &addresses, asm_at(asm_find(&gen->tables, name), 0));
        add_byte(gen, &sizes, plan->templates.items[i].code.size);
        add_byte(gen, &pages, plan->templates.items[i].code.page_at);
    }
    codegen_address_tables(gen, "template", addresses.items, addresses.count, NULL);
    codegen_table(gen, &gen->tables, "template_sizes", NULL);
    asm_values(&gen->tables, sizes.items, sizes.count);
    if (!plan_has_slopes(plan))
        return;
    codegen_table(gen, &gen->tables, "template_pages", "Where a sloped cell has the page of its lookup");
    asm_values(&gen->tables, pages.items, pages.count);
}

static void emit_cells(codegen_t *gen, uint32_t y) {
    const plan_row_t *row = &gen->plan->rows[y];
    static const uint8_t no_cooling[SCREEN_COLUMNS];
    const uint8_t *cooling = y < gen->fire->area.height ? gen->fire->cooling[y] : no_cooling;
    uint8_t bytes[2 * SCREEN_COLUMNS + 1];
    size_t count = 0;
    for (uint32_t x = row->span.first, cells; x < row->span.end; x += cells) {
        if (x == row->span.first || row->templates[x] != row->templates[x - 1])
            bytes[count++] = (uint8_t)(RECIPE_TEMPLATE + row->templates[x]);
        for (cells = 1; cells < RECIPE_MAX_CELLS && x + cells < row->span.end; cells++)
            if (row->templates[x + cells] != row->templates[x] || cooling[x + cells] != cooling[x])
                break;
        bytes[count++] = (uint8_t)((cells - 1) << 4 | cooling[x]);
    }
    bytes[count++] = RECIPE_END;
    asm_bytes(&gen->tables, bytes, count, 16);
}

static void emit_recipe(codegen_t *gen) {
    const uint32_t height = gen->fire->area.height;
    codegen_table(
        gen, &gen->tables, "recipe",
        "For each row from the source up: its place among the heats, the first cell's code, screen\n"
        "offset and heat, and the 0 before it; then templates ($80 and up) and runs of cells (16\n"
        "times one less than the count, plus the cooling) up to $FF; then the 0 after it");
    for (uint32_t y = height + 1; y-- > gen->plan->top;) {
        const columns_t span = gen->plan->rows[y].span;
        const asm_operand_t before = kernel_heat(gen, span.first - 1, y);
        operand_list_t start = {0}, end = {0};
        add_byte(gen, &start, 2 * (span.first + y));
        // The source has no code, but it is given an rts like any row.
        add_word(gen, &start, asm_at(y < height ? kernel_row(gen, y) : asm_symbol(&gen->code, "rows"), 0));
        add_word(gen, &start, asm_at(NULL, (int32_t)fire_screen_offset(gen->fire, span.first, y)));
        add_word(gen, &start, asm_at(before.symbol, before.offset + 1));
        add_word(gen, &start, before);
        asm_values(&gen->tables, start.items, start.count);
        emit_cells(gen, y);
        add_word(gen, &end, kernel_heat(gen, span.end, y));
        asm_values(&gen->tables, end.items, end.count);
    }
    asm_bytes(&gen->tables, (uint8_t[]){RECIPE_END}, 1, 1);
}

void emit_unroller_tables(codegen_t *gen) {
    emit_templates(gen);
    emit_recipe(gen);
}
