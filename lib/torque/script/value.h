// TorqueScript's values, their conversions and their operators.
#pragma once

#include "torque/script/script.h"

// As in the engine, a number keeps its precision until it is needed as text.
typedef struct {
    const char *text; // NULL for a number
    double number;
    bool literal; // a number as written in the source, which becomes text with fewer digits
    bool unknown; // it depends on a function or an object that only the engine has
} value_t;

#define VALUE_EMPTY ((value_t){.text = ""})
#define VALUE_UNKNOWN ((value_t){.text = "", .unknown = true})

value_t value_of(double number);
const char *value_text(script_t *script, value_t value);
double value_number(script_t *script, value_t value);
int32_t value_integer(script_t *script, value_t value);
bool value_truth(script_t *script, value_t value);

// `symbol` is a binary operator other than && and ||.
value_t value_combine(script_t *script, const char *symbol, value_t left, value_t right);

// Gives the word at `*text`, and moves past it and one separator. NULL at the end.
const char *value_next_word(script_t *script, const char **text);
