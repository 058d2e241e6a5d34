// Stateless random numbers: a key is hashed with whatever identifies a draw (seed, effect, particle,
// purpose), so any draw can be made in any order on any thread.
#pragma once

#include <stdint.h>

// SplitMix64's step and finaliser (Steele, Lea and Flood, 2014).
static inline uint64_t random_mix(uint64_t key, uint64_t value) {
    uint64_t bits = key + (value + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

static inline uint64_t random_mix_text(uint64_t key, const char *text) {
    for (; *text; text++)
        key = random_mix(key, (uint8_t)*text);
    return key;
}

// Uniform in [0, 1).
static inline double random_unit(uint64_t key, uint64_t purpose) {
    return (double)(int64_t)(random_mix(key, purpose) >> 11) * 0x1p-53;
}

static inline double random_between(uint64_t key, uint64_t purpose, double low, double high) {
    return low + (high - low) * random_unit(key, purpose);
}

// Uniform in 0 to count - 1.
static inline uint32_t random_below(uint64_t key, uint64_t purpose, uint32_t count) {
    return (uint32_t)(((random_mix(key, purpose) >> 32) * count) >> 32);
}
