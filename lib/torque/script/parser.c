#include "torque/script/parser.h"

#include "preset/json_syntax.h"
#include "torque/script/state.h"

#include <string.h>

// The work that a token costs, besides its length.
enum { TOKEN_WORK = 32 };

static const char nothing[] = "";

// Every loop of the interpreter stops at the end of the source, so pretending to be there stops them all.
void parser_halt(script_t *script) {
    script->at.kind = TOKEN_END;
    script->at.start = nothing;
    script->at.length = 0;
}

static void fail_at(script_t *script, const lexer_t *token, const char *cause) {
    if (script->in_substitution)
        script->substitution_failed = true;
    else if (script->status == STATUS_OK)
        script->status =
            json_fail_at(token->source->path, token->source->text, token->start, cause, script->diag);
    parser_halt(script);
}

static void fail(script_t *script, const char *cause) {
    fail_at(script, &script->at, cause);
}

// The first reading of a script is bounded by its length, and so is free.
void parser_next(script_t *script) {
    if (parser_has_halted(script))
        return;
    const char *from = script->at.start;
    lexer_advance(&script->at);
    if (script->repeating || script->in_substitution || script->function)
        script_spend(script, TOKEN_WORK + (size_t)(script->at.start - from) + script->at.length);
}

// A script pasted from a web page has characters that look like the right ones.
static const char *describe_stray(const char *at) {
    if (strncmp(at, "\u00A0", 2) == 0)
        return "this is a no-break space; TorqueScript takes plain spaces";
    if (strncmp(at, "\u201C", 3) == 0 || strncmp(at, "\u201D", 3) == 0)
        return "TorqueScript takes straight quotes, not typographic ones";
    return "this character has no meaning in TorqueScript outside a string or a comment";
}

// A keyword in the wrong case reads as a plain word, so the syntax error comes at it or soon after.
static bool blame_keyword(script_t *script) {
    const lexer_t *const suspects[] = {&script->statement, &script->word, &script->at};
    for (size_t i = 0; i < COUNT_OF(suspects); i++) {
        const char *keyword = lexer_miscased_keyword(suspects[i]);
        if (keyword) {
            fail_at(
                script, suspects[i],
                script_printf(script, "%s; write \"%s\"",
                              *keyword >= 'a' ? "keywords are lower case" : "SPC, TAB and NL are upper case",
                              keyword));
            return true;
        }
    }
    return false;
}

void parser_expected(script_t *script, const char *what) {
    if (parser_has_halted(script) || (script->at.kind < TOKEN_OPEN_STRING && blame_keyword(script)))
        return;
    switch (script->at.kind) {
    case TOKEN_OPEN_STRING: fail(script, "this string is not closed on its line"); break;
    case TOKEN_OPEN_COMMENT: fail(script, "this comment is never closed"); break;
    case TOKEN_STRAY: fail(script, describe_stray(script->at.start)); break;
    case TOKEN_END: fail(script, script_printf(script, "the file ends where %s should come", what)); break;
    default: fail(script, script_printf(script, "expected %s before this", what));
    }
}

void parser_expect(script_t *script, const char *spelling) {
    if (!parser_accept(script, spelling))
        parser_expected(script, script_printf(script, "\"%s\"", spelling));
}

void parser_jump(script_t *script, lexer_t bookmark) {
    if (!parser_has_halted(script))
        script->at = bookmark;
}

void parser_repeat(script_t *script, lexer_t bookmark) {
    script->repeating = true;
    parser_jump(script, bookmark);
}

bool parser_enter(script_t *script) {
    if (++script->depth > SCRIPT_MAX_DEPTH && !parser_has_halted(script))
        fail(script, script_printf(script, "this is nested more than %d deep", SCRIPT_MAX_DEPTH));
    return !parser_has_halted(script);
}

void parser_leave(script_t *script) {
    script->depth--;
}

const char *parser_take(script_t *script, token_kind_t kind, const char *what) {
    if (script->at.kind != kind) {
        parser_expected(script, what);
        return "";
    }
    const char *text = parser_is_executing(script)
                           ? lexer_text(&script->at, script_room(script, script->at.length + 1))
                           : "";
    parser_next(script);
    return text;
}
