#include "image/run_deflate.h"

#include "base/clones.h"
#include "image/deflate_block.h"

// So that four codes can be put at once.
enum { MAX_CODE_BITS = MAX_PUT_BITS / 4 };

// What a symbol in the sample weighs against one that is not.
enum { SAMPLE_WEIGHT = 64 };

struct run_deflater {
    uint32_t period;
    uint32_t counts[2][LITERAL_SYMBOLS]; // two, so that an increment need not wait for the last
    block_codes_t codes;
    bit_string_t matches[MAX_MATCH + 1]; // by length, with the distance
    bit_writer_t writer;
    // The codes of two bytes at once.
    uint32_t pair_bits[1 << 16];
    uint8_t pair_lengths[1 << 16];
};

run_deflater_t *run_deflater_create(arena_t *arena) {
    return ARENA_NEW(arena, run_deflater_t, 1);
}

// The next four count symbols if `writer` is NULL, and otherwise write them.

static inline void take_byte(run_deflater_t *deflater, bit_writer_t *writer, uint8_t byte) {
    if (writer)
        bits_put(writer, code_of(&deflater->codes.literals, byte));
    else
        deflater->counts[0][byte]++;
}

static inline bit_string_t code_of_four(const run_deflater_t *deflater, const uint8_t *bytes) {
    uint16_t first, second;
    memcpy(&first, bytes, sizeof first);
    memcpy(&second, bytes + 2, sizeof second);
    return bits_join((bit_string_t){deflater->pair_bits[first], deflater->pair_lengths[first]},
                     (bit_string_t){deflater->pair_bits[second], deflater->pair_lengths[second]});
}

static inline void take_eight(run_deflater_t *deflater, bit_writer_t *writer, const uint8_t *bytes) {
    if (!writer) {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++)
            deflater->counts[i % 2][bytes[i]]++;
        return;
    }
    const bit_string_t first = code_of_four(deflater, bytes), second = code_of_four(deflater, bytes + 4);
    if (__builtin_expect(first.count + second.count <= MAX_PUT_BITS, 1)) {
        bits_put(writer, bits_join(first, second));
    } else {
        bits_put(writer, first);
        bits_put(writer, second);
    }
}

static inline void take_run(run_deflater_t *deflater, bit_writer_t *writer, size_t size) {
    for (uint32_t length; size > 0; size -= length) {
        length = size <= MAX_MATCH ? (uint32_t)size : (uint32_t)MIN(size - MIN_MATCH, MAX_MATCH);
        if (writer)
            bits_put(writer, deflater->matches[length]);
        else
            deflater->counts[0][code_length(length).symbol]++;
    }
}

static inline __attribute__((always_inline)) void take_part(run_deflater_t *deflater, bit_writer_t *writer,
                                                            const row_part_t *part, const uint8_t *coming) {
    const size_t period = deflater->period, end = part->end;
    const uint8_t *const row = part->row;
    size_t at = part->first;
    for (; at < MIN(period + 1, end); at++)
        take_byte(deflater, writer, row[at]);
    // What runs on to the end joins the run that follows.
    size_t run = 0;
    while (end - at >= COMPARED_BYTES) {
        if (writer)
            __builtin_prefetch(coming + at);
        if (same_bytes(row + at, period) < COMPARED_BYTES) {
            take_eight(deflater, writer, row + at);
            take_eight(deflater, writer, row + at + 8);
            at += COMPARED_BYTES;
            continue;
        }
        const size_t start = at;
        while (end - at >= COMPARED_BYTES && same_bytes(row + at, period) == COMPARED_BYTES)
            at += COMPARED_BYTES;
        if (end - at >= COMPARED_BYTES)
            at += same_bytes(row + at, period);
        else
            while (at < end && row[at] == row[at - period])
                at++;
        if (at == end)
            run = at - start;
        else
            take_run(deflater, writer, at - start);
    }
    for (; at < end; at++)
        take_byte(deflater, writer, row[at]);
    take_run(deflater, writer, run + part->run);
}

void run_deflate_begin(run_deflater_t *deflater, uint32_t period, buffer_t *out) {
    deflater->period = period;
    deflater->writer = (bit_writer_t){.out = out};
    memset(deflater->counts, 0, sizeof deflater->counts);
}

void run_deflate_sample(run_deflater_t *deflater, const row_part_t *part) {
    take_part(deflater, NULL, part, NULL);
}

CLONED static void tabulate_pairs(run_deflater_t *deflater) {
    const huffman_code_t code = deflater->codes.literals;
    for (size_t second = 0; second < 256; second++)
        for (size_t first = 0; first < 256; first++) {
            deflater->pair_bits[256 * second + first] = code.bits[first] | (uint32_t)code.bits[second]
                                                                               << code.lengths[first];
            deflater->pair_lengths[256 * second + first] = code.lengths[first] + code.lengths[second];
        }
}

void run_deflate_header(run_deflater_t *deflater, bool last) {
    block_counts_t counts = {0};
    for (size_t i = 0; i < LITERAL_SYMBOLS; i++)
        counts.literals[i] = (deflater->counts[0][i] + deflater->counts[1][i]) * SAMPLE_WEIGHT + 1;
    counts.distances[code_distance(deflater->period).symbol] = 1;
    deflater->codes = block_begin(&deflater->writer, &counts, MAX_CODE_BITS, last);
    tabulate_pairs(deflater);
    for (uint32_t length = MIN_MATCH; length <= MAX_MATCH; length++)
        deflater->matches[length] = code_match(&deflater->codes, length, deflater->period);
}

CLONED void run_deflate_part(run_deflater_t *deflater, const row_part_t *part, const uint8_t *coming) {
    bit_writer_t bits = bits_open(&deflater->writer, 2 * (part->end - part->first + part->run));
    take_part(deflater, &bits, part, coming);
    bits_close(&deflater->writer, bits);
}

void run_deflate_end(run_deflater_t *deflater, bool last) {
    block_end(&deflater->writer, &deflater->codes);
    blocks_finish(&deflater->writer, last);
}
