// What the 6502 does for foreign code: decimal mode, undocumented opcodes, and the notes that it takes.
#include "support/support.h"

#include "c64/asm/cpu.h"

#include <string.h>

enum { CODE_AT = 0x1000, OPERAND = 0x20, CALL_AND_RETURN = 12, MAX_CYCLES = 1000 };
enum { CARRY = 1, ZERO = 2, DECIMAL = 8, OVERFLOW = 0x40, NEGATIVE = 0x80, ALWAYS_PUSHED = 0x30 };

typedef struct {
    uint8_t a, x, flags, memory;
} registers_t;

typedef struct {
    cpu_t *cpu;
    cpu_probe_t *probe;
} bench_t;

static bench_t new_bench(void **state) {
    arena_t *arena = ((fixture_t *)*state)->arena;
    return (bench_t){cpu_create(arena, 0), ARENA_NEW(arena, cpu_probe_t, 1)};
}

static uint32_t run(bench_t bench, const uint8_t *code, size_t size) {
    memcpy(bench.cpu->memory + CODE_AT, code, size);
    return cpu_probe(bench.cpu, bench.probe, CODE_AT, 0, MAX_CYCLES);
}

// Runs an instruction of two bytes.
static registers_t apply(bench_t bench, uint8_t opcode, uint8_t operand, registers_t in) {
    // lda #, pha, ldx #, lda #, plp; the instruction; sta, stx, php, pla, sta, rts
    const uint8_t code[] = {0xA9, in.flags, 0x48, 0xA2, in.x, 0xA9, in.a, 0x28, opcode, operand,
                            0x85, 2,        0x86, 3,    0x08, 0x68, 0x85, 4,    0x60};
    uint8_t *memory = bench.cpu->memory;
    memory[OPERAND] = in.memory;
    assert_int_not_equal(run(bench, code, sizeof code), 0);
    return (registers_t){memory[2], memory[3], (uint8_t)(memory[4] & ~ALWAYS_PUSHED), memory[OPERAND]};
}

static uint8_t as_bcd(int32_t number) {
    return (uint8_t)(number / 10 * 16 + number % 10);
}

static void test_decimal_mode_adds_and_subtracts_every_pair(void **state) {
    const bench_t bench = new_bench(state);
    for (int32_t i = 0; i < 2 * 100 * 100; i++) {
        const int32_t carry = i % 2, a = i / 2 % 100, b = i / 200;
        const registers_t in = {.a = as_bcd(a), .flags = (uint8_t)(DECIMAL | carry)};
        const registers_t sum = apply(bench, 0x69, as_bcd(b), in), rest = apply(bench, 0xE9, as_bcd(b), in);
        assert_int_equal(sum.a, as_bcd((a + b + carry) % 100));
        assert_int_equal(sum.flags & CARRY, a + b + carry >= 100);
        assert_int_equal(rest.a, as_bcd((a - b + carry + 99) % 100));
        assert_int_equal(rest.flags & CARRY, a - b + carry >= 1);
    }
}

static void test_undocumented_opcodes(void **state) {
    static const struct {
        uint8_t opcode, operand;
        registers_t in, out;
    } cases[] = {
        {0x07, OPERAND, {0x01, 0, 0, 0xC0}, {0x81, 0, NEGATIVE | CARRY, 0x80}},           // slo
        {0x27, OPERAND, {0x0F, 0, CARRY, 0x42}, {0x05, 0, 0, 0x85}},                      // rla
        {0x47, OPERAND, {0x01, 0, 0, 0x03}, {0x00, 0, ZERO | CARRY, 0x01}},               // sre
        {0x67, OPERAND, {0x10, 0, 0, 0x05}, {0x13, 0, 0, 0x02}},                          // rra
        {0x87, OPERAND, {0x3C, 0x0F, 0, 0}, {0x3C, 0x0F, 0, 0x0C}},                       // sax
        {0xA7, OPERAND, {0, 0, 0, 0x90}, {0x90, 0x90, NEGATIVE, 0x90}},                   // lax
        {0xB7, OPERAND, {0, 5, 0, 0x11}, {0x11, 0x11, 0, 0x11}},                          // lax ,y
        {0xC7, OPERAND, {0x04, 0, 0, 0x05}, {0x04, 0, ZERO | CARRY, 0x04}},               // dcp
        {0xE7, OPERAND, {0x09, 0, CARRY, 0x02}, {0x06, 0, CARRY, 0x03}},                  // isc
        {0x0B, 0x81, {0xF0, 0, 0, 0}, {0x80, 0, NEGATIVE | CARRY, 0}},                    // anc
        {0x4B, 0x0F, {0xF3, 0, 0, 0}, {0x01, 0, CARRY, 0}},                               // alr
        {0x6B, 0xC0, {0x7F, 0, CARRY, 0}, {0xA0, 0, NEGATIVE | OVERFLOW, 0}},             // arr
        {0xCB, 0x02, {0x0F, 0x35, 0, 0}, {0x0F, 0x03, CARRY, 0}},                         // sbx
        {0x80, 0x02, {1, 2, CARRY, 3}, {1, 2, CARRY, 3}},                                 // nop #
        {0x24, OPERAND, {0x01, 0, 0, 0xC0}, {0x01, 0, NEGATIVE | OVERFLOW | ZERO, 0xC0}}, // bit
    };
    const bench_t bench = new_bench(state);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const registers_t out = apply(bench, cases[i].opcode, cases[i].operand, cases[i].in);
        if (memcmp(&out, &cases[i].out, sizeof out) != 0)
            fail_msg("$%02X leaves A %02X, X %02X, flags %02X, memory %02X", cases[i].opcode, out.a, out.x,
                     out.flags, out.memory);
    }
}

static void test_pointers_wrap_and_accesses_are_noted(void **state) {
    const bench_t bench = new_bench(state);
    uint8_t *memory = bench.cpu->memory;
    memory[0xFF] = 0x34;
    memory[0x00] = 0x42;
    // dcp ($FF),y; bit $30; rts
    assert_int_equal(run(bench, (const uint8_t[]){0xD3, 0xFF, 0x24, 0x30, 0x60}, 5), CALL_AND_RETURN + 8 + 3);
    assert_int_equal(memory[0x4234], 0xFF);
    assert_int_equal(bench.probe->accesses[0x4234], CPU_READ | CPU_WRITTEN);
    assert_int_equal(bench.probe->accesses[0xFF], CPU_READ);
    assert_int_equal(bench.probe->accesses[0x30], 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(test_decimal_mode_adds_and_subtracts_every_pair),
        TEST(test_undocumented_opcodes),
        TEST(test_pointers_wrap_and_accesses_are_noted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
