#include "c64/asm/opcode.h"

typedef enum { ACCESS_READ, ACCESS_WRITE, ACCESS_MODIFY } memory_access_t;

typedef struct {
    char name[4];
    uint8_t opcodes[MODE_COUNT]; // 0 for a mode that it lacks (and for BRK, whose opcode is 0)
    memory_access_t access;
    uint8_t cycles; // 0 if they follow from the mode and the access
} opcode_row_t;

// The eight instructions that work on the accumulator and memory share one layout, as do the shifts.
#define ALU(base, immediate)                                                                                 \
    { 0, immediate, (base) + 4, (base) + 20, 0, (base) + 12, (base) + 28, (base) + 24, 0, base, (base) + 16 }
#define MODIFY(base, accumulator)                                                                            \
    {accumulator, 0, base, (base) + 16, 0, (base) + 8, (base) + 24}, ACCESS_MODIFY
#define BRANCH(opcode) .opcodes = {[MODE_RELATIVE] = (opcode)}

static const opcode_row_t rows[MNEMONIC_COUNT] = {
    [ADC] = {"adc", .opcodes = ALU(0x61, 0x69)},
    [AND] = {"and", .opcodes = ALU(0x21, 0x29)},
    [ASL] = {"asl", .opcodes = MODIFY(0x06, 0x0A)},
    [BCC] = {"bcc", BRANCH(0x90)},
    [BCS] = {"bcs", BRANCH(0xB0)},
    [BEQ] = {"beq", BRANCH(0xF0)},
    [BIT] = {"bit", .opcodes = {[MODE_ZP] = 0x24, [MODE_ABS] = 0x2C}},
    [BMI] = {"bmi", BRANCH(0x30)},
    [BNE] = {"bne", BRANCH(0xD0)},
    [BPL] = {"bpl", BRANCH(0x10)},
    [BRK] = {"brk", .cycles = 7},
    [BVC] = {"bvc", BRANCH(0x50)},
    [BVS] = {"bvs", BRANCH(0x70)},
    [CLC] = {"clc", .opcodes = {0x18}},
    [CLD] = {"cld", .opcodes = {0xD8}},
    [CLI] = {"cli", .opcodes = {0x58}},
    [CLV] = {"clv", .opcodes = {0xB8}},
    [CMP] = {"cmp", .opcodes = ALU(0xC1, 0xC9)},
    [CPX] = {"cpx", .opcodes = {0, 0xE0, 0xE4, 0, 0, 0xEC}},
    [CPY] = {"cpy", .opcodes = {0, 0xC0, 0xC4, 0, 0, 0xCC}},
    [DEC] = {"dec", .opcodes = MODIFY(0xC6, 0)},
    [DEX] = {"dex", .opcodes = {0xCA}},
    [DEY] = {"dey", .opcodes = {0x88}},
    [EOR] = {"eor", .opcodes = ALU(0x41, 0x49)},
    [INC] = {"inc", .opcodes = MODIFY(0xE6, 0)},
    [INX] = {"inx", .opcodes = {0xE8}},
    [INY] = {"iny", .opcodes = {0xC8}},
    [JMP] = {"jmp", .opcodes = {[MODE_ABS] = 0x4C, [MODE_INDIRECT] = 0x6C}},
    [JSR] = {"jsr", .opcodes = {[MODE_ABS] = 0x20}, .cycles = 6},
    [LDA] = {"lda", .opcodes = ALU(0xA1, 0xA9)},
    [LDX] = {"ldx", .opcodes = {0, 0xA2, 0xA6, 0, 0xB6, 0xAE, 0, 0xBE}},
    [LDY] = {"ldy", .opcodes = {0, 0xA0, 0xA4, 0xB4, 0, 0xAC, 0xBC}},
    [LSR] = {"lsr", .opcodes = MODIFY(0x46, 0x4A)},
    [NOP] = {"nop", .opcodes = {0xEA}},
    [ORA] = {"ora", .opcodes = ALU(0x01, 0x09)},
    [PHA] = {"pha", .opcodes = {0x48}, .cycles = 3},
    [PHP] = {"php", .opcodes = {0x08}, .cycles = 3},
    [PLA] = {"pla", .opcodes = {0x68}, .cycles = 4},
    [PLP] = {"plp", .opcodes = {0x28}, .cycles = 4},
    [ROL] = {"rol", .opcodes = MODIFY(0x26, 0x2A)},
    [ROR] = {"ror", .opcodes = MODIFY(0x66, 0x6A)},
    [RTI] = {"rti", .opcodes = {0x40}, .cycles = 6},
    [RTS] = {"rts", .opcodes = {0x60}, .cycles = 6},
    [SBC] = {"sbc", .opcodes = ALU(0xE1, 0xE9)},
    [SEC] = {"sec", .opcodes = {0x38}},
    [SED] = {"sed", .opcodes = {0xF8}},
    [SEI] = {"sei", .opcodes = {0x78}},
    [STA] = {"sta", .opcodes = ALU(0x81, 0), ACCESS_WRITE},
    [STX] = {"stx", .opcodes = {0, 0, 0x86, 0, 0x96, 0x8E}, ACCESS_WRITE},
    [STY] = {"sty", .opcodes = {0, 0, 0x84, 0x94, 0, 0x8C}, ACCESS_WRITE},
    [TAX] = {"tax", .opcodes = {0xAA}},
    [TAY] = {"tay", .opcodes = {0xA8}},
    [TSX] = {"tsx", .opcodes = {0xBA}},
    [TXA] = {"txa", .opcodes = {0x8A}},
    [TXS] = {"txs", .opcodes = {0x9A}},
    [TYA] = {"tya", .opcodes = {0x98}},
};

const char *asm_mnemonic_name(asm_mnemonic_t mnemonic) {
    return rows[mnemonic].name;
}

bool asm_has_mode(asm_mnemonic_t mnemonic, asm_mode_t mode) {
    return rows[mnemonic].opcodes[mode] != 0 || (mnemonic == BRK && mode == MODE_IMPLIED);
}

uint8_t asm_opcode(asm_mnemonic_t mnemonic, asm_mode_t mode) {
    return rows[mnemonic].opcodes[mode];
}

uint32_t asm_size(asm_mode_t mode) {
    static const uint8_t sizes[MODE_COUNT] = {1, 2, 2, 2, 2, 3, 3, 3, 3, 2, 2, 2};
    return sizes[mode];
}

uint32_t asm_cycles(asm_mnemonic_t mnemonic, asm_mode_t mode) {
    static const uint8_t cycles[][MODE_COUNT] = {
        [ACCESS_READ] = {2, 2, 3, 4, 4, 4, 4, 4, 5, 6, 5, 2},
        [ACCESS_WRITE] = {0, 0, 3, 4, 4, 4, 5, 5, 0, 6, 6},
        [ACCESS_MODIFY] = {2, 0, 5, 6, 0, 6, 7},
    };
    if (mnemonic == JMP && mode == MODE_ABS)
        return 3;
    const opcode_row_t *row = &rows[mnemonic];
    return row->cycles ? row->cycles : cycles[row->access][mode];
}
