// AFX's substitutions: a field whose text starts with "$$" holds an expression, which is evaluated each time
// that the effect is cast.
#pragma once

#include "torque/script/object.h"

// `slot` is the object's `field`, and `index` is what "##" stands for. The same field of the same `copy`
// always draws the same random numbers, however often it is read.
value_t substitution_evaluate(script_t *script, const object_t *object, const char *field,
                              const field_slot_t *slot, int32_t index, uint32_t copy);
