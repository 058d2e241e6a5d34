// A 6502 emulator with 64 KB of RAM and no interrupts, which counts cycles. It times and checks generated
// code, and finds what other people's code does.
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
// `max_cycles`, or meets an instruction that the generator does not use. It has no decimal mode.
uint32_t cpu_call(cpu_t *cpu, uint16_t address, uint32_t max_cycles);

typedef enum {
    CPU_READ = 1, // by any instruction but `bit` and `nop`, which mostly serve to skip bytes
    CPU_WRITTEN = 2,
    CPU_TICKING = 4, // set by the caller: the byte counts up as time passes, as the raster does
} cpu_access_t;

// What foreign code has done, over any number of calls.
typedef struct {
    uint8_t accesses[ASM_MEMORY]; // cpu_access_t bits; pushes and pulls are left out
    uint32_t clock;
    uint16_t last_pc; // of the last instruction that was begun
    bool timed_out;
} cpu_probe_t;

// As cpu_call, with `a` in the accumulator, decimal mode, and all but `brk` and the undocumented opcodes that
// are unstable or halt the processor.
uint32_t cpu_probe(cpu_t *cpu, cpu_probe_t *probe, uint16_t address, uint8_t a, uint32_t max_cycles);
