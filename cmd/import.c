#include "torque/import/import.h"
#include "base/file.h"
#include "cli/command.h"

#include <string.h>

static status_t run_import(run_t *run) {
    const options_t *options = run->options;
    script_source_t *sources = ARENA_NEW(run->arena, script_source_t, options->operands.count);
    for (size_t i = 0; i < options->operands.count; i++) {
        const char *path = options->operands.items[i];
        buffer_t text = {.arena = run->arena};
        TRY(run_read(run, path, SCRIPT_MAX_BYTES, &text));
        sources[i] =
            (script_source_t){strcmp(path, "-") == 0 ? "<stdin>" : path, buffer_text(&text), text.size};
    }
    // What goes to a pipe or a device is read back from the current folder.
    const bool to_device = options->output && file_is_stream(options->output);
    const import_desc_t desc = {
        .script = {sources, options->operands.count, options->seed.given ? options->seed.value : 1,
                   SCRIPT_MAX_WORK},
        .effect = options->effect,
        .output = to_device ? NULL : options->output,
        .textures = &run->inputs,
    };
    buffer_t preset = {.arena = run->arena};
    TRY(import_preset(run->arena, &desc, &preset, run->diag));
    run_output(run, &preset);
    return STATUS_OK;
}

const command_t import_command = {
    .id = COMMAND_IMPORT,
    .name = "import",
    .summary = "turn TorqueScript datablocks into a particle preset",
    .operands = TAKES_SCRIPTS,
    .examples =
        (const example_t[]){
            {"firegen export fire-tower -o tower.tscript", "Make a script to try it on."},
            {"firegen import tower.tscript -o tower.json", "Make a preset to go on editing."},
            {"firegen import tower.tscript | firegen render - --frames 45 -o tower.png", "Preview a frame."},
            {0}},
    .run = run_import,
};
