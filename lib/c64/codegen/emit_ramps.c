#include "c64/codegen/emit_parts.h"

#include <string.h>

// What showing a ramp takes. The parts that are the same for every scene are left to fire_init.
typedef enum {
    RAMP_BACKGROUNDS,
    RAMP_SURROUND, // the border, and the cells that are not the fire's
    RAMP_CHARCODES,
    RAMP_COLCODES,
    RAMP_SKIPS,
    RAMP_CODE_COLORS,
    RAMP_COLD_COLOR,
    RAMP_COLD_CODE,
    RAMP_PART_COUNT
} ramp_part_t;

typedef struct {
    uint8_t bytes[RAMP_SUMS];
} part_t;

static bool is_plain(const codegen_t *draft) {
    return draft->fire->settings->display == DISPLAY_PLAIN;
}

static part_t part_of(const codegen_t *draft, const ramp_t *ramp, ramp_part_t which) {
    part_t part = {0};
    switch (which) {
    case RAMP_BACKGROUNDS:
        memcpy(part.bytes, ramp->backgrounds, is_plain(draft) ? 1 : ECM_BACKGROUNDS);
        break;
    case RAMP_SURROUND: part.bytes[0] = ramp->first_color; break;
    case RAMP_CHARCODES: memcpy(part.bytes, ramp->charcodes, RAMP_SUMS); break;
    case RAMP_COLCODES: memcpy(part.bytes, ramp->colcodes, RAMP_SUMS); break;
    case RAMP_SKIPS:
        for (size_t sum = 0; sum < RAMP_SUMS; sum++)
            part.bytes[sum] = asm_opcode(cell_skip_for(ramp->charcodes[sum]), MODE_RELATIVE);
        break;
    case RAMP_CODE_COLORS: colors_by_code(ramp, part.bytes); break;
    case RAMP_COLD_COLOR: part.bytes[0] = ramp->colcodes[0]; break;
    default: part.bytes[0] = is_plain(draft) ? 0 : ramp->charcodes[0];
    }
    return part;
}

// The first scene whose ramp has the same part as this scene's.
static size_t first_with_part(const codegen_t *draft, size_t scene, ramp_part_t which) {
    const part_t part = part_of(draft, draft->fire->scenes.items[scene].ramp, which);
    for (size_t i = 0;; i++) {
        const part_t other = part_of(draft, draft->fire->scenes.items[i].ramp, which);
        if (memcmp(&other, &part, sizeof part) == 0)
            return i;
    }
}

static bool is_used(const codegen_t *draft, ramp_part_t which) {
    const bool watches = plan_shows(draft->plan, SHOW_CHANGE);
    switch (which) {
    case RAMP_SURROUND: return draft->standalone;
    case RAMP_CHARCODES: return !is_plain(draft);
    case RAMP_COLCODES: return watches || plan_shows(draft->plan, SHOW_COLOR);
    case RAMP_SKIPS: return watches;
    case RAMP_CODE_COLORS: return draft->plan->recolorings > 0;
    default: return true;
    }
}

static bool varies(const codegen_t *draft, ramp_part_t which) {
    for (size_t i = 1; i < draft->fire->scenes.count; i++)
        if (first_with_part(draft, i, which) > 0)
            return true;
    return false;
}

static uint32_t first_with_ramp(const fire_t *fire, const ramp_t *ramp) {
    uint32_t first = 0;
    while (!ramps_equal(fire->scenes.items[first].ramp, ramp))
        first++;
    return first;
}

static void emit_backgrounds(codegen_t *draft, routine_t *routine, const part_t *part) {
    if (!codegen_owns_vic(draft) && !asm_find(&draft->work, "backgrounds"))
        codegen_variable(draft, "backgrounds", ECM_BACKGROUNDS)->exported = true;
    // The host is given four in any case.
    const uint32_t count = is_plain(draft) && codegen_owns_vic(draft) ? 1 : ECM_BACKGROUNDS;
    for (uint32_t i = 0; i < count; i++)
        CODE(routine, codegen_owns_vic(draft) ? "lda #%u : sta $D021+%u" : "lda #%u : sta backgrounds+%u",
             part->bytes[i], i);
}

static void emit_charcodes(codegen_t *draft, routine_t *routine, size_t scene) {
    const bool copied = varies(draft, RAMP_CHARCODES);
    const char *name =
        copied ? arena_printf(draft->arena, "charcodes%zu", first_with_part(draft, scene, RAMP_CHARCODES))
               : "charcodes";
    if (!asm_find(&draft->pages, name)) {
        codegen_table(draft, &draft->pages, name, "Screen code by sum");
        asm_bytes(&draft->pages, draft->fire->scenes.items[scene].ramp->charcodes, RAMP_SUMS, 16);
    }
    if (!copied)
        return;
    if (!asm_find(&draft->work, "charcodes"))
        codegen_work_page(draft, "charcodes");
    const uint32_t quarter = RAMP_SUMS / 4;
    CODE(routine, "ldx #%u", quarter - 1);
    const mark_t loop = routine_loop(routine, "copy_charcodes");
    for (uint32_t at = 0; at < RAMP_SUMS; at += quarter)
        CODE(routine, "lda %s+%u,x : sta charcodes+%u,x", name, at, at);
    CODE(routine, "dex");
    routine_again(routine, loop, BPL, quarter);
}

// These tables have few runs, so filling them is quicker and smaller than copying.
static void emit_runs(codegen_t *draft, routine_t *routine, const ramp_t *ramp, ramp_part_t which) {
    const char *name = which == RAMP_SKIPS ? "skips" : which == RAMP_COLCODES ? "colcodes" : "code_colors";
    const part_t part = part_of(draft, ramp, which);
    if (!asm_find(&draft->work, name))
        codegen_work_page(draft, name);
    uint32_t start = 0;
    for (uint32_t end = 1; end <= RAMP_SUMS; end++) {
        if (end < RAMP_SUMS && part.bytes[end] == part.bytes[start])
            continue;
        CODE(routine, "lda #%u ; %s", part.bytes[start],
             which == RAMP_SKIPS ? asm_mnemonic_name(cell_skip_for(ramp->charcodes[start]))
                                 : vic_color_names[part.bytes[start]]);
        routine_fill(routine,
                     &(byte_run_t){asm_at(asm_find(&draft->work, name), (int32_t)start), end - start}, 1);
        start = end;
    }
}

// Stores A in `matrix`, for each of the fire's cells or else for each of the others.
static void emit_paint(codegen_t *draft, routine_t *routine, const char *matrix, bool own) {
    byte_run_t runs[SCREEN_CELLS / 2];
    size_t count = 0;
    for (uint32_t place = 0; place < SCREEN_CELLS; place++) {
        if (fire_shows_at(draft->fire, place) != own)
            continue;
        if (place == 0 || fire_shows_at(draft->fire, place - 1) != own)
            runs[count++] = (byte_run_t){asm_at(asm_symbol(&draft->code, "%s", matrix), (int32_t)place), 0};
        runs[count - 1].length++;
    }
    routine_fill(routine, runs, count);
}

static routine_t painter(codegen_t *draft, const char *name, const char *matrix, bool own) {
    routine_t routine = codegen_routine(draft, name,
                                        own ? "Stores A in each of the fire's cells."
                                            : "Colours the border and the other cells.");
    if (!own)
        CODE(&routine, "sta $D020");
    emit_paint(draft, &routine, matrix, own);
    return routine;
}

static void emit_part(codegen_t *draft, routine_t *routine, size_t scene, ramp_part_t which) {
    const part_t part = part_of(draft, draft->fire->scenes.items[scene].ramp, which);
    switch (which) {
    case RAMP_BACKGROUNDS: emit_backgrounds(draft, routine, &part); break;
    case RAMP_SURROUND:
        CODE(routine, "lda #%u", part.bytes[0]);
        routine_call(routine, "paint_surround", draft->surround_cycles);
        break;
    case RAMP_CHARCODES: emit_charcodes(draft, routine, scene); break;
    case RAMP_COLCODES:
    case RAMP_CODE_COLORS:
    case RAMP_SKIPS: emit_runs(draft, routine, draft->fire->scenes.items[scene].ramp, which); break;
    default:
        CODE(routine, "lda #%u", part.bytes[0]);
        routine_call(routine, which == RAMP_COLD_COLOR ? "paint_colors" : "paint_screen",
                     draft->paint_cycles);
    }
}

static void emit_parts(codegen_t *draft, routine_t *routine, size_t scene, bool varying) {
    for (ramp_part_t which = 0; which < RAMP_PART_COUNT; which++)
        if (is_used(draft, which) && varies(draft, which) == varying)
            emit_part(draft, routine, scene, which);
}

// The glyphs are nested, so the first glyph that has each pixel describes them all.
static void emit_charset(codegen_t *draft, routine_t *init) {
    uint8_t firsts[GLYPH_PIXELS] = {0};
    for (uint32_t pixel = 0; pixel < GLYPH_PIXELS; pixel++)
        while (!(draft->fire->charset[firsts[pixel] * GLYPH_SIDE + pixel / GLYPH_SIDE] &
                 0x80 >> pixel % GLYPH_SIDE))
            firsts[pixel]++;
    codegen_table(draft, &draft->tables, "dither", "The first glyph that has each pixel");
    asm_bytes(&draft->tables, firsts, sizeof firsts, GLYPH_SIDE);
    codegen_variable(draft, "glyph", 1);
    codegen_variable(draft, "glyph_bits", 1);

    routine_t routine = routine_open(&draft->code, false, "make_charset", "Builds the 64 glyphs.");
    CODE(&routine,
         "lda #>charset : sta glyph_at+1 : ldy #0 : sty glyph\n"
         "next_glyph: ldx #0\n"
         "next_line: lda #1 : sta glyph_bits\n"
         "next_pixel: lda glyph : cmp dither,x : inx : rol glyph_bits : bcc next_pixel\n"
         "lda glyph_bits : glyph_at= sta charset,y : iny : bne *+5 : inc glyph_at+1\n"
         "cpx #%d : bne next_line\n"
         "inc glyph : cpx glyph : bne next_glyph",
         GLYPH_PIXELS);
    codegen_keep(draft, &routine);
    CODE(init, "jsr make_charset");
}

void emit_first_ramp(codegen_t *draft, routine_t *init) {
    emit_charset(draft, init);
    routine_t painters[] = {painter(draft, "paint_colors", "colors", true),
                            painter(draft, "paint_screen", "screen", true)};
    draft->paint_cycles = codegen_keep_alike(draft, painters, COUNT_OF(painters));
    if (draft->standalone) {
        routine_t surround = painter(draft, "paint_surround", "colors", false);
        draft->surround_cycles = codegen_keep(draft, &surround);
        CODE(init, "lda #%d ; solid, around the fire", GLYPH_SOLID);
        emit_paint(draft, init, "screen", false);
    }
    emit_parts(draft, init, 0, false);
    if (ramps_vary(draft->fire))
        CODE(init, "lda #<ramp0 : sta shown_ramp : lda #>ramp0 : sta shown_ramp+1 : jsr ramp0");
}

// Returns the cycles of the slowest.
static uint32_t emit_ramp_routines(sequencer_t *script) {
    codegen_t *draft = script->draft;
    routine_t routines[SHOW_MAX_SCENES];
    asm_operand_t addresses[SCRIPT_MAX_STAGES];
    size_t count = 0;
    for (size_t i = 0; i < script->count; i++) {
        const uint32_t scene = first_with_ramp(draft->fire, script->stages[i].scene->ramp);
        const char *name = arena_printf(draft->arena, "ramp%u", scene);
        if (!asm_find(&draft->code, name)) {
            routines[count] = codegen_routine(
                draft, name, arena_printf(draft->arena, "Changes to the ramp of scene %u.", scene));
            emit_parts(draft, &routines[count++], scene, true);
        }
        addresses[i] = asm_at(asm_find(&draft->code, name), 0);
    }
    sequencer_address(script, codegen_variable(draft, "ramp", 2)->name, SET_EACH_STAGE, addresses);
    return codegen_keep_alike(draft, routines, count);
}

void emit_ramp_and_kernel(sequencer_t *script, routine_t *step, uint32_t kernel_cycles) {
    codegen_t *draft = script->draft;
    if (!ramps_vary(draft->fire)) {
        routine_call(step, "kernel", kernel_cycles);
        return;
    }
    const uint32_t changing = emit_ramp_routines(script);
    CODE(step, "lda ramp : eor shown_ramp : sta ramp_differs : lda ramp+1 : eor shown_ramp+1 : ramp_differs= "
               "ora #0");
    mark_t changed = routine_unless(step, BEQ, "same_ramp");
    CODE(step, "lda ramp : sta shown_ramp : lda ramp+1 : sta shown_ramp+1 : shown_ramp=");
    routine_call(step, "$FFFF", changing);

    // Where the fire is out, the new ramp takes the kernel's place, and that step is no slower than others.
    const plan_desc_t *desc = &draft->plan->desc;
    const bool instead = desc->proof->changes_cold && desc->level != LEVEL_LISTING;
    if (instead)
        routine_else(step, &changed);
    else
        routine_end(step, changed);
    routine_call(step, "kernel", kernel_cycles);
    if (instead)
        routine_end(step, changed);
}
