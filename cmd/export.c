#include "torque/export/export.h"
#include "base/file.h"
#include "image/png_write.h"
#include "target/target.h"

#include <string.h>

static status_t run_export(run_t *run) {
    const char *path = run->options->output.path, *name = file_name(path);
    const bool streamed = file_is_stream(path);
    export_t result;
    TRY(export_scene(run->arena, run->model.scene,
                     streamed ? DEFAULT_EFFECT_NAME : arena_strndup(run->arena, name, strcspn(name, ".")),
                     &result, run->diag));
    run_output(run, &result.script);
    if (streamed && result.textures.count > 0) {
        diag_warn(run->diag, NOWHERE,
                  "the textures are not written, because the script is not going to a file");
        return STATUS_OK;
    }
    png_writer_t *encoder = png_writer_create(run->arena, COMPRESSION_FAST, 1);
    cJSON *files = cJSON_AddArrayToObject(run->report, "textures");
    for (size_t i = 0; i < result.textures.count; i++) {
        buffer_t png = {.arena = run->arena};
        png_write(encoder, &result.textures.items[i].image, &png);
        run_output_to(run, file_beside(run->arena, path, result.textures.items[i].file), &png);
        cJSON_AddItemToArray(files, cJSON_CreateString(result.textures.items[i].file));
    }
    return STATUS_OK;
}

static const example_t examples[] = {
    {"firegen export fire-tower -o effects/tower.tscript",
     "The script, with its textures beside it; cast it as tower_Effectron."},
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
