// The interpreter's state, private to this folder. There is no syntax tree: it executes straight from the
// tokens. Code that does not run is parsed with `skipping` above 0, and a loop jumps back to a saved copy of
// the lexer.
#pragma once

#include "torque/script/script.h"

// The work that formatting text costs, besides its length, and that a new name in a table does.
enum { FORMAT_WORK = 64, ENTRY_WORK = 128 };

typedef enum { FLOW_ON, FLOW_BREAK, FLOW_CONTINUE, FLOW_RETURN } flow_t;

struct script {
    arena_t *arena;
    diag_t *diag;
    script_desc_t desc;
    status_t status;
    uint64_t work, repeated_work, allowed_work;
    uint8_t *room; // what script_room has left, up to room_end
    const uint8_t *room_end;
    name_table_t warnings;

    lexer_t at;
    lexer_t statement, word; // the first token of the statement, and its last bare word
    bool repeating;          // a loop has gone round
    uint32_t depth, skipping;
    flow_t flow;
    bool under_unknown_condition; // a condition around this code has an unknown value
    bool in_substitution;         // where a syntax error is only a warning
    bool substitution_failed;     // it had a syntax error
    uint64_t random_key, draws;

    name_table_t variables; // of value_t
    name_table_t names;     // of object_t
    object_list_t objects;
    object_list_t used;
    bool has_tribes_syntax;

    struct source_state *sources;
    name_table_t declarations; // of source_state: where each name is declared
    bool knows_declarations;   // they are looked for only when one is needed
    unread_list_t unread;

    name_table_t functions;    // of function_t
    name_table_t parameters;   // what functions assign to the fields of a running effect
    name_table_t declarers;    // for each field that starts with an underscore, the last object to set it
    const object_t *effect;    // the spell or effectron that is being cast
    struct function *function; // whose locals are in scope
    name_table_t cast;         // of value_t: the parameters that have been drawn
};

// Zeroed memory, counted as work. Scripts make millions of small pieces, and the arena's overhead for each
// would be most of their memory.
void *script_room(script_t *script, size_t size);
