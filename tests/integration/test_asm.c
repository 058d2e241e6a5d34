// Instruction lists against the real assemblers, and the cycle counter against sim65.
#include "support/support.h"

#include "base/file.h"
#include "base/process.h"
#include "c64/asm/code.h"
#include "c64/asm/cpu.h"
#include "c64/asm/print.h"

#include <stdlib.h>
#include <string.h>

enum { ORIGIN = 0x1000 };

typedef struct {
    fixture_t *fixture;
    const char *folder;
} workshop_t;

static workshop_t open_workshop(fixture_t *fixture) {
    workshop_t shop = {.fixture = fixture};
    assert_ok(fixture, process_temporary_folder(fixture->arena, &shop.folder, &fixture->diag));
    return shop;
}

static const char *put_file(workshop_t shop, const char *name, const void *data, size_t size) {
    const char *path = arena_printf(shop.fixture->arena, "%s/%s", shop.folder, name);
    assert_ok(shop.fixture, file_write(shop.fixture->arena, path, data, size, &shop.fixture->diag));
    return path;
}

static const char *run_tool(workshop_t shop, const char *const *argv) {
    buffer_t said = {.arena = shop.fixture->arena};
    if (process_run(argv, &said) != 0)
        fail_msg("%s failed: %s", argv[0], buffer_text(&said));
    return buffer_text(&said);
}

static buffer_t assemble_with(workshop_t shop, const asm_list_t *list, asm_dialect_t dialect,
                              asm_literals_t literals) {
    static const char config[] =
        "MEMORY { M: start = $1000, size = $4000; W: start = $5000, size = $200, file = \"\"; }\n"
        "SEGMENTS { PART: load = M, align = $100; WORK: load = W, type = bss, align = $100; }\n";
    buffer_t text = {.arena = shop.fixture->arena}, bytes = text;
    asm_print(list, dialect, literals, &text);
    const char *source = put_file(shop, "source", text.data, text.size);
    const char *object = put_file(shop, "object", "", 0), *out = put_file(shop, "out", "", 0);
    if (dialect == DIALECT_CA65) {
        assert_string_equal(run_tool(shop, (const char *[]){"ca65", "-o", object, source, NULL}), "");
        run_tool(shop, (const char *[]){"ld65", "-C", put_file(shop, "config", config, strlen(config)), "-o",
                                        out, object, NULL});
    } else if (dialect == DIALECT_ACME) {
        run_tool(shop, (const char *[]){"acme", "-f", "plain", "-o", out, source, NULL});
    } else {
        run_tool(shop, (const char *[]){"64tass", "-q", "-b", "-o", out, source, NULL});
    }
    assert_ok(shop.fixture, file_read(out, ASM_MEMORY, NOWHERE, &bytes, &shop.fixture->diag));
    return bytes;
}

// Every instruction, with an operand that an assembler would take for zero page, and every kind of item.
static asm_list_t every_item(arena_t *arena) {
    asm_list_t list = {.arena = arena, .prefix = "t_"};
    asm_symbol_t *low = asm_symbol(&list, "low");
    asm_constant(&list, low, asm_at(NULL, 0x20));
    asm_segment(&list, "PART", ORIGIN);
    for (asm_mnemonic_t mnemonic = 0; mnemonic < MNEMONIC_COUNT; mnemonic++)
        for (asm_mode_t mode = 0; mode < MODE_COUNT; mode++)
            if (asm_has_mode(mnemonic, mode))
                asm_instruction(&list, mnemonic, mode,
                                mode == MODE_RELATIVE ? (asm_operand_t){.offset = -3, .from_here = true}
                                                      : asm_at(low, 1));
    asm_comment(&list, "Two\nlines");
    asm_code(&list, "back: lda #>table+256 : ldx #<table-1 : patched= sta $FFFF,y ; a remark\n"
                    "inc patched+1 : sta *-4 : lda work+1,x : bne back : lda 5,y");
    asm_space(&list, 3);
    asm_align(&list);
    asm_code(&list, "table:");
    asm_bytes(&list, (uint8_t[]){0, 1, 0x80, 0xFF, 17}, 5, 2);
    asm_values(&list,
               (asm_operand_t[]){{asm_find(&list, "back"), 300, PART_LOW, false},
                                 {asm_find(&list, "back"), 300, PART_HIGH, false}},
               2);
    asm_bss(&list, "WORK", 0x5000);
    asm_space(&list, 1);
    asm_align(&list);
    asm_code(&list, "work:");
    asm_space(&list, 2);
    asm_locate(&list);
    return list;
}

static void test_each_assembler_gives_the_same_bytes(void **state) {
    fixture_t *fixture = *state;
    const asm_list_t list = every_item(fixture->arena);
    uint8_t *memory = ARENA_NEW(fixture->arena, uint8_t, ASM_MEMORY);
    asm_assemble(&list, memory);
    const workshop_t shop = open_workshop(fixture);
    static const asm_dialect_t dialects[] = {DIALECT_CA65, DIALECT_ACME, DIALECT_64TASS};
    for (size_t i = 0; i < COUNT_OF(dialects); i++) {
        for (asm_literals_t literals = LITERALS_HEX; literals <= LITERALS_BINARY; literals++) {
            const buffer_t bytes = assemble_with(shop, &list, dialects[i], literals);
            assert_int_equal(bytes.size, asm_find(&list, "table")->value + 7 - ORIGIN);
            assert_memory_equal(bytes.data, memory + ORIGIN, bytes.size);
        }
    }
}

static void test_the_6502_has_151_instructions(void **state) {
    (void)state;
    uint32_t count = 0;
    for (asm_mnemonic_t mnemonic = 0; mnemonic < MNEMONIC_COUNT; mnemonic++)
        for (asm_mode_t mode = 0; mode < MODE_COUNT; mode++)
            count += asm_has_mode(mnemonic, mode);
    assert_int_equal(count, 151);
}

// KickAssembler is not packaged, so its spellings are only held still.
static void test_kickassembler_spellings(void **state) {
    fixture_t *fixture = *state;
    const asm_list_t list = every_item(fixture->arena);
    buffer_t text = {.arena = fixture->arena};
    asm_print(&list, DIALECT_KICKASS, LITERALS_HEX, &text);
    static const char *const parts[] = {".label t_low = $20\n",     "* = $1000\n",
                                        "lda.abs t_low+1\n",        "// Two\n// lines\n",
                                        ".label t_patched = *+1\n", ".align $100\nt_table:\n",
                                        ".label t_work = $5100\n"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_contains(buffer_text(&text), parts[i]);
}

static void test_cycles_are_sim65s(void **state) {
    fixture_t *fixture = *state;
    asm_list_t list = {.arena = fixture->arena};
    asm_segment(&list, "PART", ORIGIN);
    asm_code(&list, "jsr test : lda #0 : jmp $FFF9");
    // The loop crosses a page, and so do its reads for some X.
    asm_space(&list, 220);
    asm_code(&list, "test: lda #$F0 : sta $10 : lda #$20 : sta $11 : ldx #0\n"
                    "loop: txa : tay : sec : sbc #77 : sta $2080,x : sta ($10),y : adc $2080,y : pha\n"
                    "eor ($10),y : sta $20 : rol $20 : lsr $2000 : ror : sta $30,x : pla : asl : ldy $20 : "
                    "bmi *+3 : nop : bvs *+3 : nop : stx $22 : bit $22 : bvs *+3 : nop : bmi *+3 : nop\n"
                    "cmp $2040,x : bcc *+5 : dec $2001 : inc $21 : inx : cpx #200 : bne loop : rts");
    asm_locate(&list);
    cpu_t *cpu = cpu_create(fixture->arena, 0);
    asm_assemble(&list, cpu->memory);

    buffer_t image = {.arena = fixture->arena};
    buffer_append(&image, (uint8_t[]){'s', 'i', 'm', '6', '5', 2, 0, 0, 0, 0, 0, ORIGIN >> 8}, 12);
    buffer_append(&image, cpu->memory, 0x3000);
    const workshop_t shop = open_workshop(fixture);
    const char *said = run_tool(
        shop, (const char *[]){"sim65", "-c", put_file(shop, "image", image.data, image.size), NULL});
    assert_int_equal(cpu_call(cpu, (uint16_t)asm_find(&list, "test")->value) +
                         asm_cycles(LDA, MODE_IMMEDIATE),
                     strtol(said, NULL, 10));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(test_each_assembler_gives_the_same_bytes),
        TEST(test_the_6502_has_151_instructions),
        TEST(test_kickassembler_spellings),
        TEST(test_cycles_are_sim65s),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
