// Ranks the scripts' datablocks, to choose the one to import.
#pragma once

#include "torque/script/script.h"

// The datablocks that could be imported, with the one that shows the most first.
object_list_t choices_find(arena_t *arena, script_t *script);
