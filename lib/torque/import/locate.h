// Finds the image that a script means. Scripts name files from the game's top folder, which is not known,
// and without an extension. The script may also have been copied out of its game.
#pragma once

#include "torque/import/tree.h"
#include "torque/script/script.h"

enum { LOCATE_MAX_FILES = 10 };

typedef struct {
    tree_entry_t *files[LOCATE_MAX_FILES]; // of one name, in the order in which the engine tries their types
    size_t count;
    bool is_elsewhere; // only the end of its path is what the script says
} location_t;

// `folder` holds the script. The search counts as its work.
location_t locate_image(tree_t *tree, script_t *script, tree_entry_t *folder, const char *path);

// For an id such as "Module:name".
location_t locate_asset(tree_t *tree, script_t *script, tree_entry_t *folder, const char *id);
