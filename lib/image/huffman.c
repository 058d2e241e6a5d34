#include "image/huffman.h"

#include "base/macros.h"

#include <string.h>

enum { SYMBOL_BITS = 16, MAX_NODES = 2 * HUFFMAN_MAX_SYMBOLS - 1, DIGIT_BITS = 7, DIGITS = 1 << DIGIT_BITS };

// By count, and then by symbol as they came. A radix sort has no branches to mispredict.
static void sort_weights(uint64_t *weights, size_t count) {
    uint64_t spare[HUFFMAN_MAX_SYMBOLS], differences = 0;
    for (size_t i = 1; i < count; i++)
        differences |= weights[i] ^ weights[0];
    for (uint32_t shift = SYMBOL_BITS; differences >> shift; shift += DIGIT_BITS) {
        uint32_t starts[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(weights[i] >> shift) % DIGITS + 1]++;
        for (size_t digit = 1; digit < DIGITS; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            spare[starts[(weights[i] >> shift) % DIGITS]++] = weights[i];
        memcpy(weights, spare, count * sizeof *weights);
    }
}

// The first nodes are the leaves, lightest first. Sets each node's depth, and returns the greatest.
static uint32_t grow_tree(uint64_t *weights, size_t leaves, uint8_t *depths) {
    const size_t root = 2 * leaves - 2;
    uint16_t parents[MAX_NODES] = {0};
    for (size_t leaf = 0, branch = leaves, node = leaves; node <= root; node++) {
        weights[node] = 0;
        for (int i = 0; i < 2; i++) {
            const size_t child =
                leaf < leaves && (branch == node || weights[leaf] <= weights[branch]) ? leaf++ : branch++;
            weights[node] += weights[child];
            parents[child] = (uint16_t)node;
        }
    }
    depths[root] = 0;
    for (size_t node = root; node-- > 0;)
        depths[node] = depths[parents[node]] + 1;
    return depths[0];
}

// Of the low 16 bits.
static uint32_t reversed(uint32_t bits) {
    bits = (bits & 0x5555) << 1 | (bits >> 1 & 0x5555);
    bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
    bits = (bits & 0x0F0F) << 4 | (bits >> 4 & 0x0F0F);
    return (bits & 0xFF) << 8 | bits >> 8;
}

static void assign_bits(huffman_code_t *code, size_t symbols) {
    uint32_t next[HUFFMAN_MAX_BITS + 2] = {0};
    for (size_t i = 0; i < symbols; i++)
        next[code->lengths[i] + 1] += code->lengths[i] ? 2 : 0;
    for (size_t length = 2; length <= HUFFMAN_MAX_BITS; length++)
        next[length] += 2 * next[length - 1];
    for (size_t i = 0; i < symbols; i++) {
        code->bits[i] = (uint16_t)(reversed(next[code->lengths[i]]++) >> (16 - code->lengths[i]));
    }
}

huffman_code_t huffman_build(const uint32_t *counts, size_t symbols, uint32_t max_bits) {
    // A weight is a count, above the symbol.
    uint64_t sorted[HUFFMAN_MAX_SYMBOLS], weights[MAX_NODES], total = 0;
    size_t used = 0;
    for (size_t i = 0; i < symbols; i++)
        if (counts[i] > 0)
            total += sorted[used++] = (uint64_t)counts[i] << SYMBOL_BITS | i;
    for (size_t i = 0; used < 2; i++)
        if (counts[i] == 0)
            sorted[used++] = i;
    sort_weights(sorted, used);
    // A floor under the weights keeps the tree shallow.
    uint8_t depths[MAX_NODES];
    uint64_t least = (total >> max_bits) + 1;
    do {
        for (size_t i = 0; i < used; i++)
            weights[i] = MAX(sorted[i], least);
        least += least / 4 + 1;
    } while (grow_tree(weights, used, depths) > max_bits);
    huffman_code_t code = {0};
    for (size_t i = 0; i < used; i++)
        code.lengths[(uint16_t)sorted[i]] = depths[i];
    assign_bits(&code, symbols);
    return code;
}
