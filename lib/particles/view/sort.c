#include "particles/view/sort.h"

#include <string.h>

enum { DIGIT_BITS = 11, DIGITS = 3, BUCKETS = 1 << DIGIT_BITS };

static inline uint32_t digit_of(uint64_t item, uint32_t digit) {
    return (item >> (32 + digit * DIGIT_BITS)) & (BUCKETS - 1);
}

// A radix sort: the bits of positive floats are in the order of their values.
void sort_far_to_near(depths_t depths, uint32_t *order, uint32_t count, uint64_t *scratch) {
    uint32_t starts[DIGITS][BUCKETS] = {0};
    uint64_t *from = scratch, *to = scratch + count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, (const uint8_t *)depths.first + order[i] * depths.stride, sizeof bits);
        from[i] = (uint64_t)~bits << 32 | order[i];
        for (uint32_t digit = 0; digit < DIGITS; digit++)
            starts[digit][digit_of(from[i], digit)]++;
    }
    for (uint32_t digit = 0; digit < DIGITS; digit++) {
        uint32_t *start = starts[digit];
        for (uint32_t bucket = 0, total = 0; bucket < BUCKETS; bucket++) {
            const uint32_t size = start[bucket];
            start[bucket] = total;
            total += size;
        }
        for (uint32_t i = 0; i < count; i++)
            to[start[digit_of(from[i], digit)]++] = from[i];
        uint64_t *const sorted = to;
        to = from;
        from = sorted;
    }
    for (uint32_t i = 0; i < count; i++)
        order[i] = (uint32_t)from[i];
}
