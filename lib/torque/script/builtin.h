// The engine's functions that need no running game: arithmetic, vectors, words and random numbers.
#pragma once

#include "torque/script/value.h"

bool builtin_exists(const char *name);
value_t builtin_call(script_t *script, const char *name, const value_t *arguments, size_t count,
                     place_t place);
