// Steps through a script's tokens and reports syntax errors. After an error every call returns at once, so
// callers need not check each one.
#pragma once

#include "torque/script/state.h"

static inline bool parser_has_halted(const script_t *script) {
    return script->status != STATUS_OK || script->substitution_failed;
}

// Whether the code at the current token is being executed, and not just parsed.
static inline bool parser_is_executing(const script_t *script) {
    return script->skipping == 0 && script->flow == FLOW_ON && !parser_has_halted(script);
}

void parser_next(script_t *script);
void parser_expect(script_t *script, const char *spelling);

static inline bool parser_accept(script_t *script, const char *spelling) {
    const bool found = lexer_is(&script->at, spelling);
    if (found)
        parser_next(script);
    return found;
}

// Reports that `what` should stand at the token.
void parser_expected(script_t *script, const char *what);

// Moves to a saved position, unless the evaluation has failed.
void parser_jump(script_t *script, lexer_t bookmark);

// Jumps back to run a loop again. All work from there to the loop's end counts as repeated.
void parser_repeat(script_t *script, lexer_t bookmark);

// Every recursion goes between these two, which limit its depth. Call parser_leave whatever parser_enter
// returned.
bool parser_enter(script_t *script);
void parser_leave(script_t *script);

// Takes a token of this kind and returns its text, or "" while skipping.
const char *parser_take(script_t *script, token_kind_t kind, const char *what);

// Stops the evaluation after an error.
void parser_halt(script_t *script);
