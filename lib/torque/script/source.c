#include "torque/script/source.h"

#include "base/file.h"
#include "torque/script/parser.h"
#include "torque/script/state.h"
#include "torque/script/statement.h"

#include <string.h>
#include <strings.h>

enum { COMPARE_WORK = 16 };

typedef struct source_state {
    const script_source_t *source;
    const char *stem;
    struct source_state *caller; // a source that execs it by a literal name
    bool started;
} source_state_t;

// An exec names its file from a game folder that is not known here, and in 4.x without the extension.
static const char *stem_of(script_t *script, const char *path) {
    const char *name = file_name(path);
    return script_printf(script, "%.*s", (int)strcspn(name, "."), name);
}

static void run_source(script_t *script, source_state_t *state) {
    const lexer_t resume = script->at;
    const bool was_unknown = script->under_unknown_condition;
    state->started = true;
    script->under_unknown_condition = false;
    parser_jump(script, lexer_start(state->source));
    statements_run(script);
    parser_jump(script, resume);
    script->under_unknown_condition = was_unknown;
}

void source_exec(script_t *script, const char *path, place_t place) {
    const char *stem = stem_of(script, path);
    bool named = false;
    for (size_t i = 0; i < script->desc.source_count && script_spend(script, COMPARE_WORK); i++) {
        if (strcasecmp(script->sources[i].stem, stem) != 0)
            continue;
        named = true;
        if (!script->sources[i].started) {
            run_source(script, &script->sources[i]);
            return;
        }
    }
    if (!named && script_spend(script, 2 * sizeof(unread_t)))
        ARRAY_PUSH(script->arena, &script->unread, (unread_t){path, place});
}

static const char *token_text(script_t *script, const lexer_t *token) {
    return lexer_text(token, script_room(script, token->length + 1));
}

static void note_callees(script_t *script, source_state_t *caller) {
    bool in_exec = false;
    for (lexer_t at = lexer_start(caller->source); at.kind != TOKEN_END; lexer_advance(&at)) {
        in_exec =
            (in_exec && !lexer_is(&at, ";")) || lexer_is(&at, "exec") || lexer_is(&at, "afxExecPrerequisite");
        if (!in_exec || at.kind != TOKEN_STRING)
            continue;
        const char *stem = stem_of(script, token_text(script, &at));
        for (size_t i = 0; i < script->desc.source_count && script_spend(script, COMPARE_WORK); i++)
            if (&script->sources[i] != caller && strcasecmp(script->sources[i].stem, stem) == 0)
                script->sources[i].caller = caller;
    }
}

// Finds each "datablock Class(Name".
static void note_declarations(script_t *script, source_state_t *state) {
    enum { TO_NAME = 3 };
    uint32_t countdown = 0;
    for (lexer_t at = lexer_start(state->source); at.kind != TOKEN_END; lexer_advance(&at)) {
        if (countdown > 0 && --countdown == 0 && script_spend(script, ENTRY_WORK))
            name_table_set(script->arena, &script->declarations, token_text(script, &at), state);
        if (lexer_is(&at, "datablock") || lexer_is(&at, "singleton") || lexer_is(&at, "new"))
            countdown = TO_NAME;
    }
}

static source_state_t *declarer_of(script_t *script, const char *name) {
    for (size_t i = script->desc.source_count; !script->knows_declarations && i-- > 0;)
        note_declarations(script, &script->sources[i]);
    script->knows_declarations = true;
    return name_table_find(&script->declarations, name);
}

bool source_declares(script_t *script, const char *name) {
    return declarer_of(script, name) != NULL;
}

// A sub-script may need the variables of the script that execs it, so that one goes first.
static void run_with_callers(script_t *script, source_state_t *state, uint32_t depth) {
    if (state->caller && !state->caller->started && depth < SCRIPT_MAX_DEPTH)
        run_with_callers(script, state->caller, depth + 1);
    if (!state->started)
        run_source(script, state);
}

object_t *source_require(script_t *script, const char *name) {
    if (!script_find(script, name) && script->desc.source_count > 1 && !script->in_substitution) {
        source_state_t *declarer = declarer_of(script, name);
        if (declarer && !declarer->started)
            run_with_callers(script, declarer, 0);
    }
    return script_find(script, name);
}

void sources_run(script_t *script) {
    const size_t count = script->desc.source_count;
    source_state_t *states = script->sources = ARENA_NEW(script->arena, source_state_t, count);
    for (size_t i = 0; i < count; i++)
        states[i] =
            (source_state_t){&script->desc.sources[i], .stem = stem_of(script, script->desc.sources[i].path)};
    for (size_t i = 0; count > 1 && i < count; i++)
        note_callees(script, &states[i]);
    for (uint32_t pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < count && script->status == STATUS_OK; i++)
            if (!states[i].started && (pass > 0 || !states[i].caller))
                run_source(script, &states[i]);
}
