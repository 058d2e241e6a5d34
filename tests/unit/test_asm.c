// The opcode table, the parser of 6502 text, the printer and the emulator.
#include "support/support.h"

#include "c64/asm/code.h"
#include "c64/asm/cpu.h"
#include "c64/asm/print.h"
#include "support/asm_sample.h"

static void test_the_6502_has_151_instructions(void **state) {
    (void)state;
    uint32_t count = 0;
    for (asm_mnemonic_t mnemonic = 0; mnemonic < MNEMONIC_COUNT; mnemonic++)
        for (asm_mode_t mode = 0; mode < MODE_COUNT; mode++)
            count += asm_has_mode(mnemonic, mode);
    assert_int_equal(count, 151);
}

// KickAssembler is not packaged, so its spellings are compared with fixed text.
static void test_kickassembler_spellings(void **state) {
    fixture_t *fixture = *state;
    const asm_list_t list = asm_sample(fixture->arena);
    buffer_t text = {.arena = fixture->arena};
    asm_print(&list, DIALECT_KICKASS, LITERALS_HEX, &text);
    static const char *const parts[] = {
        ".label t_low = $20\n",     "* = $1000 \"PART\"\n",    "lda.abs t_low+1\n",      "// Two\n// lines\n",
        ".label t_patched = *+1\n", ".align $100\nt_table:\n", ".label t_work = $5100\n"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_contains(buffer_text(&text), parts[i]);
}

static void test_local_labels_print_as_distances(void **state) {
    fixture_t *fixture = *state;
    asm_list_t list = {.arena = fixture->arena, .prefix = ""};
    asm_code(&list, "@again: inc $10\n"
                    "        bne @skip\n"
                    "named:  inc $1000\n"
                    "@skip:  bmi @again");
    asm_code(&list, "        jmp @skip\n"
                    "@skip:");
    buffer_t text = {.arena = fixture->arena};
    asm_print(&list, DIALECT_CA65, LITERALS_HEX, &text);
    assert_string_equal(buffer_text(&text), "        inc $10\n"
                                            "        bne *+5\n"
                                            "named:\n"
                                            "        inc $1000\n"
                                            "        bmi *-7\n"
                                            "        jmp *+3\n");
}

static uint32_t cycles_within(fixture_t *fixture, const char *code, uint32_t max_cycles) {
    asm_list_t list = {.arena = fixture->arena};
    asm_segment(&list, "PART", SAMPLE_ORIGIN);
    asm_code(&list, "%s", code);
    asm_locate(&list);
    cpu_t *cpu = cpu_create(fixture->arena, 0);
    asm_assemble(&list, cpu->memory);
    return cpu_call(cpu, SAMPLE_ORIGIN, max_cycles);
}

static void test_the_cpu_stops_at_its_cycle_limit(void **state) {
    assert_int_equal(cycles_within(*state, "rts", 12), 12);
    assert_int_equal(cycles_within(*state, "rts", 11), 0);
    assert_int_equal(cycles_within(*state, "forever: jmp forever", 100000), 0);
}

static void test_the_cpu_stops_at_an_instruction_that_it_lacks(void **state) {
    assert_int_equal(cycles_within(*state,
                                   "sed\n"
                                   "rts",
                                   100),
                     0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(test_the_6502_has_151_instructions),
        TEST(test_kickassembler_spellings),
        TEST(test_local_labels_print_as_distances),
        TEST(test_the_cpu_stops_at_its_cycle_limit),
        TEST(test_the_cpu_stops_at_an_instruction_that_it_lacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
