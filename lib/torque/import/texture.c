#include "torque/import/texture.h"

#include "base/file.h"
#include "base/text.h"
#include "image/image_read.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum {
    LONGEST_PATH = 1024,
    MAX_IMAGE_BYTES = 64 << 20,
    MAX_ASSET_BYTES = 1 << 16,
    FOLDER_WORK = 4096,
    MODULE_DEPTH = 6
};

// The built-in texture that suits a word in a name.
static const struct {
    const char *word, *texture;
} stand_ins[] = {
    {"smoke", "puff"},  {"dust", "puff"},    {"cloud", "puff"},  {"spark", "spark"},
    {"star", "spark"},  {"streak", "spark"}, {"ember", "spark"}, {"fire", "flame"},
    {"flame", "flame"}, {"ring", "ring"},    {"wave", "ring"},   {"wisp", "wisp"},
};

typedef struct {
    importer_t *importer;
    arena_t *arena; // for this search alone
    diag_t diag;    // its messages are discarded
} texture_search_t;

static const char *stand_in(texture_search_t *search, const char *wanted, blend_t blend) {
    char *name = arena_strndup(search->arena, file_name(wanted), LONGEST_PATH);
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower((uint8_t)*letter);
    for (size_t i = 0; i < COUNT_OF(stand_ins); i++)
        if (strstr(name, stand_ins[i].word))
            return stand_ins[i].texture;
    return blend == BLEND_ALPHA ? "puff" : "glow";
}

static const char *joined(texture_search_t *search, const char *folder, const char *name) {
    return arena_printf(search->arena, "%s/%s", folder, name);
}

static void free_entries(struct dirent **entries, int count) {
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free((void *)entries);
}

// The paths of a folder's entries in order, without hidden ones. The top folder is "".
static path_list_t entries_of(texture_search_t *search, const char *folder) {
    path_list_t paths = {0};
    struct dirent **entries = NULL;
    if (!script_spend(search->importer->script, FOLDER_WORK))
        return paths;
    const int count = scandir(joined(search, folder, ""), &entries, NULL, alphasort);
    for (int i = 0; i < count; i++)
        if (entries[i]->d_name[0] != '.')
            ARRAY_PUSH(search->arena, &paths, joined(search, folder, entries[i]->d_name));
    free_entries(entries, count);
    return paths;
}

// `name` below `folder`, in any letter case, or NULL.
static const char *find_below(texture_search_t *search, const char *folder, const char *name) {
    while (folder && *(name += strspn(name, "/\\"))) {
        const char *step = arena_strndup(search->arena, name, strcspn(name, "/\\"));
        const char *path = joined(search, folder, step);
        name += strlen(step);
        script_spend(search->importer->script, 256);
        if (access(path, F_OK) == 0) {
            folder = path;
            continue;
        }
        const path_list_t entries = entries_of(search, folder);
        folder = NULL;
        for (size_t i = 0; i < entries.count && !folder; i++)
            if (strcasecmp(file_name(entries.items[i]), step) == 0)
                folder = entries.items[i];
    }
    return folder;
}

static const char *parent_of(texture_search_t *search, const char *folder) {
    const char *slash = strrchr(folder, '/');
    return slash ? arena_strndup(search->arena, folder, (size_t)(slash - folder)) : NULL;
}

static const char *find_upward(texture_search_t *search, const char *folder, const char *name) {
    const char *found = NULL;
    for (; folder && !found; folder = parent_of(search, folder))
        found = find_below(search, folder, name);
    return found;
}

static const char *find_image(texture_search_t *search, const char *folder, const char *wanted) {
    static const char afx_scripts[] = "/scripts/server/afx/", afx_art[] = "/art/afx/";
    const char *name = strcasecmp(file_extension(wanted), "png") == 0
                           ? wanted
                           : arena_printf(search->arena, "%s.png", wanted);
    const char *found = find_upward(search, folder, name);
    // AFX keeps its art in a tree that mirrors its scripts, and its loader supplies that part of the path.
    const char *afx = strstr(folder, afx_scripts);
    if (!found && afx)
        found = find_upward(search,
                            arena_printf(search->arena, "%.*s%s%s", (int)(afx - folder), folder, afx_art,
                                         afx + strlen(afx_scripts)),
                            name);
    // The script may have been copied out of its game, along with some of the folders of its textures.
    for (const char *rest = name; !found && (rest = strpbrk(rest + 1, "/\\"));)
        found = find_below(search, folder, rest);
    return found;
}

static const char *find_in_tree(texture_search_t *search, const char *folder, const char *name,
                                uint32_t depth) {
    const path_list_t entries = entries_of(search, folder);
    const char *found = NULL;
    for (size_t i = 0; i < entries.count && !found; i++) {
        if (strcasecmp(file_name(entries.items[i]), name) == 0)
            found = entries.items[i];
        else if (depth > 0 && !*file_extension(entries.items[i]))
            found = find_in_tree(search, entries.items[i], name, depth - 1);
    }
    return found;
}

// "Module:name" is described by name.asset.taml, somewhere below Module.module. Only the script's own module
// and those above it are searched.
static const char *find_asset(texture_search_t *search, const char *folder, const char *id) {
    static const char attribute[] = "imageFile=\"", marker[] = "@assetFile=";
    const char *colon = strchr(id, ':');
    const char *module =
        colon ? find_upward(search, folder, arena_printf(search->arena, "%.*s.module", (int)(colon - id), id))
              : NULL;
    const char *asset =
        module ? find_in_tree(search, parent_of(search, module),
                              arena_printf(search->arena, "%s.asset.taml", colon + 1), MODULE_DEPTH)
               : NULL;
    buffer_t text = {.arena = search->arena};
    if (!asset || !file_is_regular(asset) ||
        file_read(asset, MAX_ASSET_BYTES, NOWHERE, &text, &search->diag) != STATUS_OK)
        return NULL;
    const char *image = strstr(buffer_text(&text), attribute);
    if (!image)
        return NULL;
    image += strlen(attribute);
    image += strncmp(image, marker, strlen(marker)) == 0 ? strlen(marker) : 0;
    return find_below(search, parent_of(search, asset),
                      arena_strndup(search->arena, image, strcspn(image, "\"")));
}

// A texture that would not load later must not get into the preset, so it is decoded now.
static found_texture_t open_image(texture_search_t *search, const char *path) {
    importer_t *importer = search->importer;
    const import_desc_t *desc = importer->desc;
    const char *name = file_relative(importer->arena, desc->output ? desc->output : "-", path);
    buffer_t file = {.arena = search->arena};
    image_t image;
    if (text_valid_utf8(name, strlen(name)) < strlen(name) || !file_is_regular(path) ||
        file_read(path, MAX_IMAGE_BYTES, NOWHERE, &file, &search->diag) != STATUS_OK ||
        image_decode(search->arena, &file, path, NOWHERE, &image, &search->diag) != STATUS_OK)
        return (found_texture_t){0};
    script_spend(importer->script, image.width * image.height / 8);
    ARRAY_PUSH(importer->arena, desc->textures, file_relative(importer->arena, "-", path));
    return (found_texture_t){name, image.width, image.height};
}

static found_texture_t look_for(texture_search_t *search, const char *script, const char *wanted,
                                bool is_asset) {
    char *real = realpath(file_beside(search->arena, script, "."), NULL);
    arena_defer(search->arena, free, real);
    if (!real || !*wanted || strlen(wanted) > LONGEST_PATH)
        return (found_texture_t){0};
    const char *path = (is_asset ? find_asset : find_image)(search, real, wanted);
    return path ? open_image(search, path) : (found_texture_t){0};
}

found_texture_t texture_find(importer_t *importer, datablock_t block, const char *field, blend_t blend) {
    texture_search_t search = {.importer = importer, .arena = arena_child(importer->arena)};
    search.diag.arena = search.arena;
    const place_t place = datablock_place(block, field);
    const char *wanted = datablock_text(block, field);
    const char *key = script_printf(importer->script, "%s\n%s", place.file, wanted);
    found_texture_t *known = name_table_find(importer->textures, key);
    if (!known) {
        known = ARENA_NEW(importer->arena, found_texture_t, 1);
        *known = look_for(&search, place.file, wanted, strstr(field, "Asset") != NULL);
        name_table_set(importer->arena, importer->textures, key, known);
    }
    const found_texture_t texture =
        known->name
            ? *known
            : (found_texture_t){.name = stand_in(&search, *wanted ? wanted : block.object->name, blend)};
    if (!known->name && !*wanted)
        script_warn(importer->script, place, "\"%.60s\" has no texture, so the built-in \"%s\" stands in",
                    block.object->name, texture.name);
    else if (!known->name)
        script_warn(
            importer->script, place,
            "the texture \"%.200s\" is missing or is not a readable PNG, so the built-in \"%s\" stands in",
            wanted + strspn(wanted, "/"), texture.name);
    arena_reset(search.arena);
    return texture;
}
