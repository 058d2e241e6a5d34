#include "torque/import/import.h"
#include "base/archive.h"
#include "base/file.h"
#include "run/run.h"

#include <string.h>
#include <strings.h>

typedef ARRAY_OF(script_source_t) source_list_t;

// macOS adds a hidden twin of each file to an archive.
static bool is_script(const char *path) {
    return *file_name(path) != '.' &&
           (strcasecmp(file_extension(path), "cs") == 0 || strcasecmp(file_extension(path), "tscript") == 0);
}

// Adds the script `member`, or every script if that is "". Together they may be as long as one.
static status_t add_archive(run_t *run, const char *path, const char *member, source_list_t *sources) {
    archive_t archive;
    TRY(archive_open(run->arena, path, NOWHERE, &archive, run->diag));
    ARRAY_PUSH(run->arena, &run->inputs, path);
    const size_t before = sources->count;
    size_t total = 0;
    buffer_t text = {.arena = run->arena};
    for (size_t i = 0; i < archive.names.count; i++) {
        const char *name = archive.names.items[i];
        if (*member ? strcasecmp(name, member) != 0 : !is_script(name))
            continue;
        text.size = 0;
        TRY(archive_read(&archive, i, SCRIPT_MAX_BYTES, NOWHERE, &text, run->diag));
        if ((total += text.size) > SCRIPT_MAX_BYTES)
            return diag_error(run->diag, NOWHERE,
                              "%s has over %d MB of scripts; name some of them, as in %s/%s", path,
                              SCRIPT_MAX_BYTES >> 20, path, name);
        ARRAY_PUSH(run->arena, sources,
                   (script_source_t){arena_printf(run->arena, "%s/%s", path, name),
                                     memcpy(ARENA_NEW(run->arena, char, text.size + 1), text.data, text.size),
                                     text.size});
    }
    return sources->count > before ? STATUS_OK
                                   : diag_error(run->diag, NOWHERE, "%s holds no %s", path,
                                                *member ? member : ".cs or .tscript file");
}

static status_t add_operand(run_t *run, const char *path, source_list_t *sources) {
    const char *member = "", *archive = archive_in_path(run->arena, path, &member);
    if (archive)
        return add_archive(run, archive, member, sources);
    buffer_t text = {.arena = run->arena};
    TRY(run_read(run, path, SCRIPT_MAX_BYTES, &text));
    ARRAY_PUSH(run->arena, sources,
               (script_source_t){strcmp(path, "-") == 0 ? "<stdin>" : path, buffer_text(&text), text.size});
    return STATUS_OK;
}

static status_t run_import(run_t *run) {
    const options_t *options = run->options;
    source_list_t sources = {0};
    for (size_t i = 0; i < options->operands.count; i++)
        TRY(add_operand(run, options->operands.items[i], &sources));
    // A preset that goes to a pipe or a device has no folder, so it names its textures from the current one.
    const bool to_device = options->output.path && file_is_stream(options->output.path);
    const import_desc_t desc = {
        .script = {sources.items, sources.count, options->common.seed.given ? options->common.seed.value : 1,
                   SCRIPT_MAX_WORK, options->import.engine},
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
