// Imports a script, and requires that the result be a preset that firegen accepts. A form feed splits the
// input into a script and its sub-script. They lie in a folder that does not exist, so no texture is looked
// for.
#include "base/random.h"
#include "particles/scene/validate.h"
#include "torque/engine/engine_class.h"
#include "torque/import/import.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

// Endless loops are easy to hit on, and should not take up the run.
enum { MAX_WORK = 2 << 20 };

static const char *const odd_values[] = {"0",
                                         "-1",
                                         "1",
                                         "0.00001",
                                         "0.5",
                                         "59.99",
                                         "361",
                                         "3599",
                                         "1e38",
                                         "-1e38",
                                         "0/0",
                                         "\"\"",
                                         "\"0 0 0\"",
                                         "\"1e9 -1e9 0\"",
                                         "\"0 0 0 0 0 0\"",
                                         "\"$$ ## - 1\"",
                                         "\"$$ getRandom(9)\"",
                                         "\"#effect.Head0\""};

static const char *token_text(arena_t *arena, const lexer_t *token) {
    return lexer_text(token, ARENA_NEW(arena, char, token->length + 1));
}

// Changed bytes seldom parse. This ends a datablock with one of its class's fields, set to an odd value or
// to the name of a datablock.
static const char *add_field(arena_t *arena, const char *text, uint64_t key) {
    ARRAY_OF(lexer_t) classes = {0};
    const script_source_t source = {"", text, strlen(text)};
    for (lexer_t at = lexer_start(&source); at.kind != TOKEN_END; lexer_advance(&at))
        if (at.kind == TOKEN_NAME && engine_class_find(token_text(arena, &at)))
            ARRAY_PUSH(arena, &classes, at);
    if (classes.count == 0)
        return text;
    const lexer_t block = classes.items[random_below(key, 0, (uint32_t)classes.count)];
    lexer_t other = classes.items[random_below(key, 1, (uint32_t)classes.count)];
    lexer_advance(&other);
    lexer_advance(&other);
    const char *const *fields = engine_class_names(arena, engine_class_find(token_text(arena, &block)));
    uint32_t count = 0;
    while (strcmp(fields[count], "inheritFrom") != 0) // the rest are those that every object has
        count++;
    const char *end = block.start + strcspn(block.start, "}");
    return arena_printf(arena, "%.*s%s%s = %s; %s", (int)(end - text), text,
                        fields[random_below(key, 2, count)], random_below(key, 3, 8) ? "" : "[1]",
                        random_below(key, 4, 4) ? odd_values[random_below(key, 5, COUNT_OF(odd_values))]
                                                : token_text(arena, &other),
                        end);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    if (random_below(seed, 0, 2))
        return LLVMFuzzerMutate(data, size, room);
    arena_t *arena = arena_create(abort);
    const char *text = arena_strndup(arena, (const char *)data, size);
    for (uint64_t i = 1; i <= 3; i++)
        text = add_field(arena, text, random_mix(seed, i));
    size = MIN(strlen(text), room);
    memcpy(data, text, size);
    arena_destroy(arena);
    return size;
}

static status_t check_preset(arena_t *arena, buffer_t *text, diag_t *diag) {
    const preset_desc_t desc = {.name = "imported", .text = buffer_text(text), .size = text->size};
    preset_t preset;
    scene_settings_t settings;
    TRY(preset_open(arena, &desc, &preset, diag));
    TRY(preset_read(&preset, &scene_type, &settings, diag));
    TRY(validate_settings(arena, &settings, diag));
    for (size_t i = 0; i < settings.paths.count; i++)
        TRY(path_draw(arena, &settings.paths.items[i], 1, 0, &(route_list_t){0}, diag));
    return settings.duration >= 2 ? STATUS_OK : diag_error(diag, NOWHERE, "the preset is too short");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    arena_t *arena = arena_create(abort);
    char *text = ARENA_NEW(arena, char, size + 1);
    memcpy(text, data, size);
    char *cut = memchr(text, '\f', size);
    script_source_t sources[] = {{"no-such-folder/main.cs", text, size}, {"no-such-folder/sub.cs", "", 0}};
    if (cut) {
        *cut = 0;
        sources[0].size = (size_t)(cut - text);
        sources[1].text = cut + 1;
        sources[1].size = size - sources[0].size - 1;
    }
    diag_t diag = {.arena = arena};
    buffer_t preset = {.arena = arena};
    const import_desc_t desc = {
        {sources, cut ? 2 : 1, 1, MAX_WORK, (dialect_id_t)(size % (DIALECT_TRIBES2 + 1))},
        .textures = &(path_list_t){0}};
    const bool imported = import_preset(arena, &desc, &preset, &diag) == STATUS_OK;
    if (imported == (diag_count(&diag, SEVERITY_ERROR) > 0))
        abort(); // a failure must say why, and only a failure
    if (imported && check_preset(arena, &preset, &diag) != STATUS_OK) {
        const message_t *last = &diag.messages.items[diag.messages.count - 1];
        fprintf(stderr, "%s\n%s: %s\n", buffer_text(&preset), last->place.key ? last->place.key : "",
                last->text);
        abort();
    }
    arena_destroy(arena);
    return 0;
}
