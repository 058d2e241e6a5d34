#include "torque/import/texture.h"

#include "base/file.h"
#include "base/text.h"
#include "image/image_read.h"
#include "torque/import/locate.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 255, MAX_IMAGE_BYTES = 64 << 20, SEARCH_WORK = 4096 };

// The built-in texture that suits a word in a name.
static const struct {
    const char *word, *texture;
} stand_ins[] = {
    {"smoke", "puff"},   {"dust", "puff"},   {"cloud", "puff"}, {"spark", "spark"}, {"star", "spark"},
    {"streak", "spark"}, {"ember", "spark"}, {"fire", "flame"}, {"flame", "flame"}, {"ring", "ring"},
    {"wave", "ring"},    {"bubble", "ring"}, {"wisp", "wisp"},  {"dot", "glow"},
};

typedef struct {
    found_texture_t texture; // with no name if there is none to use
    const char *fault;       // why not
    const char *elsewhere;   // where it was found, if that is not where the script says
} search_result_t;

static const char *stand_in(const char *wanted, blend_t blend) {
    char name[LONGEST_NAME + 1] = "";
    wanted = file_name(wanted);
    for (size_t i = 0; i < LONGEST_NAME && wanted[i]; i++)
        name[i] = (char)tolower((uint8_t)wanted[i]);
    for (size_t i = 0; i < COUNT_OF(stand_ins); i++)
        if (strstr(name, stand_ins[i].word))
            return stand_ins[i].texture;
    return blend == BLEND_ALPHA ? "puff" : "glow";
}

static color_t mean_texel(const image_t *image) {
    uint64_t sums[PIXELS_RGBA] = {0};
    const size_t count = (size_t)image->width * image->height;
    for (const uint8_t *texel = image->pixels; texel < image->pixels + count * PIXELS_RGBA;
         texel += PIXELS_RGBA)
        for (size_t i = 0; i < PIXELS_RGBA; i++)
            sums[i] += (uint64_t)texel[3] * (i < 3 ? texel[i] : 255);
    const double full = 255.0 * 255 * (double)count;
    return (color_t){(double)sums[0] / full, (double)sums[1] / full, (double)sums[2] / full,
                     (double)sums[3] / full};
}

// A texture that would not load later must not get into the preset, so it is decoded now.
static status_t open_image(importer_t *importer, arena_t *scratch, const tree_entry_t *file,
                           found_texture_t *texture, diag_t *diag) {
    const import_desc_t *desc = importer->desc;
    const char *name = file_relative(importer->arena, desc->output ? desc->output : "-", file->path);
    const char *shown = file_relative(scratch, "-", file->path);
    buffer_t contents = {.arena = scratch};
    image_t image;
    if (text_valid_utf8(name, strlen(name)) < strlen(name))
        return diag_error(diag, NOWHERE, "a preset cannot name %s, which is not UTF-8", shown);
    ARRAY_PUSH(importer->arena, desc->textures,
               file_relative(importer->arena, "-", file->archive ? file->archive->path : file->path));
    const status_t status = tree_read(file, shown, MAX_IMAGE_BYTES, &contents, diag);
    script_spend(importer->script, contents.size / 8);
    TRY(status);
    TRY(image_decode(scratch, &contents, shown, NOWHERE, &image, diag));
    script_spend(importer->script, image.width * image.height / 8);
    *texture = (found_texture_t){name, image.width, image.height, mean_texel(&image)};
    return STATUS_OK;
}

static search_result_t look_for(importer_t *importer, const char *script, const char *wanted, bool is_asset) {
    tree_entry_t *folder =
        script_spend(importer->script, SEARCH_WORK) ? tree_folder_of(importer->tree, script) : NULL;
    const location_t location =
        (is_asset ? locate_asset : locate_image)(importer->tree, importer->script, folder, wanted);
    search_result_t result = {0};
    diag_t faults = {.arena = importer->arena};
    arena_t *scratch = arena_child(importer->arena);
    for (size_t i = 0; i < location.count && !result.texture.name; i++) {
        if (open_image(importer, scratch, location.files[i], &result.texture, &faults) == STATUS_OK &&
            location.is_elsewhere)
            result.elsewhere = file_relative(importer->arena, "-", location.files[i]->path);
        arena_reset(scratch);
    }
    result.fault = faults.messages.count
                       ? faults.messages.items[0].text
                       : script_printf(importer->script, "the texture \"%.200s\" is missing",
                                       wanted + strspn(wanted, "/"));
    return result;
}

found_texture_t texture_find(importer_t *importer, datablock_t block, const char *field, blend_t blend) {
    const place_t place = datablock_place(block, field);
    const char *wanted = datablock_text(block, field);
    if (!*file_name(wanted)) {
        const char *name = stand_in(block.object->name, blend);
        script_warn(importer->script, place, "\"%.60s\" has no texture, so the built-in \"%s\" stands in",
                    block.object->name, name);
        return (found_texture_t){.name = name};
    }
    const char *key = script_printf(importer->script, "%s\n%s", place.file, wanted);
    search_result_t *known = name_table_find(importer->textures, key);
    if (!known) {
        known = ARENA_NEW(importer->arena, search_result_t, 1);
        *known = look_for(importer, place.file, wanted, strstr(field, "Asset") != NULL);
        name_table_set(importer->arena, importer->textures, key, known);
    }
    if (known->elsewhere)
        script_warn(importer->script, place, "the texture \"%.200s\" is not at that path, so %s is used",
                    wanted + strspn(wanted, "/"), known->elsewhere);
    if (known->texture.name)
        return known->texture;
    script_warn(importer->script, place, "%s, so the built-in \"%s\" stands in", known->fault,
                stand_in(wanted, blend));
    return (found_texture_t){.name = stand_in(wanted, blend)};
}
