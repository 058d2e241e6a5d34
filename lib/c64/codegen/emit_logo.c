#include "c64/codegen/emit_logo.h"

enum { SPRITE_POINTERS = 0x3F8, SHARED_COLORS = 2 };

// Stores X. Screen and shapes may lie under I/O.
static void emit_store(routine_t *routine, const char *address) {
    CODE(routine,
         "php\n"
         "sei\n"
         "lda $01\n"
         "pha\n"
         "and #$FB ; I/O off, so that the write reaches RAM\n"
         "sta $01\n"
         "txa\n"
         "sta %s,y\n"
         "pla\n"
         "sta $01\n"
         "plp",
         address);
}

static void emit_shapes(codegen_t *gen, routine_t *routine) {
    const sprite_cover_t *cover = &gen->fire->logo->cover;
    const uint32_t bytes = logo_bytes(gen->fire->logo), after_charset = display_charset_bytes(gen->fire);
    codegen_table(gen, &gen->tables, "logo_shapes", "The logo's sprites");
    for (uint32_t i = 0; i < cover->count; i++)
        asm_bytes(&gen->tables, cover->sprites[i].bytes, VIC_SPRITE_BYTES, 16);
    for (uint32_t first = 0; first < bytes; first += ASM_PAGE) {
        CODE(routine, "ldy #0");
        const routine_mark_t loop = routine_loop(routine, "copy_logo");
        CODE(routine, "ldx logo_shapes+%u,y", first);
        emit_store(routine, arena_printf(gen->arena, "charset+%u", after_charset + first));
        CODE(routine,
             "iny\n"
             "cpy #%u",
             MIN(bytes - first, ASM_PAGE) % ASM_PAGE);
        routine_end_loop(routine, loop, BNE, MIN(bytes - first, ASM_PAGE));
    }
}

static void emit_pointers(codegen_t *gen, routine_t *routine) {
    const uint32_t count = gen->fire->logo->cover.count;
    CODE(routine,
         "lda #d018\n"
         "and #$0E\n"
         "asl\n"
         "asl\n"
         "asl\n"
         "asl ; the charset's place in the bank, in sprites\n"
         "adc #%u\n"
         "tax\n"
         "ldy #0",
         display_charset_bytes(gen->fire) / VIC_SPRITE_BYTES);
    const routine_mark_t loop = routine_loop(routine, "point_at_logo");
    emit_store(routine, arena_printf(gen->arena, "screen+%d", SPRITE_POINTERS));
    CODE(routine,
         "inx\n"
         "iny\n"
         "cpy #%u",
         count);
    routine_end_loop(routine, loop, BNE, count);
}

static void emit_copy_to_vic(codegen_t *gen, routine_t *routine, const char *table, uint32_t address,
                             const uint8_t *bytes, uint32_t count) {
    codegen_table(gen, &gen->tables, table, NULL);
    asm_bytes(&gen->tables, bytes, count, 16);
    CODE(routine,
         "       ldx #%u\n"
         "@next: lda %s,x\n"
         "       sta $%04X,x\n"
         "       dex\n"
         "       bpl @next",
         count - 1, table, address);
}

static void emit_registers(codegen_t *gen, routine_t *routine) {
    const logo_t *logo = gen->fire->logo;
    const sprite_cover_t *cover = &logo->cover;
    uint8_t places[2 * VIC_SPRITES],
        colors[SHARED_COLORS + VIC_SPRITES] = {cover->shared[0], cover->shared[1]};
    uint32_t high_bits = 0;
    for (size_t i = 0; i < cover->count; i++) {
        const uint32_t x = LOGO_SPRITE_X + logo->left + cover->sprites[i].x;
        places[2 * i] = (uint8_t)x;
        places[2 * i + 1] = (uint8_t)(LOGO_SPRITE_Y + logo->top + cover->sprites[i].y);
        high_bits |= x >> 8 << i;
        colors[SHARED_COLORS + i] = cover->sprites[i].color;
    }
    emit_copy_to_vic(gen, routine, "logo_places", 0xD000, places, 2 * cover->count);
    emit_copy_to_vic(gen, routine, "logo_colors", 0xD025, colors, SHARED_COLORS + cover->count);
    const uint32_t all = (1U << cover->count) - 1;
    const uint32_t masks[][2] = {{0xD010, high_bits},
                                 {0xD017, all * cover->tall},
                                 {0xD01B, 0},
                                 {0xD01C, all * cover->multicolor},
                                 {0xD01D, all * cover->wide},
                                 {0xD015, all}};
    for (size_t i = 0; i < COUNT_OF(masks); i++)
        CODE(routine,
             "lda #$%02X\n"
             "sta $%04X",
             masks[i][1], masks[i][0]);
}

void emit_logo(codegen_t *gen, routine_t *init) {
    routine_t make =
        routine_open(&gen->code, false, "make_logo", "Puts the logo's sprites behind the charset.");
    emit_shapes(gen, &make);
    emit_pointers(gen, &make);
    codegen_add_routine(gen, &make);
    CODE(init, "jsr make_logo");

    routine_t show = routine_open(&gen->code, false, "show_logo", "Turns the logo's sprites on.");
    emit_registers(gen, &show);
    codegen_add_routine(gen, &show);
    asm_symbol(&gen->code, "show_logo")->exported = true;
}
