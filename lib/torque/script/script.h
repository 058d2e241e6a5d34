// A TorqueScript interpreter, which collects the objects that scripts declare. It executes their top-level
// statements, but calls no function that they define and opens no other file.
#pragma once

#include "base/name_table.h"
#include "torque/engine/dialect.h"
#include "torque/script/lexer.h"

enum { SCRIPT_MAX_BYTES = 16 << 20, SCRIPT_MAX_DEPTH = 200 };

// Work is counted in bytes read or made, and so bounds both time and memory. This is enough for several
// thousand copies of effects, and is used up within a second. Long scripts are allowed up to three times as
// much, but not for their loops.
#define SCRIPT_MAX_WORK ((uint64_t)256 << 20)

typedef struct {
    const script_source_t *sources; // run in this order, or where one of them execs another
    size_t source_count;            // at least 1
    uint64_t seed;
    uint64_t max_work;
    dialect_id_t dialect;
} script_desc_t;

typedef struct object object_t;

// One effect in an object's list, as added by addEffect, addCastingEffect or their like.
typedef struct {
    const char *list; // the field or method
    const char *name;
    place_t place;
} effect_entry_t;

struct object {
    uint32_t id;
    const char *name, *class_name;
    const engine_class_t *class; // NULL if it has nothing to do with particles
    place_t place;
    name_table_t fields; // of field_slot_t
    ARRAY_OF(effect_entry_t) members;
    const message_t *bad_parent; // what went wrong when it, or an ancestor, was to inherit
    bool used;
};

typedef ARRAY_OF(object_t *) object_list_t;

// A script that is exec'd but is not among the sources.
typedef struct {
    const char *path;
    place_t place;
} unread_t;

typedef ARRAY_OF(unread_t) unread_list_t;
typedef struct script script_t;

status_t script_read(arena_t *arena, const script_desc_t *desc, script_t **result, diag_t *diag);

// In the order of their declaration.
const object_list_t *script_objects(const script_t *script);
const unread_list_t *script_unread(const script_t *script);

const dialect_t *script_dialect(const script_t *script);

// Whether a datablock named its parent after the bracket, as only Tribes 2 does.
bool script_has_tribes_syntax(const script_t *script);

// The arena that was given to script_read.
arena_t *script_arena(const script_t *script);

// By name or id. NULL if there is none.
object_t *script_find(const script_t *script, const char *name);

// Makes "%%" in substitutions stand for a new cast of this spell or effectron.
void script_cast(script_t *script, const object_t *effect);

// Notes that the cast uses the object, and lists those that it has.
void script_use(script_t *script, object_t *object);
const object_list_t *script_used(const script_t *script);

// Counts work towards the limit, and returns whether all is still well. After a failure, which
// script_status gives, everything returns quickly with empty results.
bool script_spend(script_t *script, uint64_t work);
status_t script_status(const script_t *script);

// Formats text in the arena, and counts it as work.
const char *script_printf(script_t *script, const char *format, ...) PRINTF_LIKE(2, 3);

// Gives each message once, at the first place where it applies.
void script_warn(script_t *script, place_t place, const char *format, ...) PRINTF_LIKE(3, 4);
