// A datablock's fields as an effect sees them when it is cast: with "$$" substitutions made, the engine's
// defaults for what is not given, and numbers held to the engine's limits.
#pragma once

#include "base/vec3.h"
#include "preset/field.h"
#include "torque/engine/engine_class.h"
#include "torque/script/script.h"

typedef struct {
    script_t *script;
    const object_t *object; // NULL for none, which has only empty fields
    int32_t index;          // what "##" stands for
    uint32_t copy;          // each copy draws its substitutions' random numbers anew
} datablock_t;

typedef ARRAY_OF(double) number_list_t;
typedef ARRAY_OF(datablock_t) datablock_list_t;

// `field` may end with an index other than 0, as in "colors[2]". datablock_item makes such a name.
const char *datablock_item(datablock_t block, const char *field, uint32_t index);

class_kind_t datablock_kind(datablock_t block);

// The line that sets the field, or else the declaration.
place_t datablock_place(datablock_t block, const char *field);

// Whether the field is worked out when the effect is cast.
bool datablock_is_substituted(datablock_t block, const char *field);

const char *datablock_text(datablock_t block, const char *field);
double datablock_number(datablock_t block, const char *field);
int32_t datablock_integer(datablock_t block, const char *field);
bool datablock_flag(datablock_t block, const char *field);
number_list_t datablock_numbers(datablock_t block, const char *field);
vec3_t datablock_vector(datablock_t block, const char *field);
color_t datablock_color(datablock_t block, const char *field);

// The index of the field's value in `names`, or `fallback` when it is empty or none of them.
uint32_t datablock_choice(datablock_t block, const char *field, const char *const *names, uint32_t fallback);

// The named object, with the index and copy number of `from`. If it is missing, or its kind is not between
// `first` and `last`, there is a warning and the result has no object.
datablock_t datablock_follow(datablock_t from, const char *name, place_t place, class_kind_t first,
                             class_kind_t last);

// Likewise for the object, or the list of them, that a field names.
datablock_t datablock_link(datablock_t block, const char *field, class_kind_t first, class_kind_t last);
datablock_list_t datablock_links(datablock_t block, const char *field, class_kind_t kind);

// Text that is equal for two casts of an object only if their fields are.
const char *datablock_fingerprint(datablock_t block);

// Warns of each field that is set and that a preset cannot express.
void datablock_warn_of_unsupported(datablock_t block);
