#pragma once

#include <stdint.h>

static inline uint64_t least_common_multiple(uint64_t a, uint64_t b) {
    uint64_t divisor = a;
    for (uint64_t rest = b; rest > 0;) {
        const uint64_t remainder = divisor % rest;
        divisor = rest;
        rest = remainder;
    }
    return a / divisor * b;
}
