// Instruction lists against the real assemblers, and the cycle counter against sim65.
#include "support/support.h"

#include "base/file.h"
#include "base/process.h"
#include "c64/asm/code.h"
#include "c64/asm/cpu.h"
#include "c64/asm/print.h"
#include "support/asm_sample.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    fixture_t *fixture;
    const char *folder;
} tool_folder_t;

static tool_folder_t make_tool_folder(fixture_t *fixture) {
    tool_folder_t tools = {.fixture = fixture};
    assert_ok(fixture, process_temporary_folder(fixture->arena, &tools.folder, &fixture->diag));
    return tools;
}

static const char *put_file(tool_folder_t tools, const char *name, const void *data, size_t size) {
    const char *path = arena_printf(tools.fixture->arena, "%s/%s", tools.folder, name);
    assert_ok(tools.fixture, file_write(tools.fixture->arena, path, data, size, &tools.fixture->diag));
    return path;
}

static const char *run_tool(tool_folder_t tools, const char *const *argv) {
    buffer_t output = {.arena = tools.fixture->arena};
    if (process_run(argv, &output) != 0)
        fail_msg("%s failed: %s", argv[0], buffer_text(&output));
    return buffer_text(&output);
}

static buffer_t assemble_with(tool_folder_t tools, const asm_list_t *list, asm_dialect_t dialect,
                              asm_literals_t literals) {
    static const char config[] =
        "MEMORY { M: start = $1000, size = $4000; W: start = $5000, size = $200, file = \"\"; }\n"
        "SEGMENTS { PART: load = M, align = $100; WORK: load = W, type = bss, align = $100; }\n";
    buffer_t text = {.arena = tools.fixture->arena}, bytes = text;
    asm_print(list, dialect, literals, &text);
    const char *source = put_file(tools, "source", text.data, text.size);
    const char *object = put_file(tools, "object", "", 0), *out = put_file(tools, "out", "", 0);
    if (dialect == DIALECT_CA65) {
        assert_string_equal(run_tool(tools, (const char *[]){"ca65", "-o", object, source, NULL}), "");
        run_tool(tools, (const char *[]){"ld65", "-C", put_file(tools, "config", config, strlen(config)),
                                         "-o", out, object, NULL});
    } else if (dialect == DIALECT_ACME) {
        run_tool(tools, (const char *[]){"acme", "-f", "plain", "-o", out, source, NULL});
    } else {
        run_tool(tools, (const char *[]){"64tass", "-q", "-b", "-o", out, source, NULL});
    }
    assert_ok(tools.fixture, file_read(out, ASM_MEMORY, NOWHERE, &bytes, &tools.fixture->diag));
    return bytes;
}

static void test_each_assembler_gives_the_same_bytes(void **state) {
    fixture_t *fixture = *state;
    const asm_list_t list = asm_sample(fixture->arena);
    uint8_t *memory = ARENA_NEW(fixture->arena, uint8_t, ASM_MEMORY);
    asm_assemble(&list, memory);
    const tool_folder_t tools = make_tool_folder(fixture);
    static const asm_dialect_t dialects[] = {DIALECT_CA65, DIALECT_ACME, DIALECT_64TASS};
    for (size_t i = 0; i < COUNT_OF(dialects); i++) {
        for (asm_literals_t literals = LITERALS_HEX; literals <= LITERALS_BINARY; literals++) {
            const buffer_t bytes = assemble_with(tools, &list, dialects[i], literals);
            assert_int_equal(bytes.size, asm_find(&list, "table")->value + 7 - SAMPLE_ORIGIN);
            assert_memory_equal(bytes.data, memory + SAMPLE_ORIGIN, bytes.size);
        }
    }
}

static void test_cycles_are_sim65s(void **state) {
    fixture_t *fixture = *state;
    asm_list_t list = {.arena = fixture->arena};
    asm_segment(&list, "PART", SAMPLE_ORIGIN);
    asm_code(&list, "jsr test\n"
                    "lda #0\n"
                    "jmp $FFF9");
    // The loop crosses a page, and so do its reads for some X.
    asm_space(&list, 220);
    asm_code(&list, "test:   lda #$F0\n"
                    "        sta $10\n"
                    "        lda #$20\n"
                    "        sta $11\n"
                    "        ldx #0\n"
                    "loop:   txa\n"
                    "        tay\n"
                    "        sec\n"
                    "        sbc #77\n"
                    "        sta $2080,x\n"
                    "        sta ($10),y\n"
                    "        adc $2080,y\n"
                    "        pha\n"
                    "        eor ($10),y\n"
                    "        sta $20\n"
                    "        rol $20\n"
                    "        lsr $2000\n"
                    "        ror\n"
                    "        sta $30,x\n"
                    "        pla\n"
                    "        asl\n"
                    "        ldy $20\n"
                    "        bmi @a\n"
                    "        nop\n"
                    "@a:     bvs @b\n"
                    "        nop\n"
                    "@b:     stx $22\n"
                    "        bit $22\n"
                    "        bvs @c\n"
                    "        nop\n"
                    "@c:     bmi @d\n"
                    "        nop\n"
                    "@d:     cmp $2040,x\n"
                    "        bcc @e\n"
                    "        dec $2001\n"
                    "@e:     inc $21\n"
                    "        inx\n"
                    "        cpx #200\n"
                    "        bne loop\n"
                    "        rts");
    asm_locate(&list);
    cpu_t *cpu = cpu_create(fixture->arena, 0);
    asm_assemble(&list, cpu->memory);

    buffer_t image = {.arena = fixture->arena};
    buffer_append(&image, (uint8_t[]){'s', 'i', 'm', '6', '5', 2, 0, 0, 0, 0, 0, SAMPLE_ORIGIN >> 8}, 12);
    buffer_append(&image, cpu->memory, 0x3000);
    const tool_folder_t tools = make_tool_folder(fixture);
    const char *output = run_tool(
        tools, (const char *[]){"sim65", "-c", put_file(tools, "image", image.data, image.size), NULL});
    assert_int_equal(cpu_call(cpu, (uint16_t)asm_find(&list, "test")->value, UINT32_MAX) +
                         asm_cycles(LDA, MODE_IMMEDIATE),
                     strtol(output, NULL, 10));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(test_each_assembler_gives_the_same_bytes),
        TEST(test_cycles_are_sim65s),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
