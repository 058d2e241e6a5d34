#include "c64/codegen/emit_slopes.h"

#include "c64/codegen/emit_ramps.h"

// Pages are named after their level and, if ramps differ in them, the first scene that has them.
static const char *page_name(const codegen_t *gen, uint32_t level, size_t scene) {
    return ramp_part_varies(gen, RAMP_SLOPES) ? arena_printf(gen->arena, "slope%u_%zu", level, scene)
                                              : arena_printf(gen->arena, "slope%u", level);
}

static asm_operand_t page_number(codegen_t *gen, const char *name) {
    return (asm_operand_t){.symbol = asm_symbol(&gen->code, "%s", name), .part = PART_HIGH};
}

static void emit_runs(codegen_t *gen, const char *name, const uint8_t *codes) {
    asm_split(&gen->work_pages);
    codegen_work_page(gen, name);
    const asm_operand_t page = page_number(gen, name);
    asm_values(&gen->tables, &page, 1);
    uint8_t runs[2 * RAMP_SUMS];
    size_t count = 0;
    for (uint32_t end = 1; end <= RAMP_SUMS; end++) {
        if (end < RAMP_SUMS && codes[end] == codes[end - 1])
            continue;
        runs[count++] = (uint8_t)end;
        runs[count++] = codes[end - 1];
    }
    asm_bytes(&gen->tables, runs, count, 16);
}

static void emit_whole(codegen_t *gen, const char *name, const uint8_t *codes) {
    codegen_table(gen, &gen->pages, name,
                  "Screen code of a sloped cell by sum, for one level of the sum above");
    asm_bytes(&gen->pages, codes, RAMP_SUMS, 16);
}

static void emit_each_page(codegen_t *gen, void (*emit)(codegen_t *, const char *, const uint8_t *)) {
    const fire_t *fire = gen->fire;
    for (size_t scene = 0; scene < fire->scenes.count; scene++) {
        if (fire_first_with_slopes(fire, scene) != scene)
            continue;
        for (uint32_t level = 0; level < fire->slopes.level_count; level++)
            emit(gen, page_name(gen, level, scene), fire->scenes.items[scene].ramp->slope_pages[level].codes);
    }
}

// As runs the pages take a third of the room in the file, but more memory in all. That pays where the file is
// to be small, or where the work area may lie under the KERNAL.
void emit_slope_pages(codegen_t *gen, routine_t *init) {
    if (!gen->standalone && !codegen_unrolls(gen) && !gen->fire->settings->memory.has_work) {
        emit_each_page(gen, emit_whole);
        return;
    }
    codegen_table(gen, &gen->tables, "slope_runs",
                  "Screen codes of sloped cells by sum, for each level of the sum above: the page, then the\n"
                  "end and the code of each run. The page 0 ends the list.");
    emit_each_page(gen, emit_runs);
    asm_bytes(&gen->tables, (uint8_t[]){0}, 1, 1);

    routine_t routine =
        routine_open(&gen->code, false, "unpack_slopes", "Fills the pages of the sloped cells.");
    CODE(&routine, "             lda #<slope_runs-1\n"
                   "             sta slope_at\n"
                   "             lda #>slope_runs-1\n"
                   "             sta slope_at+1\n"
                   "             ldy #0\n"
                   "unpack_page: jsr read_slope\n"
                   "             beq unpacked\n"
                   "             sta unpack_to+1\n"
                   "unpack_run:  jsr read_slope\n"
                   "             sta unpack_end\n"
                   "             jsr read_slope\n"
                   "unpack_code:\n"
                   "unpack_to=   sta $FF00,y\n"
                   "             iny\n"
                   "unpack_end=  cpy #0\n"
                   "             bne unpack_code\n"
                   "             tya\n"
                   "             bne unpack_run\n"
                   "             beq unpack_page\n"
                   "read_slope:  inc slope_at\n"
                   "             bne @read\n"
                   "             inc slope_at+1\n"
                   "@read:\n"
                   "slope_at=    lda $FFFF\n"
                   "unpacked:");
    codegen_add_routine(gen, &routine);
    CODE(init, "jsr unpack_slopes");
}

// A cell that is skipped leaves the one below it with the page of level 0, so that page may not move.
void emit_slopes_of_scene(codegen_t *gen, routine_t *routine, size_t scene, bool vary) {
    scene = fire_first_with_slopes(gen->fire, scene);
    const char *name = vary ? arena_printf(gen->arena, "slope_pages%zu", scene) : "slope_pages";
    if (!asm_find(&gen->pages, name)) {
        asm_operand_t pages[RAMP_SUMS];
        for (uint32_t sum = 0; sum < RAMP_SUMS; sum++) {
            const uint32_t level = gen->fire->slopes.levels[sum];
            pages[sum] = page_number(gen, level == 0 ? "slope0" : page_name(gen, level, scene));
        }
        codegen_table(gen, &gen->pages, name,
                      "By sum, the page in which the cell below looks up its screen code");
        asm_values(&gen->pages, pages, RAMP_SUMS);
    }
    if (!vary)
        return;
    emit_page_copy(gen, routine, name, "slope_pages");
    emit_page_copy(gen, routine, page_name(gen, 0, scene), "slope0");
}
