#include "torque/import/import.h"
#include "base/file.h"
#include "run/run.h"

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
    // A preset that goes to a pipe or a device has no folder, so it names its textures from the current one.
    const bool to_device = options->output.path && file_is_stream(options->output.path);
    const import_desc_t desc = {
        .script = {sources, options->operands.count,
                   options->common.seed.given ? options->common.seed.value : 1, SCRIPT_MAX_WORK},
        .effect = options->import.effect,
        .output = to_device ? NULL : options->output.path,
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
