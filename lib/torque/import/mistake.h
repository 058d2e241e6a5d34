// Mistakes that the engine passes over in silence.
#pragma once

#include "torque/script/script.h"

// Warns of the fields that the engine does not have, and the parents that it would not find, in the
// datablocks that the cast has used.
void mistakes_warn(arena_t *arena, script_t *script);
