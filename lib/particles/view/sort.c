// Radix sorts: the bits of positive floats are in the order of their values.
#include "particles/view/sort.h"

#include <string.h>

enum { DIGIT_BITS = 11, DIGITS = 3, BUCKETS = 1 << DIGIT_BITS };

static inline uint32_t key_of(float depth) {
    uint32_t bits;
    memcpy(&bits, &depth, sizeof bits);
    return ~bits;
}

static inline uint32_t digit_of(uint32_t key, uint32_t digit) {
    return (key >> digit * DIGIT_BITS) & (BUCKETS - 1);
}

static inline void count_key(uint32_t sizes[DIGITS][BUCKETS], uint32_t key) {
    for (uint32_t digit = 0; digit < DIGITS; digit++)
        sizes[digit][digit_of(key, digit)]++;
}

static uint32_t *sizes_to_starts(uint32_t *buckets) {
    for (uint32_t bucket = 0, total = 0; bucket < BUCKETS; bucket++) {
        const uint32_t size = buckets[bucket];
        buckets[bucket] = total;
        total += size;
    }
    return buckets;
}

void sort_far_to_near(const sprite_t *sprites, const patch_t *patches, uint32_t *order, uint32_t count,
                      uint64_t *scratch) {
    uint32_t sizes[DIGITS][BUCKETS] = {0};
    uint64_t *from = scratch, *to = scratch + count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t key = key_of(sort_depth(patches, &sprites[order[i]]));
        from[i] = (uint64_t)key << 32 | order[i];
        count_key(sizes, key);
    }
    for (uint32_t digit = 0; digit < DIGITS; digit++) {
        uint32_t *start = sizes_to_starts(sizes[digit]);
        for (uint32_t i = 0; i < count; i++)
            to[start[digit_of((uint32_t)(from[i] >> 32), digit)]++] = from[i];
        uint64_t *const sorted = to;
        to = from;
        from = sorted;
    }
    for (uint32_t i = 0; i < count; i++)
        order[i] = (uint32_t)from[i];
}

void sort_depths_far_to_near(const float *depths, uint32_t *order, uint32_t count, uint32_t *scratch) {
    uint32_t sizes[DIGITS][BUCKETS] = {0};
    for (uint32_t i = 0; i < count; i++)
        count_key(sizes, key_of(depths[order[i]]));
    for (uint32_t digit = 0; digit < DIGITS; digit++) {
        uint32_t *start = sizes_to_starts(sizes[digit]);
        for (uint32_t i = 0; i < count; i++)
            scratch[start[digit_of(key_of(depths[order[i]]), digit)]++] = order[i];
        memcpy(order, scratch, count * sizeof *order);
    }
}
