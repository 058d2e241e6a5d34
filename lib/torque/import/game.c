#include "torque/import/game.h"

#include "base/file.h"
#include "torque/script/object.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

// A folder with both of these is the top of such a game. The first that fits counts.
static const struct {
    const char *first, *second;
    game_guess_t guess;
} layouts[] = {
    {"main.tscript", ".", {DIALECT_TORQUE3D, "its game has a main.tscript"}},
    {"core/main.cs", "scripts/server/afx", {DIALECT_TORQUE3D_3_AFX, "its game has scripts/server/afx"}},
    {"core/main.cs", ".", {DIALECT_TORQUE3D_3, "its game has a core/main.cs"}},
    {"common/main.cs", ".", {DIALECT_TGE, "its game has a common/main.cs"}},
    {"description.txt", "server.cs", {DIALECT_TGE, "it is in a Blockland add-on"}},
    {"Add-Ons", "base", {DIALECT_TGE, "it is in Blockland's folder"}},
    {"base/scripts.vl2", ".", {DIALECT_TRIBES2, "its game has a base/scripts.vl2"}},
    {"scripts", "textures", {DIALECT_TRIBES2, "its mod has scripts and textures folders"}},
};

// A field that is set, to text that starts so, in any effect's datablock. The first that fits counts.
static const struct {
    const char *field, *start;
    game_guess_t guess;
} habits[] = {
    {"softnessDistance", "", {DIALECT_TORQUE3D_3, "it sets softnessDistance"}},
    {"ambientFactor", "", {DIALECT_TORQUE3D_3, "it sets ambientFactor"}},
    {"shockwave", "", {DIALECT_TRIBES2, "it has a shockwave"}},
    {"shapeName", "", {DIALECT_TRIBES2, "its debris has a shapeName"}},
    {"textureName", "special/", {DIALECT_TRIBES2, "it has textures in special/"}},
    {"textureName", "particleTest", {DIALECT_TRIBES2, "it uses the texture particleTest"}},
    {"textureName", "base/data/", {DIALECT_TGE, "it has Blockland's textures"}},
    {"textureName", "Add-Ons/", {DIALECT_TGE, "it has textures in Blockland's Add-Ons"}},
    {"textureName", "~/", {DIALECT_TGE, "it has textures in ~/"}},
    {"animTexName[1]", "", {DIALECT_TGE, "it lists frames in animTexName"}},
    {"allowLighting", "", {DIALECT_TGE, "it sets allowLighting"}},
};

static const char *text_of(const object_t *object, const char *field) {
    const field_slot_t *slot = object->class ? name_table_find(&object->fields, field) : NULL;
    return slot ? slot->text : NULL;
}

static bool any_sets(const object_list_t *objects, const char *field, const char *start) {
    for (size_t i = 0; i < objects->count; i++) {
        const char *text = text_of(objects->items[i], field);
        if (text && strncasecmp(text, start, strlen(start)) == 0)
            return true;
    }
    return false;
}

static double number_of(const object_t *object, const char *field, double fallback) {
    const char *text = text_of(object, field);
    return text ? strtod(text, NULL) : fallback;
}

// Where the two are multiplied, a spin with only a speed or only a range is no spin. The editor of Torque3D
// writes a speed of 1 with no range.
static bool spins_only_if_added(const object_t *object) {
    const double speed = number_of(object, "spinSpeed", 1);
    const bool has_range =
        number_of(object, "spinRandomMin", 0) != 0 || number_of(object, "spinRandomMax", 0) != 0;
    return has_range ? speed == 0 : speed != 0 && speed != 1;
}

static bool is_from_afx(const object_t *object) {
    return strncasecmp(object->class_name, "afx", 3) == 0 || text_of(object, "times[4]") ||
           text_of(object, "sizeBias");
}

// Without AFX, Torque3D would go on from its second key to a third that is white.
static bool has_two_bare_keys(const object_t *object) {
    return (text_of(object, "sizes[1]") || text_of(object, "colors[1]")) && !text_of(object, "times[1]") &&
           !text_of(object, "sizes[2]") && !text_of(object, "colors[2]") &&
           object->class->kind == CLASS_PARTICLE;
}

static bool any_is(const object_list_t *objects, bool (*test)(const object_t *)) {
    for (size_t i = 0; i < objects->count; i++)
        if (test(objects->items[i]))
            return true;
    return false;
}

static game_guess_t guess_from_folder(tree_t *tree, tree_entry_t *folder) {
    if (tree_find_type(tree, folder, "module"))
        return (game_guess_t){DIALECT_TORQUE3D, "it is in a module"};
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        if (tree_find(tree, folder, layouts[i].first) && tree_find(tree, folder, layouts[i].second))
            return layouts[i].guess;
    return (game_guess_t){DIALECT_AUTO, NULL};
}

static game_guess_t guess_from_habits(const object_list_t *objects) {
    for (size_t i = 0; i < COUNT_OF(habits); i++)
        if (any_sets(objects, habits[i].field, habits[i].start))
            return habits[i].guess;
    if (any_sets(objects, "textureName", "art/") && !any_is(objects, has_two_bare_keys))
        return (game_guess_t){DIALECT_TORQUE3D_3, "it has textures in art/"};
    if (any_is(objects, spins_only_if_added) && !any_is(objects, is_from_afx))
        return (game_guess_t){DIALECT_TGE, "it has a spin that Torque3D would multiply by 0"};
    return (game_guess_t){DIALECT_TORQUE3D_3_AFX, "nothing tells of another engine"};
}

// What only one engine accepts comes first, then the game around the script, and last the habits of each
// engine's users, which a script keeps when it is carried to another.
static game_guess_t guess_engine(tree_t *tree, const script_t *script, const script_desc_t *desc) {
    const object_list_t *objects = script_objects(script);
    if (script_has_tribes_syntax(script))
        return (game_guess_t){DIALECT_TRIBES2, "it names a parent after the bracket"};
    if (any_sets(objects, "textureAsset", ""))
        return (game_guess_t){DIALECT_TORQUE3D, "it sets textureAsset"};
    for (size_t i = 0; i < desc->source_count; i++) {
        if (strcasecmp(file_extension(desc->sources[i].path), "tscript") == 0)
            return (game_guess_t){DIALECT_TORQUE3D, "it is a .tscript file"};
        for (tree_entry_t *folder = tree_folder_of(tree, desc->sources[i].path); folder;
             folder = folder->parent) {
            const game_guess_t guess = guess_from_folder(tree, folder);
            if (guess.reason)
                return guess;
        }
    }
    return guess_from_habits(objects);
}

game_guess_t game_guess(tree_t *tree, script_t *script, const script_desc_t *desc) {
    game_guess_t guess = guess_engine(tree, script, desc);
    if ((guess.dialect == DIALECT_TGE || guess.dialect == DIALECT_TORQUE3D_3) &&
        any_is(script_objects(script), is_from_afx))
        guess.dialect = guess.dialect == DIALECT_TGE ? DIALECT_TGE_AFX : DIALECT_TORQUE3D_3_AFX;
    return guess;
}

bool game_starts_at(tree_t *tree, tree_entry_t *folder) {
    return archive_is_named(folder->name) || tree_find(tree, folder, "main.cs") ||
           (tree_find(tree, folder, "scripts") && tree_find(tree, folder, "art")) ||
           guess_from_folder(tree, folder).reason;
}
