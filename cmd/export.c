#include "torque/export/export.h"
#include "base/file.h"
#include "image/png_write.h"
#include "target/target.h"
#include "torque/export/module.h"

#include <string.h>

static void add_file(run_t *run, const char *list, const char *file, const buffer_t *contents) {
    run_output_to(run, file_beside(run->arena, run->options->output.path, file), contents);
    cJSON_AddItemToArray(cJSON_GetObjectItem(run->report, list), cJSON_CreateString(file));
}

static status_t run_export(run_t *run) {
    const char *path = run->options->output.path;
    const bool streamed = file_is_stream(path);
    export_t result;
    TRY(export_scene(run->arena, run->model.scene, streamed ? DEFAULT_EFFECT_NAME : file_name(path),
                     run->options->render.threads, &result, run->diag));
    run_output(run, &result.script);
    cJSON_AddStringToObject(run->report, "effectron", result.effectron);
    if (streamed) {
        if (result.textures.count > 0)
            diag_warn(run->diag, NOWHERE,
                      "the textures are not written, because the script is not going to a file");
        return STATUS_OK;
    }
    if (strncmp(file_name(path), result.name, strlen(result.name)) != 0)
        diag_note(run->diag, NOWHERE,
                  "the file's name is no identifier for Torque3D, so the effect is cast as %s",
                  result.effectron);
    module_provide(run->arena, path, &result, run->diag);
    cJSON_AddArrayToObject(run->report, "textures");
    cJSON_AddArrayToObject(run->report, "files");
    png_writer_t *encoder = png_writer_create(run->arena, COMPRESSION_FAST, run->options->render.threads);
    for (size_t i = 0; i < result.textures.count; i++) {
        buffer_t png = {.arena = run->arena};
        png_write(encoder, &result.textures.items[i].image, &png);
        add_file(run, "textures", result.textures.items[i].file, &png);
    }
    for (size_t i = 0; i < result.texts.count; i++)
        add_file(run, "files", result.texts.items[i].file, &result.texts.items[i].text);
    return STATUS_OK;
}

static const example_t examples[] = {
    {"firegen export fire-tower -o game/data/effects/tower.tscript",
     "The script, with its textures, models and module; cast it as tower_Effectron."},
    {0},
};

const command_t export_command = {
    .id = COMMAND_EXPORT,
    .name = "export",
    .summary = "write a whole particle effect as a Torque3D script",
    .operands = TAKES_PARTICLE_PRESET,
    .needs_output = true,
    .examples = examples,
    .run = run_export,
};
