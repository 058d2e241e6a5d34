#include "base/text.h"
#include "run/builtin_presets.h"
#include "run/run.h"

#include <string.h>

static status_t list(const run_t *run, buffer_t *out) {
    for (const builtin_preset_t *builtin = builtin_presets; builtin < builtin_presets + builtin_preset_count;
         builtin++) {
        const preset_desc_t desc = {
            .name = builtin->name, .text = builtin->text, .size = strlen(builtin->text)};
        preset_t preset;
        TRY(preset_open(run->arena, &desc, &preset, run->diag));
        const char *note = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(preset.root, "note"));
        buffer_printf(out, "%-15s %-10s %s\n", builtin->name, preset_target_names[preset.target],
                      note ? note : "");
    }
    return STATUS_OK;
}

static status_t show(const run_t *run, const char *name, buffer_t *out) {
    const char *const *names = builtin_preset_names(run->arena);
    const int32_t index = text_find_name(names, name);
    if (index < 0)
        return diag_error(run->diag, NOWHERE, "\"%s\" is not a built-in preset; %s", name,
                          text_advice(run->arena, names, name));
    buffer_puts(out, builtin_presets[index].text);
    return STATUS_OK;
}

static status_t run_presets(run_t *run) {
    const text_list_t *operands = &run->options->operands;
    buffer_t out = {.arena = run->arena};
    TRY(operands->count ? show(run, operands->items[0], &out) : list(run, &out));
    run_output(run, &out);
    return STATUS_OK;
}

const command_t presets_command = {
    .id = COMMAND_PRESETS,
    .name = "presets",
    .summary = "list the built-in presets, or print one to start from",
    .operands = TAKES_OPTIONAL_NAME,
    .examples = (const example_t[]){{"firegen presets", "List them."},
                                    {"firegen presets gumbo -o my-fire.json", "Copy one to edit."},
                                    {0}},
    .run = run_presets,
};
