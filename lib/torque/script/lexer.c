#include "torque/script/lexer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Longer spellings come before their prefixes.
static const char *const long_symbols[] = {
    "!$=", "<<=", ">>=", "-->", "==", "!=", ">=", "<=", "&&", "||", "::", "--", "++",
    "$=",  "<<",  ">>",  "+=",  "-=", "*=", "/=", "%=", "&=", "^=", "|=", "->"};
static const char short_symbols[] = "?[]()+-*/<>|.!:;{},&%^~=@";

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static const char *past_digits(const char *at) {
    while (is_digit(*at))
        at++;
    return at;
}

static const char *past_byte(lexer_t *lexer, const char *at) {
    lexer->line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    return at + 1;
}

// Stops at a block comment that has no end.
static const char *past_blanks(lexer_t *lexer, const char *at) {
    for (;;) {
        const char *close = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
        if (close) {
            while (at < close + 2)
                at = past_byte(lexer, at);
        } else if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\r\n");
        } else if (*at == ' ' || (*at >= '\t' && *at <= '\r')) {
            at = past_byte(lexer, at);
        } else {
            return at;
        }
    }
}

static const char *scan_number(const char *at, token_kind_t *kind) {
    *kind = TOKEN_INTEGER;
    if (at[0] == '0' && (at[1] == 'x' || at[1] == 'X') && isxdigit((uint8_t)at[2]))
        return at + 2 + strspn(at + 2, "0123456789abcdefABCDEF");
    const char *const whole = past_digits(at);
    const char *end = whole[0] == '.' && is_digit(whole[1]) ? past_digits(whole + 1) : whole;
    if (*end == 'e' || *end == 'E') {
        const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
        if (is_digit(*exponent))
            end = past_digits(exponent);
    }
    if (end != whole)
        *kind = TOKEN_FLOAT;
    return end;
}

static const char *scan_string(const char *at, token_kind_t *kind) {
    const char quote = *at++;
    for (; *at && *at != quote && *at != '\n' && *at != '\r'; at++)
        if (*at == '\\' && at[1] && at[1] != '\n' && at[1] != '\r')
            at++;
    *kind = *at == quote ? TOKEN_STRING : TOKEN_OPEN_STRING;
    return at + (*at == quote);
}

// Colons may stand inside a variable's name, but not at its end.
static const char *scan_name(const char *at, bool variable) {
    while (is_letter(*at) || is_digit(*at) || (variable && *at == ':'))
        at++;
    while (at[-1] == ':')
        at--;
    return at;
}

static const char *scan_symbol(const char *at, token_kind_t *kind) {
    *kind = TOKEN_SYMBOL;
    const bool may_be_long = at[1] == '=' || at[1] == '$' || at[1] == '>' || at[1] == at[0];
    for (size_t i = 0; may_be_long && i < COUNT_OF(long_symbols); i++)
        if (*at == *long_symbols[i] && strncmp(at, long_symbols[i], strlen(long_symbols[i])) == 0)
            return at + strlen(long_symbols[i]);
    if (!strchr(short_symbols, *at))
        *kind = TOKEN_STRAY;
    return at + 1;
}

static const char *scan(const char *at, token_kind_t *kind) {
    if (*at == 0 || (at[0] == '/' && at[1] == '*')) {
        *kind = *at ? TOKEN_OPEN_COMMENT : TOKEN_END;
        return at + strlen(at);
    }
    if (is_digit(*at) || (*at == '.' && is_digit(at[1])))
        return scan_number(at, kind);
    if (*at == '"' || *at == '\'')
        return scan_string(at, kind);
    const bool variable = (*at == '$' || *at == '%') && is_letter(at[1]);
    if (!variable && !is_letter(*at))
        return scan_symbol(at, kind);
    *kind = variable ? TOKEN_VARIABLE : TOKEN_NAME;
    return scan_name(at + 1, variable);
}

void lexer_advance(lexer_t *lexer) {
    lexer->start = past_blanks(lexer, lexer->start + lexer->length);
    lexer->length = (size_t)(scan(lexer->start, &lexer->kind) - lexer->start);
    if (lexer_is(lexer, "SPC") || lexer_is(lexer, "TAB") || lexer_is(lexer, "NL"))
        lexer->kind = TOKEN_SYMBOL;
    if (lexer->kind == TOKEN_NAME && lexer->start[lexer->length] == '$')
        lexer->length += lexer_is(lexer, "switch") || lexer_is(lexer, "foreach");
}

lexer_t lexer_start(const script_source_t *source) {
    const char *start = source->text + (strncmp(source->text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    lexer_t lexer = {.source = source, .start = start, .line = 1};
    lexer_advance(&lexer);
    return lexer;
}

const char *lexer_miscased_keyword(const lexer_t *lexer) {
    static const char *const keywords[] = {
        "datablock", "function", "package", "new",      "singleton", "if",     "else", "while", "do",  "for",
        "foreach",   "switch",   "case",    "continue", "break",     "return", "or",   "SPC",   "TAB", "NL"};
    for (size_t i = 0; lexer->kind == TOKEN_NAME && i < COUNT_OF(keywords); i++)
        if (strlen(keywords[i]) == lexer->length && !lexer_is(lexer, keywords[i]) &&
            strncasecmp(lexer->start, keywords[i], lexer->length) == 0)
            return keywords[i];
    return NULL;
}

place_t lexer_place(const lexer_t *lexer) {
    return (place_t){.file = lexer->source->path, .line = lexer->line};
}

// `*at` is just past a backslash. An escape that means nothing here, such as a colour code, keeps its letter.
static char read_escape(const char **at) {
    const char c = *(*at)++;
    if (c == 'x' && isxdigit((uint8_t)(*at)[0]) && isxdigit((uint8_t)(*at)[1])) {
        *at += 2;
        return (char)strtol((const char[]){(*at)[-2], (*at)[-1], 0}, NULL, 16);
    }
    return c == 'n' ? '\n' : c == 'r' ? '\r' : c == 't' ? '\t' : c;
}

const char *lexer_text(const lexer_t *lexer, char *room) {
    const bool quoted = lexer->kind == TOKEN_STRING;
    char *out = room;
    for (const char *at = lexer->start + quoted; at < lexer->start + lexer->length - quoted;) {
        const char c = *at++;
        *out++ = c == '\\' ? read_escape(&at) : c;
    }
    *out = 0;
    return room;
}
