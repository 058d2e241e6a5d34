// What the scripts and the folders around them tell of their game.
#pragma once

#include "torque/import/tree.h"
#include "torque/script/script.h"

typedef struct {
    dialect_id_t dialect;
    const char *reason; // as it would follow "since"
} game_guess_t;

game_guess_t game_guess(tree_t *tree, script_t *script, const script_desc_t *desc);

// Whether it is the top folder of a game, a mod or an add-on.
bool game_starts_at(tree_t *tree, tree_entry_t *folder);
