#include "torque/script/script.h"

#include "base/file.h"
#include "base/random.h"
#include "torque/script/expression.h"
#include "torque/script/parser.h"
#include "torque/script/state.h"
#include "torque/script/statement.h"

#include <string.h>
#include <strings.h>

enum { WORK_A_BYTE = 128, MAX_WARNINGS = 1000 };

// The engine's constants that bear on effects.
static const struct {
    const char *name, *text;
} globals[] = {
    {"$AFX::SERVER_ONLY", "1"}, {"$AFX::SCOPE_ALWAYS", "2"},   {"$AFX::GHOSTABLE", "4"},
    {"$AFX::CLIENT_ONLY", "8"}, {"$AFX::INFINITE_TIME", "-1"}, {"$AFX::INFINITE_REPEATS", "-1"},
    {"$afxXfmMod::POS", "1"},   {"$afxXfmMod::ORI", "2"},      {"$TorqueScriptFileExtension", "tscript"},
};

// An exec names its file from a game folder that is not known here, and in 4.x without the extension.
static bool same_script(const char *a, const char *b) {
    a = file_name(a);
    b = file_name(b);
    const size_t length = strcspn(a, ".");
    return length == strcspn(b, ".") && strncasecmp(a, b, length) == 0;
}

static void run_source(script_t *script, size_t index) {
    const lexer_t resume = script->at;
    const bool was_unknown = script->under_unknown_condition;
    script->started[index] = true;
    script->under_unknown_condition = false;
    parser_jump(script, lexer_start(&script->desc.sources[index]));
    statements_run(script);
    parser_jump(script, resume);
    script->under_unknown_condition = was_unknown;
}

void script_exec(script_t *script, const char *path, place_t place) {
    bool named = false;
    for (size_t i = 0; i < script->desc.source_count && script_spend(script, strlen(path) + 64); i++) {
        if (!same_script(script->desc.sources[i].path, path))
            continue;
        named = true;
        if (!script->started[i]) {
            run_source(script, i);
            return;
        }
    }
    if (!named)
        ARRAY_PUSH(script->arena, &script->unread, (unread_t){path, place});
}

// Marks the sources that `source` execs by a literal name. Those run at their exec, whatever their order on
// the command line.
static void mark_sub_scripts(script_t *script, const script_source_t *source, bool *waits) {
    bool in_exec = false;
    for (parser_jump(script, lexer_start(source)); script->at.kind != TOKEN_END;) {
        if (!in_exec || script->at.kind != TOKEN_STRING) {
            in_exec = (in_exec && !lexer_is(&script->at, ";")) || lexer_is(&script->at, "exec") ||
                      lexer_is(&script->at, "afxExecPrerequisite");
            parser_next(script);
            continue;
        }
        const char *path = parser_take(script, TOKEN_STRING, "a file name");
        for (size_t i = 0; i < script->desc.source_count && script_spend(script, strlen(path) + 64); i++)
            waits[i] |= &script->desc.sources[i] != source && same_script(script->desc.sources[i].path, path);
    }
}

static status_t check_text(const script_source_t *source, diag_t *diag) {
    const place_t place = {.file = source->path};
    if (strncmp(source->text, "\xFF\xFE", 2) == 0 || strncmp(source->text, "\xFE\xFF", 2) == 0)
        return diag_error(diag, place, "the file is UTF-16; save it as UTF-8");
    if (memchr(source->text, 0, source->size))
        return diag_error(diag, place,
                          "the file has zero bytes, as UTF-16 and compiled .dso files do; give the script "
                          "as plain text");
    return STATUS_OK;
}

status_t script_read(arena_t *arena, const script_desc_t *desc, script_t **result, diag_t *diag) {
    for (size_t i = 0; i < desc->source_count; i++)
        TRY(check_text(&desc->sources[i], diag));
    script_t *script = *result = ARENA_NEW(arena, script_t, 1);
    *script = (script_t){.arena = arena,
                         .diag = diag,
                         .desc = *desc,
                         .at = lexer_start(&desc->sources[0]),
                         .started = ARENA_NEW(arena, bool, desc->source_count),
                         .random_key = random_mix(0, desc->seed)};
    for (size_t i = 0; i < desc->source_count; i++)
        script->desc.max_work += (uint64_t)WORK_A_BYTE * desc->sources[i].size;
    for (size_t i = 0; i < COUNT_OF(globals); i++)
        variable_set(script, globals[i].name, (value_t){.text = globals[i].text});
    bool *waits = ARENA_NEW(arena, bool, desc->source_count);
    for (size_t i = 0; desc->source_count > 1 && i < desc->source_count; i++)
        mark_sub_scripts(script, &desc->sources[i], waits);
    for (uint32_t pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < desc->source_count && script->status == STATUS_OK; i++)
            if (!script->started[i] && (pass > 0 || !waits[i]))
                run_source(script, i);
    script->at = (lexer_t){.source = &desc->sources[0], .start = ""};
    return script->status;
}

const object_list_t *script_objects(const script_t *script) {
    return &script->objects;
}

const unread_list_t *script_unread(const script_t *script) {
    return &script->unread;
}

arena_t *script_arena(const script_t *script) {
    return script->arena;
}

bool script_spend(script_t *script, uint64_t work) {
    script->work += work;
    if (script->work > script->desc.max_work && script->status == STATUS_OK) {
        script->status = diag_error(script->diag, lexer_place(&script->at),
                                    "the script is too much work: it has an endless loop, or makes many "
                                    "thousands of copies of effects");
        parser_halt(script);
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
