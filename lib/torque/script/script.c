#include "torque/script/reader.h"

#include "base/file.h"
#include "base/random.h"

#include <string.h>
#include <strings.h>

enum { WORK_A_BYTE = 128 };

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
    const bool was_in_doubt = script->in_doubt;
    script->started[index] = true;
    script->in_doubt = false;
    reader_jump(script, lexer_start(&script->desc.sources[index]));
    statements_run(script);
    reader_jump(script, resume);
    script->in_doubt = was_in_doubt;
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

// Marks the sources that `source` execs by a name that is written out. They wait for their turn there,
// whatever their order on the command line.
static void mark_sub_scripts(script_t *script, const script_source_t *source, bool *waits) {
    bool in_exec = false;
    for (reader_jump(script, lexer_start(source)); script->at.kind != TOKEN_END;) {
        if (!in_exec || script->at.kind != TOKEN_STRING) {
            in_exec = (in_exec && !lexer_is(&script->at, ";")) || lexer_is(&script->at, "exec") ||
                      lexer_is(&script->at, "afxExecPrerequisite");
            reader_next(script);
            continue;
        }
        const char *path = reader_take(script, TOKEN_STRING, "a file name");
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
