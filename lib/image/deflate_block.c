#include "image/deflate_block.h"

enum { DYNAMIC_BLOCK = 2, MAX_HEADER_BYTES = 512 };

// The header gives the codes' lengths in a code of their own.
enum { REPEAT = 16, FEW_ZEROS, MANY_ZEROS, LENGTH_SYMBOLS, MAX_LENGTH_BITS = 7 };

typedef struct {
    size_t count;
    coded_number_t items[LITERAL_SYMBOLS + DISTANCE_SYMBOLS];
} length_runs_t;

void block_counts_add(block_counts_t *sums, const block_counts_t *counts) {
    for (size_t i = 0; i < LITERAL_SYMBOLS; i++)
        sums->literals[i] += counts->literals[i];
    for (size_t i = 0; i < DISTANCE_SYMBOLS; i++)
        sums->distances[i] += counts->distances[i];
}

static size_t used_symbols(const huffman_code_t *code, size_t symbols) {
    while (code->lengths[symbols - 1] == 0)
        symbols--;
    return symbols;
}

static void add_lengths(length_runs_t *runs, const uint8_t *lengths, size_t count) {
    for (size_t at = 0, same; at < count; at += same) {
        const bool repeats = at > 0 && lengths[at] == lengths[at - 1];
        const size_t most = lengths[at] == 0 ? 138 : repeats ? 6 : 1;
        for (same = 1; same < most && at + same < count && lengths[at + same] == lengths[at];)
            same++;
        same = same < 3 ? 1 : same;
        runs->items[runs->count++] = same == 1          ? (coded_number_t){lengths[at], {0, 0}}
                                     : lengths[at] != 0 ? (coded_number_t){REPEAT, {same - 3, 2}}
                                     : same < 11        ? (coded_number_t){FEW_ZEROS, {same - 3, 3}}
                                                        : (coded_number_t){MANY_ZEROS, {same - 11, 7}};
    }
}

static void put_codes(bit_writer_t *writer, const block_codes_t *codes) {
    static const uint8_t order[LENGTH_SYMBOLS] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                  11, 4,  12, 3, 13, 2, 14, 1, 15};
    const size_t literals = used_symbols(&codes->literals, LITERAL_SYMBOLS),
                 distances = used_symbols(&codes->distances, DISTANCE_SYMBOLS);
    length_runs_t runs;
    runs.count = 0;
    add_lengths(&runs, codes->literals.lengths, literals);
    add_lengths(&runs, codes->distances.lengths, distances);
    uint32_t counts[LENGTH_SYMBOLS] = {0};
    for (size_t i = 0; i < runs.count; i++)
        counts[runs.items[i].symbol]++;
    const huffman_code_t code = huffman_build(counts, LENGTH_SYMBOLS, MAX_LENGTH_BITS);
    size_t listed = LENGTH_SYMBOLS;
    while (code.lengths[order[listed - 1]] == 0)
        listed--;
    bits_put(writer, (bit_string_t){literals - FIRST_LENGTH, 5});
    bits_put(writer, (bit_string_t){distances - 1, 5});
    bits_put(writer, (bit_string_t){listed - 4, 4});
    for (size_t i = 0; i < listed; i++)
        bits_put(writer, (bit_string_t){code.lengths[order[i]], 3});
    for (size_t i = 0; i < runs.count; i++)
        bits_put(writer, bits_join(code_of(&code, runs.items[i].symbol), runs.items[i].extra));
}

block_codes_t block_begin(bit_writer_t *writer, const block_counts_t *counts, uint32_t max_bits, bool last) {
    const block_codes_t codes = {huffman_build(counts->literals, LITERAL_SYMBOLS, max_bits),
                                 huffman_build(counts->distances, DISTANCE_SYMBOLS, max_bits)};
    bit_writer_t bits = bits_open(writer, MAX_HEADER_BYTES);
    bits_put(&bits, (bit_string_t){DYNAMIC_BLOCK << 1 | last, 3});
    put_codes(&bits, &codes);
    bits_close(writer, bits);
    return codes;
}

void block_end(bit_writer_t *writer, const block_codes_t *codes) {
    bit_writer_t bits = bits_open(writer, 2);
    bits_put(&bits, code_of(&codes->literals, END_OF_BLOCK));
    bits_close(writer, bits);
}

void blocks_finish(bit_writer_t *writer, bool last) {
    bit_writer_t bits = bits_open(writer, 6);
    bits_put(&bits, (bit_string_t){0, last ? 0 : 3});
    bits_put(&bits, (bit_string_t){0, -bits.count % 8});
    if (!last)
        bits_put(&bits, (bit_string_t){0xFFFF0000, 32});
    bits_close(writer, bits);
}
