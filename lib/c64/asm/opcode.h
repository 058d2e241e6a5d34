// The opcodes, sizes and cycles of the documented instructions of the NMOS 6502.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// clang-format off
typedef enum {
    ADC, AND, ASL, BCC, BCS, BEQ, BIT, BMI, BNE, BPL, BRK, BVC, BVS, CLC, CLD, CLI, CLV, CMP, CPX,
    CPY, DEC, DEX, DEY, EOR, INC, INX, INY, JMP, JSR, LDA, LDX, LDY, LSR, NOP, ORA, PHA, PHP, PLA,
    PLP, ROL, ROR, RTI, RTS, SBC, SEC, SED, SEI, STA, STX, STY, TAX, TAY, TSX, TXA, TXS, TYA,
    MNEMONIC_COUNT
} asm_mnemonic_t;
// clang-format on

typedef enum {
    MODE_IMPLIED, // or the accumulator
    MODE_IMMEDIATE,
    MODE_ZP,
    MODE_ZP_X,
    MODE_ZP_Y,
    MODE_ABS,
    MODE_ABS_X,
    MODE_ABS_Y,
    MODE_INDIRECT,
    MODE_INDIRECT_X,
    MODE_INDIRECT_Y,
    MODE_RELATIVE,
    MODE_COUNT
} asm_mode_t;

const char *asm_mnemonic_name(asm_mnemonic_t mnemonic);
bool asm_has_mode(asm_mnemonic_t mnemonic, asm_mode_t mode);
uint8_t asm_opcode(asm_mnemonic_t mnemonic, asm_mode_t mode);
uint32_t asm_size(asm_mode_t mode);

// Without the extra cycles of a crossed page or a taken branch.
uint32_t asm_cycles(asm_mnemonic_t mnemonic, asm_mode_t mode);
