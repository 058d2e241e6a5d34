// Cuts bytes into deflate's literals and matches. The rows of shaded pictures are full of short matches that
// do not pay, which zlib spends its time on and then takes. This tries a few at each byte, prices them
// against the bytes that they stand for, and takes the cheapest way through.
#pragma once

#include "image/deflate_block.h"

// It reads so many bytes on each side of its input, which must be 0.
enum { TIGHT_SPARE_BYTES = 32 };

enum { TIGHT_PIECE_BYTES = 1 << 14 };

// A literal has a distance of 0, and its value for a length.
typedef struct {
    uint16_t length, distance;
} deflate_token_t;

typedef struct tight_parser tight_parser_t;

tight_parser_t *tight_parser_create(arena_t *arena);

void tight_parse_begin(tight_parser_t *parser, const uint8_t *bytes, uint32_t size);
bool tight_parse_ended(const tight_parser_t *parser);

// Gives the tokens of the next TIGHT_PIECE_BYTES and adds them to `counts`. Returns how many there are.
uint32_t tight_parse_piece(tight_parser_t *parser, deflate_token_t *tokens, block_counts_t *counts);
