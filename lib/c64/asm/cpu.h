// A 6502 emulator with 64 KB of RAM that counts cycles, to time and check generated code. It has no
// interrupts and no decimal mode, and only the instructions that the generator uses.
#pragma once

#include "c64/asm/list.h"

typedef struct {
    uint8_t mnemonic, mode, cycles;
} cpu_decoded_t;

// The cycles of a call at which the first and the last write changed a group of bytes; 0 if none did.
typedef struct {
    uint32_t first, last;
} cpu_changes_t;

enum { CPU_WATCH_GROUPS = 32 };

typedef struct {
    uint8_t memory[ASM_MEMORY];
    cpu_decoded_t decoded[256]; // by opcode

    uint8_t watched[ASM_MEMORY];             // the group of each byte, from 1; 0 if it is not watched
    cpu_changes_t changes[CPU_WATCH_GROUPS]; // by `sta`, `stx` and `sty`, in the last call
} cpu_t;

// With every byte of memory set to `fill`.
cpu_t *cpu_create(arena_t *arena, uint8_t fill);

// Runs a subroutine and returns its cycles, the `jsr` included. Returns 0 if it takes more than
// `max_cycles`, or meets an instruction that is not emulated.
uint32_t cpu_call(cpu_t *cpu, uint16_t address, uint32_t max_cycles);
