// The run-time unroller copies the same templates that the generator prints, and fills their holes. It goes
// from the bottom row up, so that it knows where the heats below each cell lie.
#include "c64/codegen/emit_kernel.h"
#include "c64/codegen/emit_parts.h"

// A byte of a row's recipe is a template to use from here on, or up to 8 cells and their cooling.
enum { RECIPE_MAX_CELLS = 8, RECIPE_TEMPLATE = 0x80, RECIPE_END = 0xFF };

typedef ARRAY_OF(asm_operand_t) values_t;

// The unroller keeps a word for each hole.
static uint32_t word_of(cell_hole_t hole) {
    return 2 * hole;
}

static void add_byte(codegen_t *draft, values_t *values, uint32_t byte) {
    ARRAY_PUSH(draft->arena, values, asm_at(NULL, (int32_t)byte));
}

static void add_word(codegen_t *draft, values_t *values, asm_operand_t word) {
    for (word.part = PART_LOW; word.part <= PART_HIGH; word.part++)
        ARRAY_PUSH(draft->arena, values, word);
}

static void emit_template(codegen_t *draft, const cell_template_t *template) {
    values_t holes = {0};
    add_byte(draft, &holes, word_of(template->heat.hole));
    add_word(draft, &holes, kernel_base_operand(draft, &(cell_instruction_t){.operand = template->heat}));
    for (uint32_t i = 0; i < template->count; i++) {
        const cell_instruction_t *instruction = &template->instructions[i];
        asm_instruction(&draft->tables, instruction->mnemonic, instruction->mode,
                        kernel_base_operand(draft, instruction));
        if (instruction->operand.hole != HOLE_NONE) {
            add_byte(draft, &holes, word_of(instruction->operand.hole));
            add_byte(draft, &holes, instruction->at + 1);
        }
    }
    add_byte(draft, &holes, word_of(HOLE_NONE));
    asm_space(&draft->tables, template->padding);
    asm_values(&draft->tables, holes.items, holes.count);
}

static void emit_templates(codegen_t *draft) {
    const plan_t *plan = draft->plan;
    values_t lows = {0}, highs = {0}, sizes = {0};
    for (size_t i = 0; i < plan->templates.count; i++) {
        const char *name = arena_printf(draft->arena, "template%zu", i);
        codegen_table(
            draft, &draft->tables, name,
            i > 0 ? NULL
                  : "Each template is a cell's code; a hole and a word that add up to the address of its\n"
                    "heat; and a hole and a place for each operand to add it to, ending with 0");
        emit_template(draft, &plan->templates.items[i].code);
        ARRAY_PUSH(draft->arena, &lows, codegen_byte_of(draft, name, PART_LOW));
        ARRAY_PUSH(draft->arena, &highs, codegen_byte_of(draft, name, PART_HIGH));
        add_byte(draft, &sizes, plan->templates.items[i].code.size);
    }
    codegen_table(draft, &draft->tables, "template_lows", NULL);
    asm_values(&draft->tables, lows.items, lows.count);
    codegen_table(draft, &draft->tables, "template_highs", NULL);
    asm_values(&draft->tables, highs.items, highs.count);
    codegen_table(draft, &draft->tables, "template_sizes", NULL);
    asm_values(&draft->tables, sizes.items, sizes.count);
}

static void emit_cells(codegen_t *draft, uint32_t y) {
    const plan_row_t *row = &draft->plan->rows[y];
    static const uint8_t no_cooling[SCREEN_COLUMNS];
    const uint8_t *cooling = y < draft->fire->area.height ? draft->fire->cooling[y] : no_cooling;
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
    asm_bytes(&draft->tables, bytes, count, 16);
}

static void emit_recipe(codegen_t *draft) {
    const uint32_t height = draft->fire->area.height;
    codegen_table(
        draft, &draft->tables, "recipe",
        "For each row from the source up: its place among the heats, the first cell's code, screen\n"
        "offset and heat, and the 0 before it; then templates ($80 and up) and runs of cells (16\n"
        "times one less than the count, plus the cooling) up to $FF; then the 0 after it");
    for (uint32_t y = height + 1; y-- > draft->plan->top;) {
        const columns_t span = draft->plan->rows[y].span;
        const asm_operand_t before = kernel_heat(draft, span.first - 1, y);
        values_t start = {0}, end = {0};
        add_byte(draft, &start, 2 * (span.first + y));
        // The source has no code, but it is given an rts like any row.
        add_word(draft, &start,
                 asm_at(y < height ? kernel_row(draft, y) : asm_symbol(&draft->code, "rows"), 0));
        add_word(draft, &start, asm_at(NULL, (int32_t)fire_place(draft->fire, span.first, y)));
        add_word(draft, &start, asm_at(before.symbol, before.offset + 1));
        add_word(draft, &start, before);
        asm_values(&draft->tables, start.items, start.count);
        emit_cells(draft, y);
        add_word(draft, &end, kernel_heat(draft, span.end, y));
        asm_values(&draft->tables, end.items, end.count);
    }
    asm_bytes(&draft->tables, (uint8_t[]){RECIPE_END}, 1, 1);
}

static void emit_cell_maker(codegen_t *draft) {
    const uint32_t code = word_of(HOLE_CODE), self = word_of(HOLE_SELF);
    routine_t routine = routine_open(&draft->code, false, "unroll_cell", "Writes one cell.");
    CODE(&routine,
         "ldy heat_at : ldx #0\n"
         "unroll_below: lda heats,y : sta holes+%u,x : iny : inx : cpx #6 : bne unroll_below\n"
         "jsr aim_at_code : ldy template_size : beq unroll_heat\n"
         "unroll_copy: dey : lda (from),y : sta (to),y : tya : bne unroll_copy",
         word_of(HOLE_LEFT));
    CODE(&routine,
         "unroll_heat: ldy template_size : lda (from),y : tax : clc\n"
         "iny : lda (from),y : adc holes,x : sta holes+%u\n"
         "iny : lda (from),y : adc holes+1,x : sta holes+%u\n"
         "unroll_hole: iny : lda (from),y : beq unroll_filled\n"
         "tax : iny : sty hole_at : lda (from),y : tay : clc\n"
         "lda (to),y : adc holes,x : sta (to),y : iny\n"
         "lda (to),y : adc holes+1,x : sta (to),y ; adds 0 to the opcode after a zero-page operand\n"
         "hole_at= ldy #0 : bne unroll_hole",
         self, self + 1);
    CODE(&routine,
         "unroll_filled: clc : lda holes+%u : adc template_size : sta holes+%u : bcc *+5 : inc holes+%u",
         code, code, code + 1);
    for (cell_hole_t hole = HOLE_PLACE; hole <= HOLE_MATRIX; hole++)
        CODE(&routine, "inc holes+%u : bne *+5 : inc holes+%u", word_of(hole), word_of(hole) + 1);
    // Each row's addresses lie one place before those of the row below, and overwrite what is done with.
    CODE(&routine,
         "lda holes+%u : ldx holes+%u\n"
         "note_heat: ldy heat_at : sta heats,y : txa : sta heats+1,y : iny : iny : sty heat_at",
         self, self + 1);
    codegen_keep(draft, &routine);
}

static void emit_helpers(codegen_t *draft) {
    routine_t margin = routine_open(&draft->code, false, "unroll_margin", "Clears the heat beside a row.");
    CODE(&margin,
         "jsr read_recipe : sta to : jsr read_recipe : sta to+1 : tax\n"
         "lda to : jsr note_heat : lda #0 : tay : sta (to),y ; last, as it may be the pointer itself");
    codegen_keep(draft, &margin);
    routine_t aim = routine_open(&draft->code, false, "aim_at_code", NULL);
    CODE(&aim, "lda holes+%u : sta to : lda holes+%u : sta to+1", word_of(HOLE_CODE), word_of(HOLE_CODE) + 1);
    codegen_keep(draft, &aim);
    routine_t read = routine_open(&draft->code, false, "read_recipe", NULL);
    CODE(&read, "inc recipe_at : bne *+5 : inc recipe_at+1 : recipe_at= lda $FFFF");
    codegen_keep(draft, &read);
}

void emit_unroller(codegen_t *draft, uint32_t zero_page) {
    asm_constant(&draft->constants, asm_symbol(&draft->code, "from"), asm_at(NULL, (int32_t)zero_page));
    asm_remark(&draft->constants, "two pointers, only while the rows are rolled out");
    asm_constant(&draft->constants, asm_symbol(&draft->code, "to"), asm_at(NULL, (int32_t)zero_page + 2));
    codegen_variable(draft, "holes", word_of(HOLE_COUNT));
    codegen_variable(draft, "heats", 2 * (SCREEN_COLUMNS + SCREEN_ROWS + 3));
    codegen_variable(draft, "heat_at", 1);
    codegen_variable(draft, "template_size", 1);
    codegen_variable(draft, "cells_left", 1);

    const uint32_t cooling = word_of(HOLE_COOLING);
    routine_t routine = routine_open(&draft->code, false, "unroll", "Rolls the rows out from the recipe.");
    CODE(&routine,
         "lda #<recipe-1 : sta recipe_at : lda #>recipe-1 : sta recipe_at+1\n"
         "lda #0 : sta holes : sta holes+1 : sta holes+%u\n"
         "unroll_row: jsr read_recipe : cmp #$%02X : beq unrolled : sta heat_at : ldx #0\n"
         "unroll_start: jsr read_recipe : sta holes+%u,x : inx : cpx #6 : bne unroll_start\n"
         "jsr unroll_margin",
         cooling, RECIPE_END, word_of(HOLE_CODE));
    CODE(&routine,
         "unroll_next: jsr read_recipe : tax : bmi unroll_template\n"
         "and #15 : sta holes+%u : txa : lsr : lsr : lsr : lsr : sta cells_left\n"
         "unroll_run: jsr unroll_cell : dec cells_left : bpl unroll_run : bmi unroll_next\n"
         "unroll_template: cmp #$%02X : beq unroll_end : and #$7F : tax\n"
         "lda template_lows,x : sta from : lda template_highs,x : sta from+1\n"
         "lda template_sizes,x : sta template_size : jmp unroll_next\n"
         "unroll_end: jsr aim_at_code : ldy #0 : lda #$%02X : sta (to),y\n"
         "jsr unroll_margin : jmp unroll_row\n"
         "unrolled:",
         cooling + 1, RECIPE_END, asm_opcode(RTS, MODE_IMPLIED));
    codegen_keep(draft, &routine);
    emit_cell_maker(draft);
    emit_helpers(draft);
    emit_templates(draft);
    emit_recipe(draft);
}
