// A 6502 with 64 KB of RAM that counts cycles, to time and check generated code. It has no interrupts and
// no decimal mode, and runs only what the generator writes.
#pragma once

#include "c64/asm/list.h"

typedef struct {
    uint8_t mnemonic, mode, cycles;
} cpu_decoded_t;

typedef struct {
    uint8_t memory[ASM_MEMORY];
    cpu_decoded_t decoded[256];
    uint8_t opcodes[MNEMONIC_COUNT][MODE_COUNT];
} cpu_t;

// With every byte of memory set to `fill`.
cpu_t *cpu_create(arena_t *arena, uint8_t fill);

// Runs a subroutine and returns its cycles, the `jsr` included, or 0 if it meets an instruction that is
// not known.
uint32_t cpu_call(cpu_t *cpu, uint16_t address);
