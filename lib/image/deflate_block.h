// Writes the blocks of a deflate stream, as RFC 1951 gives them.
#pragma once

#include "base/buffer.h"
#include "image/huffman.h"

#include <stdbool.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { END_OF_BLOCK = 256, FIRST_LENGTH = 257, LITERAL_SYMBOLS = 286, DISTANCE_SYMBOLS = 30 };
enum { MIN_MATCH = 3, MAX_MATCH = 258, MAX_DISTANCE = 1 << 15 };

// What fits a word beside the bits that are left of a byte.
enum { MAX_PUT_BITS = 56 };

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are read and written low byte first");

typedef struct {
    uint64_t bits;
    uint32_t count;
} bit_string_t;

// Start with `{.out = buffer}`.
typedef struct {
    buffer_t *out;
    uint64_t bits; // that do not fill a byte yet
    uint32_t count;
    uint8_t *next; // from bits_open to bits_close
} bit_writer_t;

static inline uint64_t word_at(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

enum { COMPARED_BYTES = 16 };

// How many of the next COMPARED_BYTES equal those `distance` before, up to the first that does not. It has no
// branch, which could not be predicted.
static inline uint32_t same_bytes(const uint8_t *next, size_t distance) {
#ifdef __SSE2__
    const __m128i same =
        _mm_cmpeq_epi8(_mm_loadu_si128((const void *)next), _mm_loadu_si128((const void *)(next - distance)));
    return (uint32_t)__builtin_ctz((uint32_t)_mm_movemask_epi8(same) + 1);
#else
    const uint64_t low = word_at(next) ^ word_at(next - distance),
                   high = word_at(next + 8) ^ word_at(next + 8 - distance);
    const uint64_t in_high = -(uint64_t)(low == 0), first = low | (high & in_high);
    return (uint32_t)(in_high & 8) + (first ? (uint32_t)__builtin_ctzll(first) / 8 : 8);
#endif
}

static inline bit_string_t bits_join(bit_string_t first, bit_string_t second) {
    return (bit_string_t){first.bits | second.bits << first.count, first.count + second.count};
}

// Returns a copy to put up to `most` bytes with, which the compiler can keep in registers.
static inline bit_writer_t bits_open(const bit_writer_t *writer, size_t most) {
    return (bit_writer_t){writer->out, writer->bits, writer->count,
                          buffer_reserve(writer->out, most + 2 * sizeof(uint64_t))};
}

static inline void bits_put(bit_writer_t *writer, bit_string_t string) {
    writer->bits |= string.bits << writer->count;
    writer->count += string.count;
    memcpy(writer->next, &writer->bits, sizeof writer->bits);
    writer->next += writer->count / 8;
    writer->bits >>= writer->count & 56;
    writer->count %= 8;
}

static inline void bits_close(bit_writer_t *writer, bit_writer_t copy) {
    *writer = copy;
    writer->out->size = (size_t)(copy.next - writer->out->data);
}

static inline bit_string_t code_of(const huffman_code_t *code, uint32_t symbol) {
    return (bit_string_t){code->bits[symbol], code->lengths[symbol]};
}

// Lengths and distances are a symbol, which gives their top bits, and then the other bits.
typedef struct {
    uint32_t symbol;
    bit_string_t extra;
} coded_number_t;

static inline coded_number_t code_number(uint32_t value, uint32_t precision) {
    const uint32_t extra = 31 - (uint32_t)__builtin_clz(value >> precision | 1);
    return (coded_number_t){(extra << precision) + (value >> extra), {value & ((1U << extra) - 1), extra}};
}

static inline coded_number_t code_length(uint32_t length) {
    coded_number_t coded = code_number(length - MIN_MATCH, 2);
    coded.symbol += FIRST_LENGTH;
    if (length == MAX_MATCH)
        return (coded_number_t){LITERAL_SYMBOLS - 1, {0, 0}};
    return coded;
}

static inline coded_number_t code_distance(uint32_t distance) {
    return code_number(distance - 1, 1);
}

// How often each symbol comes in a block.
typedef struct {
    uint32_t literals[LITERAL_SYMBOLS], distances[DISTANCE_SYMBOLS];
} block_counts_t;

void block_counts_add(block_counts_t *sums, const block_counts_t *counts);

typedef struct {
    huffman_code_t literals, distances;
} block_codes_t;

static inline bit_string_t code_match(const block_codes_t *codes, uint32_t length, uint32_t distance) {
    const coded_number_t first = code_length(length), second = code_distance(distance);
    return bits_join(bits_join(code_of(&codes->literals, first.symbol), first.extra),
                     bits_join(code_of(&codes->distances, second.symbol), second.extra));
}

// Writes a block's header, for codes of up to `max_bits`. The count of END_OF_BLOCK must not be 0.
block_codes_t block_begin(bit_writer_t *writer, const block_counts_t *counts, uint32_t max_bits, bool last);
void block_end(bit_writer_t *writer, const block_codes_t *codes);

// Fills the last byte: with an empty block, so that more can follow, unless the stream has had its last.
void blocks_finish(bit_writer_t *writer, bool last);
