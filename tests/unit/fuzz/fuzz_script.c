// Scripts through to a preset, which must then be one that firegen accepts. A form feed parts the input into
// a script and its sub-script. They lie in a folder that does not exist, so no texture is looked for.
#include "effect/validate.h"
#include "torque/import.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Endless loops are easy to hit on, and should not take up the run.
enum { MOST_WORK = 2 << 20 };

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
    source_t sources[] = {{"no-such-folder/main.cs", text, size}, {"no-such-folder/sub.cs", "", 0}};
    if (cut) {
        *cut = 0;
        sources[0].size = (size_t)(cut - text);
        sources[1].text = cut + 1;
        sources[1].size = size - sources[0].size - 1;
    }
    diag_t diag = {.arena = arena};
    buffer_t preset = {.arena = arena};
    const import_desc_t desc = {{sources, cut ? 2 : 1, 1, MOST_WORK}, .textures = &(path_list_t){0}};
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
