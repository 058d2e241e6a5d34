// The module that makes a folder of exports part of a game.
#pragma once

#include "torque/export/export.h"

// Adds a module to the export of the script at `path`, unless its folder is in one already. If that is not
// one of firegen's, a note says how to load the script from it.
void module_provide(arena_t *arena, const char *path, export_t *result, diag_t *diag);
