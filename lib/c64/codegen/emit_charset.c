// The code that puts the charset where the VIC sees it.
#include "c64/codegen/emit_logo.h"
#include "c64/codegen/emit_parts.h"

// Under I/O, the window for each byte is short enough to hold up no raster interrupt for long.
static void emit_store(const codegen_t *gen, routine_t *routine) {
    if (gen->charset_under_io)
        CODE(routine, "php\n"
                      "sei\n"
                      "lda $01\n"
                      "pha\n"
                      "and #$FB ; I/O off, so that the write reaches RAM\n"
                      "sta $01");
    CODE(routine, "          lda glyph_bits\n"
                  "glyph_at= sta charset,y");
    if (gen->charset_under_io)
        CODE(routine, "pla\n"
                      "sta $01\n"
                      "plp");
}

static void emit_copy(codegen_t *gen, routine_t *routine) {
    const uint32_t bytes = display_charset_bytes(gen->fire);
    codegen_table(gen, &gen->tables, "glyphs", "The trained glyphs, a line each");
    asm_bytes(&gen->tables, gen->fire->charset, bytes, GLYPH_SIDE);
    CODE(routine,
         "             lda #>charset\n"
         "             sta glyph_at+1\n"
         "             lda #>glyphs\n"
         "             sta glyph_from+1\n"
         "             ldx #%u\n"
         "             ldy #0\n"
         "next_line:\n"
         "glyph_from=  lda glyphs,y\n"
         "             sta glyph_bits",
         bytes / ASM_PAGE);
    emit_store(gen, routine);
    CODE(routine, "iny\n"
                  "bne next_line\n"
                  "inc glyph_from+1\n"
                  "inc glyph_at+1\n"
                  "dex\n"
                  "bne next_line");
}

// Each flat glyph has all the pixels of the one before, so it is enough to know where each pixel first
// appears.
static void emit_flat_glyphs(codegen_t *gen, routine_t *routine) {
    uint8_t firsts[GLYPH_PIXELS] = {0};
    for (uint32_t pixel = 0; pixel < GLYPH_PIXELS; pixel++)
        while (!(gen->fire->charset[firsts[pixel] * GLYPH_SIDE + pixel / GLYPH_SIDE] &
                 0x80 >> pixel % GLYPH_SIDE))
            firsts[pixel]++;
    codegen_table(gen, &gen->tables, "dither", "The first glyph that has each pixel");
    asm_bytes(&gen->tables, firsts, sizeof firsts, GLYPH_SIDE);
    codegen_variable(gen, "glyph", 1);
    CODE(routine, "            lda #>charset\n"
                  "            sta glyph_at+1\n"
                  "            ldy #0\n"
                  "            sty glyph\n"
                  "next_glyph: ldx #0\n"
                  "next_line:  lda #1\n"
                  "            sta glyph_bits\n"
                  "next_pixel: lda glyph\n"
                  "            cmp dither,x\n"
                  "            inx\n"
                  "            rol glyph_bits\n"
                  "            bcc next_pixel");
    emit_store(gen, routine);
    CODE(routine,
         "            iny\n"
         "            bne @same_page\n"
         "            inc glyph_at+1\n"
         "@same_page: cpx #%d\n"
         "            bne next_line\n"
         "            inc glyph\n"
         "            cpx glyph\n"
         "            bne next_glyph",
         GLYPH_PIXELS);
}

void emit_charset(codegen_t *gen, routine_t *init) {
    routine_t routine = routine_open(&gen->code, false, "make_charset", "Builds the charset.");
    (display_rules(gen->fire)->trained ? emit_copy : emit_flat_glyphs)(gen, &routine);
    codegen_variable(gen, "glyph_bits", 1);
    codegen_add_routine(gen, &routine);
    CODE(init, "jsr make_charset");
    if (gen->fire->logo)
        emit_logo(gen, init);
}
