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

static bool has_halted(const script_t *script) {
    return script->status != STATUS_OK || script->substitution_failed;
}

static void fail(script_t *script, const char *cause) {
    if (script->in_substitution)
        script->substitution_failed = true;
    else if (script->status == STATUS_OK)
        script->status = json_fail_at(script->at.source->path, script->at.source->text, script->at.start,
                                      cause, script->diag);
    parser_halt(script);
}

bool parser_is_executing(const script_t *script) {
    return script->skipping == 0 && script->flow == FLOW_ON && !has_halted(script);
}

void parser_next(script_t *script) {
    if (has_halted(script))
        return;
    const char *from = script->at.start;
    lexer_advance(&script->at);
    script_spend(script, TOKEN_WORK + (size_t)(script->at.start - from));
}

bool parser_accept(script_t *script, const char *spelling) {
    const bool found = lexer_is(&script->at, spelling);
    if (found)
        parser_next(script);
    return found;
}

// A script pasted from a web page has characters that look like the right ones.
static const char *describe_stray(const char *at) {
    if (strncmp(at, "\u00A0", 2) == 0)
        return "this is a no-break space; TorqueScript takes plain spaces";
    if (strncmp(at, "\u201C", 3) == 0 || strncmp(at, "\u201D", 3) == 0)
        return "TorqueScript takes straight quotes, not typographic ones";
    return "this character has no meaning in TorqueScript outside a string or a comment";
}

void parser_expected(script_t *script, const char *what) {
    if (has_halted(script))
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
    if (!has_halted(script))
        script->at = bookmark;
}

bool parser_enter(script_t *script) {
    if (++script->depth > SCRIPT_MAX_DEPTH && !has_halted(script))
        fail(script, script_printf(script, "this is nested more than %d deep", SCRIPT_MAX_DEPTH));
    return !has_halted(script);
}

void parser_leave(script_t *script) {
    script->depth--;
}

const char *parser_take(script_t *script, token_kind_t kind, const char *what) {
    if (script->at.kind != kind) {
        parser_expected(script, what);
        return "";
    }
    const bool wanted =
        parser_is_executing(script) && script_spend(script, script->at.length + ALLOCATION_WORK);
    const char *text = wanted ? lexer_text(&script->at, script->arena) : "";
    parser_next(script);
    return text;
}
