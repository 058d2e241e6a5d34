// Function definitions, which are skipped and never run. Spells keep two things in them that import needs, so
// those are noted while skipping: the effects that a function adds to its first argument, and the expressions
// that it assigns to a running effect's fields (its parameters), which "$$ %%._speed" reads.
#pragma once

#include "torque/script/value.h"

typedef struct function function_t;

// Passes over what follows "function".
void function_skip(script_t *script);

// In place of calling the function, adds to `object` the effects that it would add to its first argument.
void function_add_members(script_t *script, const function_t *function, object_t *object);

// The value of a field of the running effect.
value_t function_parameter(script_t *script, const char *field, const char *index);

// The value of a local variable, from the expressions that the function in scope assigns to it.
value_t function_local(script_t *script, const char *name);
