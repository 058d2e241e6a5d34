#include "c64/asm/cpu.h"

#include <string.h>

enum { STACK = 0x100, STACK_TOP = 0xFF };

#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef struct {
    cpu_t *cpu;
    uint8_t *memory;
    uint32_t cycles;
    uint16_t pc;
    uint8_t a, x, y, stack;
    uint8_t result; // the last result, from which the N and Z flags are read
    bool carry, overflow;
} cpu_state_t;

cpu_t *cpu_create(arena_t *arena, uint8_t fill) {
    cpu_t *cpu = ARENA_NEW(arena, cpu_t, 1);
    memset(cpu->memory, fill, sizeof cpu->memory);
    for (size_t i = 0; i < COUNT_OF(cpu->decoded); i++)
        cpu->decoded[i].mnemonic = BRK;
    for (asm_mnemonic_t mnemonic = 0; mnemonic < MNEMONIC_COUNT; mnemonic++) {
        for (asm_mode_t mode = 0; mode < MODE_COUNT; mode++) {
            if (asm_has_mode(mnemonic, mode))
                cpu->decoded[asm_opcode(mnemonic, mode)] =
                    (cpu_decoded_t){(uint8_t)mnemonic, (uint8_t)mode, (uint8_t)asm_cycles(mnemonic, mode)};
        }
    }
    return cpu;
}

ALWAYS_INLINE uint16_t word_at(const cpu_state_t *state, uint16_t address) {
    return (uint16_t)(state->memory[address] | state->memory[(uint16_t)(address + 1)] << 8);
}

// A read takes one more cycle if the index crosses a page. A write's cycles always include that one.
ALWAYS_INLINE uint16_t indexed(cpu_state_t *state, cpu_decoded_t op, uint16_t base, uint8_t index) {
    const bool writes = op.cycles > (op.mode == MODE_INDIRECT_Y ? 5 : 4);
    state->cycles += !writes && (base & 0xFF) + index > 0xFF;
    return (uint16_t)(base + index);
}

ALWAYS_INLINE uint16_t take_address(cpu_state_t *state, cpu_decoded_t op) {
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

ALWAYS_INLINE void add(cpu_state_t *state, uint8_t value) {
    const uint32_t sum = state->a + value + state->carry;
    state->carry = sum > UINT8_MAX;
    state->overflow = (state->a ^ sum) & (value ^ sum) & 0x80;
    state->result = state->a = (uint8_t)sum;
}

ALWAYS_INLINE void compare(cpu_state_t *state, uint8_t left, uint8_t right) {
    state->carry = left >= right;
    state->result = (uint8_t)(left - right);
}

// `bit` can set N and Z at once, which `result` cannot express: Z is right only while N is clear.
ALWAYS_INLINE void test_bits(cpu_state_t *state, uint8_t value) {
    state->result = value & (state->a | 0x80);
    state->overflow = value & 0x40;
}

ALWAYS_INLINE void branch(cpu_state_t *state, bool taken, uint16_t target) {
    if (taken) {
        state->cycles += 1 + (state->pc >> 8 != target >> 8);
        state->pc = target;
    }
}

ALWAYS_INLINE void shift(cpu_state_t *state, cpu_decoded_t op, uint8_t *byte) {
    const uint8_t value = op.mode == MODE_IMPLIED ? state->a : *byte;
    const bool left = op.mnemonic == ASL || op.mnemonic == ROL;
    const bool incoming = state->carry && (op.mnemonic == ROL || op.mnemonic == ROR);
    state->carry = left ? value >> 7 : value & 1;
    state->result = (uint8_t)(left ? value << 1 | incoming : value >> 1 | incoming << 7);
    if (op.mode == MODE_IMPLIED)
        state->a = state->result;
    else
        *byte = state->result;
}

ALWAYS_INLINE void store(cpu_state_t *state, uint16_t address, uint8_t value) {
    const uint8_t group = state->cpu->watched[address];
    if (group) {
        // Whether a cell changes is as good as random, so this is written to need no branch.
        cpu_changes_t *changes = &state->cpu->changes[state->memory[address] != value ? group : 0];
        changes->first = changes->first ? changes->first : state->cycles;
        changes->last = state->cycles;
    }
    state->memory[address] = value;
}

ALWAYS_INLINE void push(cpu_state_t *state, uint8_t value) {
    state->memory[STACK + state->stack--] = value;
}

ALWAYS_INLINE uint8_t pull(cpu_state_t *state) {
    return state->memory[STACK + ++state->stack];
}

ALWAYS_INLINE uint8_t flags_of(const cpu_state_t *state) {
    return (uint8_t)((state->result & 0x80) | state->overflow << 6 | (state->result == 0) << 1 |
                     state->carry);
}

ALWAYS_INLINE void set_flags(cpu_state_t *state, uint8_t flags) {
    state->result = (uint8_t)((flags & 0x80) | (~flags & 2));
    state->overflow = flags & 0x40;
    state->carry = flags & 1;
}

ALWAYS_INLINE void call(cpu_state_t *state, uint16_t target) {
    push(state, (uint8_t)((state->pc - 1) >> 8));
    push(state, (uint8_t)(state->pc - 1));
    state->pc = target;
}

ALWAYS_INLINE void return_from_call(cpu_state_t *state) {
    const uint8_t low = pull(state);
    state->pc = (uint16_t)((pull(state) << 8) + low + 1);
}

// Returns false for an instruction that is not emulated.
ALWAYS_INLINE bool execute(cpu_state_t *s, cpu_decoded_t op) {
    const uint16_t target = take_address(s, op);
    uint8_t *byte = &s->memory[target];
    s->cycles += op.cycles;
    switch (op.mnemonic) {
    case LDA: s->result = s->a = *byte; break;
    case LDX: s->result = s->x = *byte; break;
    case LDY: s->result = s->y = *byte; break;
    case STA: store(s, target, s->a); break;
    case STX: store(s, target, s->x); break;
    case STY: store(s, target, s->y); break;
    case TAX: s->result = s->x = s->a; break;
    case TAY: s->result = s->y = s->a; break;
    case TXA: s->result = s->a = s->x; break;
    case TYA: s->result = s->a = s->y; break;
    case ADC: add(s, *byte); break;
    case SBC: add(s, (uint8_t) ~*byte); break;
    case AND: s->result = s->a &= *byte; break;
    case ORA: s->result = s->a |= *byte; break;
    case EOR: s->result = s->a ^= *byte; break;
    case BIT: test_bits(s, *byte); break;
    case CMP: compare(s, s->a, *byte); break;
    case CPX: compare(s, s->x, *byte); break;
    case CPY: compare(s, s->y, *byte); break;
    case ASL:
    case LSR:
    case ROL:
    case ROR: shift(s, op, byte); break;
    case INC: s->result = ++*byte; break;
    case DEC: s->result = --*byte; break;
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
    case PHP: push(s, flags_of(s)); break;
    case PLP: set_flags(s, pull(s)); break;
    case JMP: s->pc = target; break;
    case JSR: call(s, target); break;
    case RTS: return_from_call(s); break;
    case SEI:
    case NOP: break;
    default: return false;
    }
    return true;
}

#define FORM(mnemonic, mode) ((mnemonic)*MODE_COUNT + (mode))
#define INLINED(mnemonic, mode)                                                                              \
    case FORM(mnemonic, mode): return execute(state, (cpu_decoded_t){mnemonic, mode, op.cycles})

// Nearly all the time goes to the instructions of the cells, so each has a copy of `execute` to itself.
ALWAYS_INLINE bool execute_next(cpu_state_t *state) {
    const cpu_decoded_t op = state->cpu->decoded[state->memory[state->pc]];
    switch (FORM(op.mnemonic, op.mode)) {
        INLINED(LDA, MODE_ZP);
        INLINED(LDA, MODE_ABS);
        INLINED(LDA, MODE_ABS_Y);
        INLINED(ADC, MODE_IMMEDIATE);
        INLINED(ADC, MODE_ABS);
        INLINED(ADC, MODE_ABS_X);
        INLINED(STA, MODE_ABS);
        INLINED(ASL, MODE_IMPLIED);
        INLINED(TAY, MODE_IMPLIED);
        INLINED(BPL, MODE_RELATIVE);
        INLINED(BMI, MODE_RELATIVE);
        INLINED(JMP, MODE_ABS);
    default: return execute(state, op);
    }
}

uint32_t cpu_call(cpu_t *cpu, uint16_t address, uint32_t max_cycles) {
    cpu_state_t state = {
        .cpu = cpu, .memory = cpu->memory, .cycles = asm_cycles(JSR, MODE_ABS), .stack = STACK_TOP};
    memset(cpu->changes, 0, sizeof cpu->changes);
    call(&state, address);
    while (state.stack != STACK_TOP)
        if (!execute_next(&state) || state.cycles > max_cycles)
            return 0;
    return state.cycles;
}
