#include "torque/script/reader.h"

#include "preset/json_syntax.h"

#include <string.h>

// The work of a token or an allocation, besides its length.
enum { TOKEN_WORK = 32, ALLOCATION_WORK = 64, MAX_WARNINGS = 1000 };

static const char nothing[] = "";

// Every loop of the evaluator ends at the end of its source, so going there ends them all.
static void halt(script_t *script) {
    script->at.kind = TOKEN_END;
    script->at.start = nothing;
    script->at.length = 0;
}

static bool has_halted(const script_t *script) {
    return script->status != STATUS_OK || script->field_failed;
}

static void fail(script_t *script, const char *cause) {
    if (script->in_field)
        script->field_failed = true;
    else if (script->status == STATUS_OK)
        script->status = json_fail_at(script->at.source->path, script->at.source->text, script->at.start,
                                      cause, script->diag);
    halt(script);
}

bool script_spend(script_t *script, uint64_t work) {
    script->work += work;
    if (script->work > script->desc.max_work && script->status == STATUS_OK) {
        script->status = diag_error(script->diag, lexer_place(&script->at),
                                    "the script is too much work: it has an endless loop, or makes many "
                                    "thousands of copies of effects");
        halt(script);
    }
    return script->status == STATUS_OK;
}

status_t script_status(const script_t *script) {
    return script->status;
}

void script_warn(script_t *script, place_t place, const char *format, ...) {
    if (script->warnings.count > MAX_WARNINGS || script->status != STATUS_OK)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(script->arena, format, arguments);
    va_end(arguments);
    script_spend(script, strlen(text) + ALLOCATION_WORK);
    for (char *line_end = text; (line_end = strpbrk(line_end, "\r\n"));) // from the script's own text
        *line_end = ' ';
    const char *key = script_printf(script, "%s:%u:%s", place.file ? place.file : "", place.line, text);
    if (name_table_find(&script->warnings, key))
        return;
    name_table_set(script->arena, &script->warnings, key, text);
    diag_warn(script->diag, place, "%s",
              script->warnings.count > MAX_WARNINGS ? "further warnings are left out" : text);
}

bool reader_runs(const script_t *script) {
    return script->skipping == 0 && script->flow == FLOW_ON && !has_halted(script);
}

void reader_next(script_t *script) {
    if (has_halted(script))
        return;
    const char *from = script->at.start;
    lexer_advance(&script->at);
    script_spend(script, TOKEN_WORK + (size_t)(script->at.start - from));
}

bool reader_accept(script_t *script, const char *spelling) {
    const bool found = lexer_is(&script->at, spelling);
    if (found)
        reader_next(script);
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

void reader_expected(script_t *script, const char *what) {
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

void reader_expect(script_t *script, const char *spelling) {
    if (!reader_accept(script, spelling))
        reader_expected(script, script_printf(script, "\"%s\"", spelling));
}

void reader_jump(script_t *script, lexer_t bookmark) {
    if (!has_halted(script))
        script->at = bookmark;
}

bool reader_enter(script_t *script) {
    if (++script->depth > SCRIPT_MAX_DEPTH && !has_halted(script))
        fail(script, script_printf(script, "this is nested more than %d deep", SCRIPT_MAX_DEPTH));
    return !has_halted(script);
}

void reader_leave(script_t *script) {
    script->depth--;
}

const char *reader_take(script_t *script, token_kind_t kind, const char *what) {
    if (script->at.kind != kind) {
        reader_expected(script, what);
        return "";
    }
    const bool wanted = reader_runs(script) && script_spend(script, script->at.length + ALLOCATION_WORK);
    const char *text = wanted ? lexer_text(&script->at, script->arena) : "";
    reader_next(script);
    return text;
}

const char *script_printf(script_t *script, const char *format, ...) {
    if (script->status != STATUS_OK)
        return "";
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(script->arena, format, arguments);
    va_end(arguments);
    script_spend(script, 2 * strlen(text) + ALLOCATION_WORK);
    return text;
}
