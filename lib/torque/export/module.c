#include "torque/export/module.h"

#include "base/file.h"
#include "torque/export/assets.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DESCRIPTION "Description=\"Effects exported by firegen.\""

enum { LONGEST_MODULE = 1 << 20 };

typedef struct {
    const char *path; // NULL if there is none
    bool is_ours;
} found_module_t;

static found_module_t module_in(arena_t *arena, const char *folder) {
    found_module_t found = {0};
    DIR *entries = opendir(folder);
    for (const struct dirent *entry; entries && !found.is_ours && (entry = readdir(entries));) {
        if (strcasecmp(file_extension(entry->d_name), "module") != 0)
            continue;
        const char *path = arena_printf(arena, "%s/%s", folder, entry->d_name);
        buffer_t text = {.arena = arena};
        if (file_is_regular(path) &&
            file_read(path, LONGEST_MODULE, NOWHERE, &text, &(diag_t){.arena = arena}) == STATUS_OK &&
            strstr(buffer_text(&text), "<ModuleDefinition"))
            found = (found_module_t){path, strstr(buffer_text(&text), DESCRIPTION) != NULL};
    }
    if (entries)
        closedir(entries);
    return found;
}

// The folder of `path` may not have been made yet.
static char *nearest_folder(arena_t *arena, const char *path) {
    char *folder = arena_printf(arena, path[0] == '/' ? "%s" : "./%s", path), *real = NULL;
    for (char *slash; !real && (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        real = realpath(*folder ? folder : "/", NULL);
    }
    arena_defer(arena, free, real);
    return real;
}

static found_module_t enclosing_module(arena_t *arena, const char *path) {
    char *folder = nearest_folder(arena, path);
    found_module_t found = {0};
    for (char *slash; folder && !found.path && (slash = strrchr(folder, '/')); *slash = '\0')
        found = module_in(arena, folder);
    return found;
}

static void add_module(arena_t *arena, export_t *result) {
    const char *name = result->name;
    export_text_t definition = {arena_printf(arena, "%s.module", name), {.arena = arena}};
    export_text_t script = {arena_printf(arena, "%s__module.tscript", name), {.arena = arena}};
    buffer_printf(&definition.text,
                  "<ModuleDefinition\n"
                  "    ModuleId=\"%s_Module\"\n"
                  "    VersionId=\"1\"\n"
                  "    " DESCRIPTION "\n"
                  "    Group=\"Game\"\n"
                  "    scriptFile=\"%s\"\n"
                  "    CreateFunction=\"onCreate\">\n"
                  "    <DeclaredAssets Extension=\"asset.taml\" Recurse=\"true\"/>\n"
                  "</ModuleDefinition>\n",
                  name, script.file);
    buffer_printf(
        &script.text,
        "// Loads every effect that firegen has exported to this folder, or below it.\n"
        "\n"
        "function %s_Module::onCreate(%%this) {}\n"
        "\n"
        "function %s_Module::onCreateGameServer(%%this)\n"
        "{\n"
        "   %%files = ModuleDatabase.findModule(\"%s_Module\", 1).ModulePath @ \"/*\";\n"
        "   %%reader = new FileObject();\n"
        "   for (%%file = findFirstFile(%%files); %%file !$= \"\"; %%file = findNextFile(%%files))\n"
        "   {\n"
        "      if (fileExt(%%file) !$= \".tscript\" && fileExt(%%file) !$= \".cs\")\n"
        "         continue;\n"
        "      if (%%reader.openForRead(%%file) && %%reader.readLine() $= \"" ASSETS_SCRIPT_MARK "\")\n"
        "         DatablockFilesList.add(%%file, false);\n"
        "      %%reader.close();\n"
        "   }\n"
        "   %%reader.delete();\n"
        "}\n",
        name, name, name);
    ARRAY_PUSH(arena, &result->texts, definition);
    ARRAY_PUSH(arena, &result->texts, script);
}

void module_provide(arena_t *arena, const char *path, export_t *result, diag_t *diag) {
    const found_module_t found = enclosing_module(arena, path);
    if (!found.path)
        add_module(arena, result);
    else if (!found.is_ours)
        diag_note(
            diag, NOWHERE,
            "the folder is in the module %s; its onCreateGameServer must name %s in a registerDatablock call",
            found.path, file_name(path));
}
