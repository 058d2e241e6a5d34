#include "c64/asm/cpu.h"

#include <string.h>

enum { STACK = 0x100, STACK_TOP = 0xFF };

#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef struct {
    uint8_t *memory;
    uint32_t cycles;
    uint16_t pc;
    uint8_t a, x, y, stack;
    uint8_t result; // stands for the N and Z flags
    bool carry, overflow;
} state_t;

cpu_t *cpu_create(arena_t *arena, uint8_t fill) {
    cpu_t *cpu = ARENA_NEW(arena, cpu_t, 1);
    memset(cpu->memory, fill, sizeof cpu->memory);
    for (size_t i = 0; i < COUNT_OF(cpu->decoded); i++)
        cpu->decoded[i].mnemonic = BRK;
    for (asm_mnemonic_t mnemonic = 0; mnemonic < MNEMONIC_COUNT; mnemonic++) {
        for (asm_mode_t mode = 0; mode < MODE_COUNT; mode++) {
            cpu->opcodes[mnemonic][mode] = asm_opcode(mnemonic, mode);
            if (asm_has_mode(mnemonic, mode))
                cpu->decoded[asm_opcode(mnemonic, mode)] =
                    (cpu_decoded_t){(uint8_t)mnemonic, (uint8_t)mode, (uint8_t)asm_cycles(mnemonic, mode)};
        }
    }
    return cpu;
}

ALWAYS_INLINE uint16_t word_at(const state_t *state, uint16_t address) {
    return (uint16_t)(state->memory[address] | state->memory[(uint16_t)(address + 1)] << 8);
}

// Writes always pay for a crossed page, so only reads are charged here.
ALWAYS_INLINE uint16_t indexed(state_t *state, cpu_decoded_t op, uint16_t base, uint8_t index) {
    const bool writes = op.cycles > (op.mode == MODE_INDIRECT_Y ? 5 : 4);
    state->cycles += !writes && (base & 0xFF) + index > 0xFF;
    return (uint16_t)(base + index);
}

ALWAYS_INLINE uint16_t take_address(state_t *state, cpu_decoded_t op) {
    const uint16_t operand = (uint16_t)(state->pc + 1), word = word_at(state, operand);
    switch (op.mode) {
    case MODE_IMPLIED: state->pc += 1; return 0;
    case MODE_IMMEDIATE: state->pc += 2; return operand;
    case MODE_ZP: state->pc += 2; return (uint8_t)word;
    case MODE_ZP_X: state->pc += 2; return (uint8_t)(word + state->x);
    case MODE_ABS_X: state->pc += 3; return indexed(state, op, word, state->x);
    case MODE_ABS_Y: state->pc += 3; return indexed(state, op, word, state->y);
    case MODE_INDIRECT_Y: state->pc += 2; return indexed(state, op, word_at(state, (uint8_t)word), state->y);
    case MODE_RELATIVE: state->pc += 2; return (uint16_t)(state->pc + (int8_t)word);
    default: state->pc += 3; return word;
    }
}

ALWAYS_INLINE void add(state_t *state, uint8_t value) {
    const uint32_t sum = state->a + value + state->carry;
    state->carry = sum > UINT8_MAX;
    state->overflow = (state->a ^ sum) & (value ^ sum) & 0x80;
    state->result = state->a = (uint8_t)sum;
}

ALWAYS_INLINE void compare(state_t *state, uint8_t left, uint8_t right) {
    state->carry = left >= right;
    state->result = (uint8_t)(left - right);
}

// `result` cannot stand for both N and Z, so Z is right only while N is clear.
ALWAYS_INLINE void test_bits(state_t *state, uint8_t value) {
    state->result = value & (state->a | 0x80);
    state->overflow = value & 0x40;
}

ALWAYS_INLINE void branch(state_t *state, bool taken, uint16_t target) {
    if (taken) {
        state->cycles += 1 + (state->pc >> 8 != target >> 8);
        state->pc = target;
    }
}

ALWAYS_INLINE void shift(state_t *state, cpu_decoded_t op, uint8_t *cell) {
    const uint8_t value = op.mode == MODE_IMPLIED ? state->a : *cell;
    const bool left = op.mnemonic == ASL || op.mnemonic == ROL;
    const bool incoming = state->carry && (op.mnemonic == ROL || op.mnemonic == ROR);
    state->carry = left ? value >> 7 : value & 1;
    state->result = (uint8_t)(left ? value << 1 | incoming : value >> 1 | incoming << 7);
    if (op.mode == MODE_IMPLIED)
        state->a = state->result;
    else
        *cell = state->result;
}

ALWAYS_INLINE void push(state_t *state, uint8_t value) {
    state->memory[STACK + state->stack--] = value;
}

ALWAYS_INLINE uint8_t pull(state_t *state) {
    return state->memory[STACK + ++state->stack];
}

ALWAYS_INLINE void call(state_t *state, uint16_t target) {
    push(state, (uint8_t)((state->pc - 1) >> 8));
    push(state, (uint8_t)(state->pc - 1));
    state->pc = target;
}

ALWAYS_INLINE void leave(state_t *state) {
    const uint8_t low = pull(state);
    state->pc = (uint16_t)((pull(state) << 8) + low + 1);
}

ALWAYS_INLINE bool execute(state_t *s, cpu_decoded_t op) {
    const uint16_t target = take_address(s, op);
    uint8_t *cell = &s->memory[target];
    s->cycles += op.cycles;
    switch (op.mnemonic) {
    case LDA: s->result = s->a = *cell; break;
    case LDX: s->result = s->x = *cell; break;
    case LDY: s->result = s->y = *cell; break;
    case STA: *cell = s->a; break;
    case STX: *cell = s->x; break;
    case STY: *cell = s->y; break;
    case TAX: s->result = s->x = s->a; break;
    case TAY: s->result = s->y = s->a; break;
    case TXA: s->result = s->a = s->x; break;
    case TYA: s->result = s->a = s->y; break;
    case ADC: add(s, *cell); break;
    case SBC: add(s, (uint8_t) ~*cell); break;
    case AND: s->result = s->a &= *cell; break;
    case ORA: s->result = s->a |= *cell; break;
    case EOR: s->result = s->a ^= *cell; break;
    case BIT: test_bits(s, *cell); break;
    case CMP: compare(s, s->a, *cell); break;
    case CPX: compare(s, s->x, *cell); break;
    case CPY: compare(s, s->y, *cell); break;
    case ASL:
    case LSR:
    case ROL:
    case ROR: shift(s, op, cell); break;
    case INC: s->result = ++*cell; break;
    case DEC: s->result = --*cell; break;
    case INX: s->result = ++s->x; break;
    case INY: s->result = ++s->y; break;
    case DEX: s->result = --s->x; break;
    case DEY: s->result = --s->y; break;
    case CLC: s->carry = false; break;
    case SEC: s->carry = true; break;
    case BCC: branch(s, !s->carry, target); break;
    case BCS: branch(s, s->carry, target); break;
    case BEQ: branch(s, s->result == 0, target); break;
    case BNE: branch(s, s->result != 0, target); break;
    case BMI: branch(s, s->result >> 7, target); break;
    case BPL: branch(s, !(s->result >> 7), target); break;
    case BVS: branch(s, s->overflow, target); break;
    case PHA: push(s, s->a); break;
    case PLA: s->result = s->a = pull(s); break;
    case JMP: s->pc = target; break;
    case JSR: call(s, target); break;
    case RTS: leave(s); break;
    case NOP: break;
    default: return false;
    }
    return true;
}

ALWAYS_INLINE void expect(state_t *state, const cpu_t *cpu, asm_mnemonic_t mnemonic, asm_mode_t mode) {
    const uint8_t opcode = cpu->opcodes[mnemonic][mode];
    if (state->memory[state->pc] == opcode)
        execute(state, (cpu_decoded_t){(uint8_t)mnemonic, (uint8_t)mode, cpu->decoded[opcode].cycles});
}

// Nearly all that runs is a fire's cells. Trying their instructions in their usual order is faster than
// decoding each.
ALWAYS_INLINE void expect_cell(state_t *state, const cpu_t *cpu) {
    expect(state, cpu, LDA, MODE_ABS);
    expect(state, cpu, LDA, MODE_ZP);
    expect(state, cpu, ASL, MODE_IMPLIED);
    expect(state, cpu, ADC, MODE_IMMEDIATE);
    expect(state, cpu, ADC, MODE_ZP);
    expect(state, cpu, ADC, MODE_ABS);
    expect(state, cpu, ADC, MODE_ABS_X);
    expect(state, cpu, ADC, MODE_ZP_X);
    expect(state, cpu, TAY, MODE_IMPLIED);
    expect(state, cpu, LDA, MODE_ABS_Y);
    expect(state, cpu, STA, MODE_ZP);
    expect(state, cpu, STA, MODE_ABS);
    expect(state, cpu, LDA, MODE_ABS_Y);
    expect(state, cpu, STA, MODE_ABS);
    expect(state, cpu, BPL, MODE_RELATIVE);
    expect(state, cpu, BMI, MODE_RELATIVE);
}

uint32_t cpu_call(cpu_t *cpu, uint16_t address) {
    state_t state = {.memory = cpu->memory, .cycles = asm_cycles(JSR, MODE_ABS), .stack = STACK_TOP};
    call(&state, address);
    while (state.stack != STACK_TOP) {
        const uint32_t before = state.cycles;
        expect_cell(&state, cpu);
        if (state.cycles == before && !execute(&state, cpu->decoded[state.memory[state.pc]]))
            return 0;
    }
    return state.cycles;
}
