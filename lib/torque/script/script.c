#include "torque/script/script.h"

#include "base/random.h"
#include "torque/script/expression.h"
#include "torque/script/parser.h"
#include "torque/script/source.h"
#include "torque/script/state.h"

#include <stdalign.h>
#include <stdio.h>
#include <string.h>

enum { WORK_A_BYTE = 128, MAX_WARNINGS = 1000, ROOM_BYTES = 16 << 10 };

// The engine's constants that bear on effects.
static const struct {
    const char *name, *text;
} globals[] = {
    {"$AFX::SERVER_ONLY", "1"}, {"$AFX::SCOPE_ALWAYS", "2"},   {"$AFX::GHOSTABLE", "4"},
    {"$AFX::CLIENT_ONLY", "8"}, {"$AFX::INFINITE_TIME", "-1"}, {"$AFX::INFINITE_REPEATS", "-1"},
    {"$afxXfmMod::POS", "1"},   {"$afxXfmMod::ORI", "2"},      {"$TorqueScriptFileExtension", "tscript"},
};

static status_t check_text(const script_source_t *source, diag_t *diag) {
    const place_t place = {.file = source->path};
    if (strncmp(source->text, "\xFF\xFE", 2) == 0 || strncmp(source->text, "\xFE\xFF", 2) == 0)
        return diag_error(diag, place, "the file is UTF-16; save it as UTF-8");
    if (strncmp(source->text, "PK\3\4", 4) == 0)
        return diag_error(diag, place, "this is an archive; give it as a file whose name ends in .zip");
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
                         .allowed_work = desc->max_work,
                         .random_key = random_mix(0, desc->seed)};
    for (size_t i = 0; i < desc->source_count; i++)
        script->allowed_work += (uint64_t)WORK_A_BYTE * desc->sources[i].size;
    script->allowed_work = MIN(script->allowed_work, 3 * desc->max_work);
    for (size_t i = 0; i < COUNT_OF(globals); i++)
        variable_set(script, globals[i].name, (value_t){.text = globals[i].text});
    sources_run(script);
    script->at = (lexer_t){.source = &desc->sources[0], .start = ""};
    return script->status;
}

const object_list_t *script_objects(const script_t *script) {
    return &script->objects;
}

const unread_list_t *script_unread(const script_t *script) {
    return &script->unread;
}

const dialect_t *script_dialect(const script_t *script) {
    return dialect_get(script->desc.dialect);
}

bool script_has_tribes_syntax(const script_t *script) {
    return script->has_tribes_syntax;
}

void script_use(script_t *script, object_t *object) {
    if (!object->used)
        ARRAY_PUSH(script->arena, &script->used, object);
    object->used = true;
}

const object_list_t *script_used(const script_t *script) {
    return &script->used;
}

void *script_room(script_t *script, size_t size) {
    size = DIVIDE_UP(size, alignof(double)) * alignof(double);
    script_spend(script, size);
    if (size > ROOM_BYTES / 16)
        return arena_alloc(script->arena, size, 1);
    if (!script->room || size > (size_t)(script->room_end - script->room)) {
        script->room = arena_alloc(script->arena, ROOM_BYTES, 1);
        script->room_end = script->room + ROOM_BYTES;
    }
    script->room += size;
    return script->room - size;
}

arena_t *script_arena(const script_t *script) {
    return script->arena;
}

bool script_spend(script_t *script, uint64_t work) {
    script->work += work;
    script->repeated_work += script->repeating ? work : 0;
    if ((script->work > script->allowed_work || script->repeated_work > script->desc.max_work) &&
        script->status == STATUS_OK) {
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

static PRINTF_LIKE(2, 0) char *format_text(script_t *script, const char *format, va_list arguments) {
    char start[256];
    va_list again;
    va_copy(again, arguments);
    const size_t size = (size_t)vsnprintf(start, sizeof start, format, arguments) + 1;
    script_spend(script, size + FORMAT_WORK);
    char *text = script_room(script, size);
    if (size <= sizeof start)
        memcpy(text, start, size);
    else
        vsnprintf(text, size, format, again);
    va_end(again);
    return text;
}

void script_warn(script_t *script, place_t place, const char *format, ...) {
    if (script->warnings.count > MAX_WARNINGS || script->status != STATUS_OK)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text(script, format, arguments);
    va_end(arguments);
    for (char *line_end = text; (line_end = strpbrk(line_end, "\r\n"));) // from the script's own text
        *line_end = ' ';
    if (name_table_find(&script->warnings, text))
        return;
    name_table_set(script->arena, &script->warnings, text, text);
    diag_warn(script->diag, place, "%s",
              script->warnings.count > MAX_WARNINGS ? "further warnings are left out" : text);
}

const char *script_printf(script_t *script, const char *format, ...) {
    if (script->status != STATUS_OK)
        return "";
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_text(script, format, arguments);
    va_end(arguments);
    return text;
}
