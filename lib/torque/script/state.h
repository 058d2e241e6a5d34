// The interpreter's state, private to this folder. There is no syntax tree: it executes straight from the
// tokens. Code that does not run is parsed with `skipping` above 0, and a loop jumps back to a saved copy of
// the lexer.
#pragma once

#include "torque/script/script.h"

// The work that an allocation costs, besides its length.
enum { ALLOCATION_WORK = 64 };

typedef enum { FLOW_ON, FLOW_BREAK, FLOW_CONTINUE, FLOW_RETURN } flow_t;

struct script {
    arena_t *arena;
    diag_t *diag;
    script_desc_t desc;
    status_t status;
    uint64_t work;
    name_table_t warnings;

    lexer_t at;
    uint32_t depth, skipping;
    flow_t flow;
    bool under_unknown_condition; // a condition around this code has an unknown value
    bool in_substitution;         // where a syntax error is only a warning
    bool substitution_failed;     // it had a syntax error
    bool *started;                // for each source, whether it has begun to run
    uint64_t random_key, draws;

    name_table_t variables; // of value_t
    name_table_t names;     // of object_t
    object_list_t objects;
    unread_list_t unread;

    name_table_t functions;    // of function_t
    name_table_t parameters;   // what functions assign to the fields of a running effect
    name_table_t declarers;    // for each field that starts with an underscore, the last object to set it
    const object_t *effect;    // the spell or effectron that is being cast
    struct function *function; // whose locals are in scope
    name_table_t cast;         // of value_t: the parameters that have been drawn
};

// Runs the source that `path` names, or notes that it is not among the sources.
void script_exec(script_t *script, const char *path, place_t place);
