#include "torque/import/locate.h"

#include "base/file.h"
#include "torque/import/game.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_PATH = 1024, MAX_ASSET_BYTES = 1 << 16, FOLDER_WORK = 64 };

// Those after the first four cannot be read, but to say so is better than to call the texture missing.
static const char *const classic_types[] = {"jpg", "png", "jpeg", "dds", "gif", "bmp", "bm8", "tga"};
static const char *const torque3d_types[] = {"dds", "png", "jpg", "jpeg", "gif", "bmp", "bm8", "tga"};
_Static_assert(COUNT_OF(classic_types) + 2 <= LOCATE_MAX_FILES, "a name may be tried whole, too");

typedef struct {
    tree_t *tree;
    script_t *script;
    tree_entry_t *home;      // the script's folder
    const char *path;        // as the script has it, with / between steps and no ~
    const char *name, *stem; // its last step, and that without an image's extension
    location_t found;
    size_t matched, likeness; // of the best so far in a walk
} search_t;

static void add_file(search_t *search, tree_entry_t *folder, const char *name, location_t *location) {
    tree_entry_t *file = tree_find(search->tree, folder, name);
    if (file && strcasecmp(file->name, name) == 0 &&
        (file->archive ? file->is_file : file_exists(file->path)))
        location->files[location->count++] = file;
}

static location_t images_in(search_t *search, tree_entry_t *folder) {
    const char *const *types = script_dialect(search->script)->is_classic ? classic_types : torque3d_types;
    location_t location = {0};
    if (!folder || !script_spend(search->script, FOLDER_WORK))
        return location;
    if (strcmp(search->name, search->stem) != 0)
        add_file(search, folder, search->name, &location);
    for (size_t i = 0; i < COUNT_OF(classic_types); i++) {
        char name[LONGEST_PATH + 8];
        snprintf(name, sizeof name, "%s.%s", search->stem, types[i]);
        add_file(search, folder, name, &location);
    }
    return location;
}

// `path` is an end of the search's own.
static bool try_below(search_t *search, tree_entry_t *folder, const char *path) {
    char way[LONGEST_PATH + 1] = "";
    memcpy(way, path, (size_t)(search->name - path));
    search->found = images_in(search, tree_find(search->tree, folder, way));
    return search->found.count > 0;
}

// Tribes 2 names a texture from the `textures` folder of a mod, which may lie in any of the mod's archives.
static bool try_in_mod(search_t *search, tree_entry_t *mod) {
    bool found = try_below(search, tree_find(search->tree, mod, "textures"), search->path);
    for (tree_entry_t *archive = tree_find_type(search->tree, mod, "vl2");
         archive && !found && script_spend(search->script, FOLDER_WORK); archive = archive->next_of_type)
        found = try_below(search, tree_find(search->tree, archive, "textures"), search->path);
    return found;
}

static bool try_upward(search_t *search, const char *path) {
    for (tree_entry_t *folder = search->home; folder; folder = folder->parent)
        if (try_below(search, folder, path))
            return true;
    return false;
}

static bool try_mods(search_t *search) {
    for (tree_entry_t *folder = search->home; folder; folder = folder->parent)
        if (try_in_mod(search, folder) || try_in_mod(search, tree_find(search->tree, folder, "base")))
            return true;
    return false;
}

// "~/" is the top of the mod, which has a main.cs.
static bool try_top_of_mod(search_t *search) {
    tree_entry_t *folder = search->home;
    while (folder && !tree_find(search->tree, folder, "main.cs"))
        folder = folder->parent;
    return try_below(search, folder, search->path);
}

static const char *past_step(const char *path) {
    const char *slash = strchr(path, '/');
    return slash ? slash + 1 : NULL;
}

// A Blockland add-on that is checked out by itself has no Add-Ons above it, and may have another name.
static bool try_lone_add_on(search_t *search) {
    const char *add_on = strncasecmp(search->path, "Add-Ons/", 8) == 0 ? past_step(search->path) : NULL;
    return add_on && past_step(add_on) &&
           (try_upward(search, add_on) || try_upward(search, past_step(add_on)));
}

static bool try_beside(search_t *search) {
    const char *rest = past_step(search->path);
    while (rest && !try_below(search, search->home, rest))
        rest = past_step(rest);
    return rest != NULL;
}

// The bytes at the end of the search's path that a file in this folder has too, in whole steps.
static size_t matching_end(const search_t *search, const tree_entry_t *folder) {
    const char *start = search->name;
    for (; folder->parent; folder = folder->parent) {
        const size_t length = strlen(folder->name), before = (size_t)(start - search->path);
        if (before < length + 1 || strncasecmp(start - 1 - length, folder->name, length) != 0 ||
            (before > length + 1 && *(start - length - 2) != '/'))
            break;
        start -= length + 1;
    }
    return strlen(start);
}

// How many folders on the way to the script have a namesake on the way to this one. AFX keeps its art in a
// tree that mirrors its scripts.
static size_t likeness(const search_t *search, const tree_entry_t *folder) {
    size_t count = 0;
    for (; folder; folder = folder->parent)
        for (const tree_entry_t *own = search->home; own; own = own->parent)
            count += strcasecmp(own->name, folder->name) == 0;
    return count;
}

static bool keep_best(void *context, tree_entry_t *folder) {
    search_t *search = context;
    const location_t location = images_in(search, folder);
    const size_t matched = location.count ? matching_end(search, folder) : 0;
    if (matched > search->matched ||
        (matched > 0 && matched == search->matched && likeness(search, folder) > search->likeness)) {
        search->found = location;
        search->matched = matched;
        search->likeness = likeness(search, folder);
    }
    return script_status(search->script) == STATUS_OK;
}

static void search_game(search_t *search) {
    for (tree_entry_t *folder = search->home; folder && search->matched < strlen(search->path);
         folder = folder->parent)
        if (game_starts_at(search->tree, folder))
            tree_walk(search->tree, folder, keep_best, search);
}

static search_t search_for(tree_t *tree, script_t *script, tree_entry_t *home, const char *path) {
    char *plain = arena_strndup(tree->arena, path + (*path == '~'), LONGEST_PATH);
    for (char *slash = plain; (slash = strchr(slash, '\\'));)
        *slash = '/';
    search_t search = {tree, script, home, .path = plain + strspn(plain, "/"), .name = file_name(plain)};
    const char *extension = file_extension(plain);
    search.stem = search.name;
    for (size_t i = 0; i < COUNT_OF(classic_types); i++)
        if (strcasecmp(extension, classic_types[i]) == 0)
            search.stem = arena_strndup(tree->arena, search.name, (size_t)(extension - 1 - search.name));
    return search;
}

location_t locate_image(tree_t *tree, script_t *script, tree_entry_t *folder, const char *path) {
    search_t search = search_for(tree, script, folder, path);
    const bool is_tribes = script_dialect(script) == dialect_get(DIALECT_TRIBES2);
    if ((*path == '~' && try_top_of_mod(&search)) || (is_tribes && try_mods(&search)) ||
        try_upward(&search, search.path) || try_mods(&search) || try_lone_add_on(&search) ||
        try_beside(&search))
        return search.found;
    search_game(&search);
    // A path that starts with a slash has lost a variable that another script sets, so its end is all there
    // is.
    search.found.is_elsewhere = *path != '/' || search.matched < strlen(search.path);
    return search.found;
}

typedef struct {
    tree_t *tree;
    script_t *script;
    const char *name;
    tree_entry_t *found;
} name_search_t;

static bool lacks_name(void *context, tree_entry_t *folder) {
    name_search_t *search = context;
    search->found = tree_find(search->tree, folder, search->name);
    return !search->found && script_spend(search->script, FOLDER_WORK);
}

// An asset is described by name.asset.taml, somewhere below Module.module.
location_t locate_asset(tree_t *tree, script_t *script, tree_entry_t *folder, const char *id) {
    static const char attribute[] = "imageFile=\"", marker[] = "@assetFile=";
    const char *colon = strchr(id, ':');
    if (!colon)
        return (location_t){0};
    name_search_t module = {tree, script,
                            .name = script_printf(script, "%.*s.module", (int)(colon - id), id)};
    for (; folder && !module.found; folder = folder->parent)
        if (game_starts_at(tree, folder))
            tree_walk(tree, folder, lacks_name, &module);
    name_search_t asset = {tree, script, .name = script_printf(script, "%s.asset.taml", colon + 1)};
    if (module.found)
        tree_walk(tree, module.found->parent, lacks_name, &asset);
    buffer_t text = {.arena = tree->arena};
    if (!asset.found ||
        tree_read(asset.found, "", MAX_ASSET_BYTES, &text, &(diag_t){.arena = tree->arena}) != STATUS_OK)
        return (location_t){0};
    script_spend(script, text.capacity);
    const char *image = strstr(buffer_text(&text), attribute);
    if (!image)
        return (location_t){0};
    image += strlen(attribute);
    image += strncmp(image, marker, strlen(marker)) == 0 ? strlen(marker) : 0;
    search_t search = search_for(tree, script, asset.found->parent,
                                 script_printf(script, "%.*s", (int)strcspn(image, "\""), image));
    try_upward(&search, search.path);
    return search.found;
}
