#include "torque/export/assets.h"

#include "base/file.h"
#include "base/random.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_NAME = 20 };

const char *assets_effect_name(arena_t *arena, const char *file) {
    const char *extension = file_extension(file);
    const bool is_script = strcasecmp(extension, "tscript") == 0 || strcasecmp(extension, "cs") == 0;
    const char *stem = arena_strndup(arena, file, strlen(file) - (is_script ? strlen(extension) + 1 : 0));
    // Words with one underscore between them. Two in a row then mark where the name ends in a longer one.
    buffer_t name = {.arena = arena};
    bool gap = false;
    for (const char *next = stem; *next && name.size < LONGEST_NAME; next++) {
        const bool kept = isascii(*next) && isalnum(*next);
        if (kept && name.size == 0 && isdigit(*next))
            buffer_puts(&name, "fx");
        if (kept)
            buffer_printf(&name, gap && name.size > 0 ? "_%c" : "%c", *next);
        gap = !kept;
    }
    if (name.size > 0 && strcmp(buffer_text(&name), stem) == 0)
        return stem;
    return arena_printf(arena, "%s_%06x", name.size > 0 ? buffer_text(&name) : "fx",
                        (unsigned)(random_mix_text(0, stem) >> 40));
}

const char *assets_stem(exporter_t *exporter, const char *text) {
    // The slash keeps files from using up the names of datablocks.
    const char *stem = writer_stem(&exporter->writer, text);
    return file_name(writer_unique_name(&exporter->writer, arena_printf(exporter->arena, "/%s", stem)));
}

void assets_add_text(exporter_t *exporter, const char *stem, const char *extension, buffer_t text) {
    ARRAY_PUSH(exporter->arena, &exporter->result->texts,
               (export_text_t){arena_printf(exporter->arena, "%s.%s", stem, extension), text});
}

static void declare(exporter_t *exporter, const char *element, const char *name, const char *attributes) {
    buffer_t text = {.arena = exporter->arena};
    buffer_printf(&text, "<%s\n    AssetName=\"%s\"\n    %s/>\n", element, name, attributes);
    assets_add_text(exporter, name, "asset.taml", text);
}

const char *assets_add_image(exporter_t *exporter, const char *stem, image_t image) {
    arena_t *arena = exporter->arena;
    const char *file = arena_printf(arena, "%s.png", stem);
    ARRAY_PUSH(arena, &exporter->result->textures, (export_texture_t){file, image});
    declare(exporter, "ImageAsset", stem, arena_printf(arena, "imageFile=\"@assetFile=%s\"", file));
    return arena_printf(arena, "expandFilename(\"./%s\")", file);
}

// The misspelling is the engine's.
const char *assets_add_model(exporter_t *exporter, const char *stem, buffer_t model,
                             const char *materials_stem) {
    assets_add_text(exporter, stem, "dae", model);
    declare(exporter, "ShapeAsset", stem,
            arena_printf(exporter->arena,
                         "fileName=\"@assetFile=%s.dae\"\n    constuctorFileName=\"@assetFile=%s.tscript\"",
                         stem, materials_stem));
    return arena_printf(exporter->arena, "expandFilename(\"./%s.dae\")", stem);
}

void assets_declare_material(exporter_t *exporter, const char *name, const char *materials_stem) {
    declare(exporter, "MaterialAsset", name,
            arena_printf(exporter->arena,
                         "materialDefinitionName=\"%s\"\n    scriptFile=\"@assetFile=%s.tscript\"", name,
                         materials_stem));
}
