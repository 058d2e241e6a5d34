// Huffman codes as deflate has them.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { HUFFMAN_MAX_SYMBOLS = 286, HUFFMAN_MAX_BITS = 15 };

typedef struct {
    uint16_t bits[HUFFMAN_MAX_SYMBOLS]; // the first to be written is the lowest
    uint8_t lengths[HUFFMAN_MAX_SYMBOLS];
} huffman_code_t;

// Gives a code of at most `max_bits` to each symbol whose count is not 0, and to the first symbols if that
// would leave fewer than two.
huffman_code_t huffman_build(const uint32_t *counts, size_t symbols, uint32_t max_bits);

enum { FIXED_BIT = 256 };

// For estimating codes, in parts of FIXED_BIT. It uses no floats, whose logarithms differ between systems.
static inline uint32_t fixed_log2(uint32_t value) {
    const uint32_t whole = 31 - (uint32_t)__builtin_clz(value), rest = value << (31 - whole) >> 23 & 255;
    return FIXED_BIT * whole + rest + rest * (256 - rest) / 746;
}
