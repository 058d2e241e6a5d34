#include "image/tight_deflate.h"

#include "base/clones.h"

// A group is enough pieces to judge by. It joins the block, unless a block of its own is shorter.
enum { MIN_GROUP_TOKENS = 1000, MAX_BLOCK_TOKENS = 1 << 16 };

// About what a header takes, in all and for each symbol that is in use.
enum { HEADER_BITS = 120, HEADER_SYMBOL_BITS = 3 };

struct tight_deflater {
    tight_parser_t *parser;
    deflate_token_t tokens[MAX_BLOCK_TOKENS + MIN_GROUP_TOKENS + TIGHT_PIECE_BYTES];
};

tight_deflater_t *tight_deflater_create(arena_t *arena) {
    tight_deflater_t *deflater = ARENA_NEW(arena, tight_deflater_t, 1);
    deflater->parser = tight_parser_create(arena);
    return deflater;
}

static uint64_t estimate_code(const uint32_t *counts, size_t symbols) {
    uint32_t total = 0, used = 0;
    uint64_t saved = 0;
    for (size_t i = 0; i < symbols; i++) {
        total += counts[i];
        used += counts[i] > 0;
        saved += (uint64_t)counts[i] * fixed_log2(MAX(counts[i], 1));
    }
    return ((uint64_t)total * fixed_log2(MAX(total, 1)) - saved) / FIXED_BIT +
           (uint64_t)used * HEADER_SYMBOL_BITS;
}

// In bits, but for those after the symbols, which no block changes.
static uint64_t estimate_block(const block_counts_t *counts) {
    return HEADER_BITS + estimate_code(counts->literals, LITERAL_SYMBOLS) +
           estimate_code(counts->distances, DISTANCE_SYMBOLS);
}

CLONED static void write_block(const deflate_token_t *tokens, uint32_t count, block_counts_t *counts,
                               bit_writer_t *writer, bool last) {
    counts->literals[END_OF_BLOCK] = 1;
    const block_codes_t codes = block_begin(writer, counts, HUFFMAN_MAX_BITS, last);
    bit_writer_t bits = bits_open(writer, (size_t)count * MAX_PUT_BITS / 8);
    for (const deflate_token_t *token = tokens; token < tokens + count; token++)
        bits_put(&bits, token->distance ? code_match(&codes, token->length, token->distance)
                                        : code_of(&codes.literals, token->length));
    bits_close(writer, bits);
    block_end(writer, &codes);
}

void tight_deflate(tight_deflater_t *deflater, const uint8_t *bytes, uint32_t size, bool last,
                   buffer_t *out) {
    deflate_token_t *const tokens = deflater->tokens;
    bit_writer_t writer = {.out = out};
    block_counts_t block = {0};
    uint32_t count = 0;
    tight_parse_begin(deflater->parser, bytes, size);
    while (!tight_parse_ended(deflater->parser)) {
        block_counts_t group = {0}, joined = block;
        uint32_t added = 0;
        while (added < MIN_GROUP_TOKENS && !tight_parse_ended(deflater->parser))
            added += tight_parse_piece(deflater->parser, tokens + count + added, &group);
        block_counts_add(&joined, &group);
        if (count + added > MAX_BLOCK_TOKENS ||
            estimate_block(&block) + estimate_block(&group) < estimate_block(&joined)) {
            write_block(tokens, count, &block, &writer, false);
            memmove(tokens, tokens + count, added * sizeof *tokens);
            block = group;
            count = added;
        } else {
            block = joined;
            count += added;
        }
    }
    write_block(tokens, count, &block, &writer, last);
    blocks_finish(&writer, last);
}
