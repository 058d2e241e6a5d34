// Declaring objects, and reading and setting their fields.
#pragma once

#include "torque/script/value.h"

// The value of one field. A child shares its parent's slots, so a slot is replaced and never changed.
typedef struct {
    const char *text; // NULL when only a substitution was given
    place_t place;
    bool unknown;
    const char *substitution; // what follows "$$"
    place_t substitution_place;
} field_slot_t;

// The id of the running effect, which "%%" stands for. The ids of objects follow it.
enum { RUNNING_EFFECT_ID = 1000 };

// Reads what follows "datablock", "new" or "singleton".
value_t object_declare(script_t *script, bool is_datablock);
value_t object_get(script_t *script, value_t owner, const char *field, const char *index);
void object_set(script_t *script, object_t *object, const char *field, const char *index, value_t value,
                place_t place);
const field_slot_t *object_slot(script_t *script, const object_t *object, const char *field,
                                const char *index);

// Whether the field or method is addEffect or one of its like.
bool object_is_adder(const char *name);
