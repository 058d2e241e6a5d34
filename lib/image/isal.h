// Helpers for ISA-L, Intel's library of fast deflate and CRC routines.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Call after any ISA-L function. Its x86 assembly leaves the upper halves of the vector registers in
// use, which slows the thread's SSE code, such as the simulation, up to threefold.
void isal_release_registers(void);

// The CRC-32 of PNG and zlib, continued from `crc`.
uint32_t crc32_update(uint32_t crc, const void *data, size_t size);
