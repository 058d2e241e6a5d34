// TorqueScript tokens, as Torque3D's scanner splits them. A lexer is a plain value, so a copy saves its
// position.
#pragma once

#include "base/diag.h"

#include <stdbool.h>

// `text` has a terminator after `size` bytes.
typedef struct {
    const char *path, *text;
    size_t size;
} script_source_t;

typedef enum {
    TOKEN_END,
    TOKEN_NAME,     // keywords too
    TOKEN_VARIABLE, // with its $ or %
    TOKEN_INTEGER,
    TOKEN_FLOAT,
    TOKEN_STRING, // with its quotes
    TOKEN_SYMBOL, // SPC, TAB and NL too
    TOKEN_OPEN_STRING,
    TOKEN_OPEN_COMMENT,
    TOKEN_STRAY,
} token_kind_t;

typedef struct {
    const script_source_t *source;
    token_kind_t kind;
    const char *start;
    size_t length;
    uint32_t line;
} lexer_t;

// At the first token, past any byte-order mark.
lexer_t lexer_start(const script_source_t *source);
void lexer_advance(lexer_t *lexer);

// Whether the token is this keyword or symbol.
static inline bool lexer_is(const lexer_t *lexer, const char *spelling) {
    size_t same = 0;
    if (*lexer->start != *spelling)
        return false;
    while (same < lexer->length && lexer->start[same] == spelling[same])
        same++;
    return same == lexer->length && spelling[same] == 0;
}

// The keyword that the token would be in another letter case, or NULL.
const char *lexer_miscased_keyword(const lexer_t *lexer);

// The file and line of the token.
place_t lexer_place(const lexer_t *lexer);

// The token's spelling, or a string's contents with its escapes resolved. `room` has length + 1 bytes.
const char *lexer_text(const lexer_t *lexer, char *room);
