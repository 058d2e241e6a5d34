#include "c64/asm/cpu.h"

#include <string.h>

enum { STACK = 0x100, STACK_TOP = 0xFF, NEGATIVE = 0x8080, TICK_CYCLES = 63 };

// The stable undocumented instructions. The first eight are in the order of their opcodes.
enum { SLO = MNEMONIC_COUNT, RLA, SRE, RRA, SAX, LAX, DCP, ISC, ANC, ALR, ARR, SBX };

#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef struct {
    cpu_t *cpu;
    uint8_t *memory;
    uint32_t cycles;
    uint16_t pc;
    uint8_t a, x, y, stack;
    uint16_t result; // the last result, from which the N and Z flags are read; bit 15 sets N whatever Z is
    bool carry, overflow, decimal;
} cpu_state_t;

static void decode_as(cpu_t *cpu, uint32_t opcode, uint32_t mnemonic, asm_mode_t mode, uint32_t cycles) {
    cpu->decoded[opcode] = (cpu_decoded_t){(uint8_t)mnemonic, (uint8_t)mode, (uint8_t)cycles};
}

// An opcode that ends in binary 11 does the work of the two before it, in the mode of the first.
static void decode_undocumented(cpu_t *cpu) {
    static const uint8_t immediates[] = {ANC, ANC, ALR, ARR, BRK, LAX, SBX, SBC};
    static const uint8_t nops[] = {0x04, 0x0C, 0x14, 0x1C, 0x34, 0x3C, 0x44, 0x54,
                                   0x5C, 0x64, 0x74, 0x7C, 0xD4, 0xDC, 0xF4, 0xFC};
    static const uint8_t implied_nops[] = {0x1A, 0x3A, 0x5A, 0x7A, 0xDA, 0xFA};
    static const uint8_t immediate_nops[] = {0x80, 0x82, 0x89, 0xC2, 0xE2};
    static const uint8_t unstable[] = {0x93, 0x9B, 0x9F, 0xBB};
    for (uint32_t opcode = 3; opcode < COUNT_OF(cpu->decoded); opcode += 4) {
        const uint32_t mnemonic = SLO + opcode / 32;
        const asm_mode_t mode = cpu->decoded[opcode % 32 - 2].mode;
        const asm_mode_t by_y = mode == MODE_ZP_X ? MODE_ZP_Y : mode == MODE_ABS_X ? MODE_ABS_Y : mode;
        if (mode == MODE_IMMEDIATE)
            decode_as(cpu, opcode, immediates[opcode / 32], mode, 2);
        else if (mnemonic != SAX && mnemonic != LAX)
            decode_as(cpu, opcode, mnemonic, mode, asm_cycles(STA, mode) + 2);
        else if (!memchr(unstable, (int)opcode, sizeof unstable))
            decode_as(cpu, opcode, mnemonic, by_y, asm_cycles(LDA, mode));
    }
    for (size_t i = 0; i < sizeof nops; i++)
        decode_as(cpu, nops[i], NOP, cpu->decoded[nops[i] + 1].mode, cpu->decoded[nops[i] + 1].cycles);
    for (size_t i = 0; i < sizeof implied_nops; i++)
        decode_as(cpu, implied_nops[i], NOP, MODE_IMPLIED, 2);
    for (size_t i = 0; i < sizeof immediate_nops; i++)
        decode_as(cpu, immediate_nops[i], NOP, MODE_IMMEDIATE, 2);
}

cpu_t *cpu_create(arena_t *arena, uint8_t fill) {
    cpu_t *cpu = ARENA_NEW(arena, cpu_t, 1);
    memset(cpu->memory, fill, sizeof cpu->memory);
    for (size_t i = 0; i < COUNT_OF(cpu->decoded); i++)
        cpu->decoded[i].mnemonic = BRK;
    for (asm_mnemonic_t mnemonic = 0; mnemonic < MNEMONIC_COUNT; mnemonic++) {
        for (asm_mode_t mode = 0; mode < MODE_COUNT; mode++) {
            if (asm_has_mode(mnemonic, mode))
                decode_as(cpu, asm_opcode(mnemonic, mode), mnemonic, mode, asm_cycles(mnemonic, mode));
        }
    }
    decode_undocumented(cpu);
    return cpu;
}

ALWAYS_INLINE uint16_t word_at(const cpu_state_t *state, uint16_t address) {
    return (uint16_t)(state->memory[address] | state->memory[(uint16_t)(address + 1)] << 8);
}

// The high byte of a pointer comes from the same page as the low one.
ALWAYS_INLINE uint16_t pointer_at(const cpu_state_t *state, uint16_t address) {
    return (uint16_t)(state->memory[address] | state->memory[(address & 0xFF00) | (uint8_t)(address + 1)]
                                                   << 8);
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
    case MODE_INDIRECT_Y:
        state->pc += 2;
        return indexed(state, op, pointer_at(state, (uint8_t)word), state->y);
    case MODE_ZP_Y: state->pc += 2; return (uint8_t)(word + state->y);
    case MODE_INDIRECT_X: state->pc += 2; return pointer_at(state, (uint8_t)(word + state->x));
    case MODE_INDIRECT: state->pc += 3; return pointer_at(state, word);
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

ALWAYS_INLINE void test_bits(cpu_state_t *state, uint8_t value) {
    state->result = (uint16_t)((value & state->a) | (value & 0x80) << 8);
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
        state->a = (uint8_t)state->result;
    else
        *byte = (uint8_t)state->result;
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
    return (uint8_t)(((state->result & NEGATIVE) != 0) << 7 | state->overflow << 6 | 0x30 |
                     state->decimal << 3 | ((uint8_t)state->result == 0) << 1 | state->carry);
}

ALWAYS_INLINE void set_flags(cpu_state_t *state, uint8_t flags) {
    state->result = (uint16_t)((flags & 0x80) << 8 | (~flags & 2));
    state->decimal = flags & 8;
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

// Returns false for an instruction that the generator does not use.
ALWAYS_INLINE bool operate(cpu_state_t *s, cpu_decoded_t op, uint16_t target) {
    uint8_t *byte = &s->memory[target];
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
    case BEQ: branch(s, (uint8_t)s->result == 0, target); break;
    case BNE: branch(s, (uint8_t)s->result != 0, target); break;
    case BMI: branch(s, s->result & NEGATIVE, target); break;
    case BPL: branch(s, !(s->result & NEGATIVE), target); break;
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

ALWAYS_INLINE bool execute(cpu_state_t *state, cpu_decoded_t op) {
    const uint16_t target = take_address(state, op);
    state->cycles += op.cycles;
    return operate(state, op, target);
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

// In decimal mode, Z and all the flags of a subtraction are those of the binary result.
ALWAYS_INLINE void add_in_mode(cpu_state_t *s, uint8_t value, bool subtracts) {
    const int32_t a = s->a, carry = s->carry;
    add(s, subtracts ? (uint8_t)~value : value);
    if (!s->decimal)
        return;
    if (subtracts) {
        const int32_t low = (a & 15) - (value & 15) + carry - 1;
        const int32_t sum = (a & 0xF0) - (value & 0xF0) + (low < 0 ? ((low - 6) & 15) - 16 : low);
        s->a = (uint8_t)(sum < 0 ? sum - 0x60 : sum);
        return;
    }
    const int32_t low = (a & 15) + (value & 15) + carry;
    const int32_t sum = (a & 0xF0) + (value & 0xF0) + (low > 9 ? ((low + 6) & 15) + 16 : low);
    s->result = (uint16_t)((sum & 0x80) << 8 | (s->a != 0));
    s->overflow = (a ^ sum) & (value ^ sum) & 0x80;
    s->carry = sum >= 0xA0;
    s->a = (uint8_t)(s->carry ? sum + 0x60 : sum);
}

// The two documented instructions that make up an undocumented one, from SLO to ISC.
static const uint8_t halves[][2] = {{ASL, ORA}, {ROL, AND}, {LSR, EOR}, {ROR, ADC},
                                    {BRK, BRK}, {LDA, LDX}, {DEC, CMP}, {INC, SBC}};

ALWAYS_INLINE bool operate_foreign(cpu_state_t *s, cpu_decoded_t op, uint16_t target) {
    const uint8_t value = s->memory[target];
    switch (op.mnemonic) {
    case ADC:
    case SBC: add_in_mode(s, value, op.mnemonic == SBC); break;
    case BVC: branch(s, !s->overflow, target); break;
    case CLV: s->overflow = false; break;
    case CLD: s->decimal = false; break;
    case SED: s->decimal = true; break;
    case TSX: s->result = s->x = s->stack; break;
    case TXS: s->stack = s->x; break;
    case CLI: break;
    case RTI:
        set_flags(s, pull(s));
        return_from_call(s);
        s->pc--;
        break;
    case SAX: s->memory[target] = s->a & s->x; break;
    case ANC:
        s->result = s->a &= value;
        s->carry = s->a >> 7;
        break;
    case ALR:
        s->a &= value;
        shift(s, (cpu_decoded_t){LSR, MODE_IMPLIED, 0}, s->memory);
        break;
    case ARR:
        s->result = s->a = (uint8_t)((s->a & value) >> 1 | s->carry << 7);
        s->carry = s->a & 0x40;
        s->overflow = (s->a ^ s->a << 1) & 0x40;
        break;
    case SBX:
        compare(s, s->a & s->x, value);
        s->x = (uint8_t)s->result;
        break;
    default: return operate(s, op, target);
    }
    return true;
}

// What the instruction does to its operand in memory, as cpu_access_t bits.
static uint8_t access_of(cpu_decoded_t op) {
    if (op.mode == MODE_IMPLIED || op.mode == MODE_IMMEDIATE || op.mode == MODE_RELATIVE)
        return 0;
    switch (op.mnemonic) {
    case BIT:
    case NOP:
    case JMP:
    case JSR: return 0;
    case STA:
    case STX:
    case STY:
    case SAX: return CPU_WRITTEN;
    case ASL:
    case LSR:
    case ROL:
    case ROR:
    case INC:
    case DEC: return CPU_READ | CPU_WRITTEN;
    default: return op.mnemonic >= SLO && op.mnemonic != LAX ? CPU_READ | CPU_WRITTEN : CPU_READ;
    }
}

ALWAYS_INLINE bool probe_next(cpu_state_t *s, cpu_probe_t *probe) {
    cpu_decoded_t op = s->cpu->decoded[s->memory[s->pc]];
    probe->last_pc = s->pc;
    if (op.mode == MODE_INDIRECT_X || op.mode == MODE_INDIRECT_Y) {
        const uint8_t pointer =
            (uint8_t)(word_at(s, (uint16_t)(s->pc + 1)) + (op.mode == MODE_INDIRECT_X ? s->x : 0));
        probe->accesses[pointer] |= CPU_READ;
        probe->accesses[(uint8_t)(pointer + 1)] |= CPU_READ;
    }
    const uint16_t target = take_address(s, op);
    s->cycles += op.cycles;
    probe->accesses[target] |= access_of(op);
    if (probe->accesses[target] & CPU_TICKING)
        s->memory[target] = (uint8_t)((probe->clock + s->cycles) / TICK_CYCLES);
    if (op.mnemonic >= SLO && op.mnemonic <= ISC && op.mnemonic != SAX) {
        const uint8_t *pair = halves[op.mnemonic - SLO];
        operate(s, (cpu_decoded_t){pair[0], op.mode, 0}, target);
        op.mnemonic = pair[1];
    }
    return operate_foreign(s, op, target);
}

uint32_t cpu_probe(cpu_t *cpu, cpu_probe_t *probe, uint16_t address, uint8_t a, uint32_t max_cycles) {
    cpu_state_t state = {.cpu = cpu,
                         .memory = cpu->memory,
                         .cycles = asm_cycles(JSR, MODE_ABS),
                         .a = a,
                         .result = a,
                         .stack = STACK_TOP};
    call(&state, address);
    // The call came from address 0. The stack alone cannot tell, as foreign code plays tricks with it.
    while (state.pc != 0 || state.stack != STACK_TOP) {
        probe->timed_out = state.cycles > max_cycles;
        if (probe->timed_out || !probe_next(&state, probe))
            return 0;
    }
    probe->clock += state.cycles;
    return state.cycles;
}
