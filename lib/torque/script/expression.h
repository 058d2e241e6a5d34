// Parses and evaluates expressions.
#pragma once

#include "torque/script/value.h"

value_t expression_read(script_t *script);

// Reads "[a, b]" if it comes next, and gives "a_b", or else "".
const char *expression_index(script_t *script);

void variable_set(script_t *script, const char *name, value_t value);
