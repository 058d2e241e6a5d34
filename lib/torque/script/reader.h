// The state and the parts of the script evaluator. It works straight from the tokens: code that does not
// run is parsed with `skipping` raised, and a loop goes back to a bookmark.
#pragma once

#include "base/vec3.h"
#include "torque/script/script.h"

// As in the engine, a number keeps its precision until it is needed as text.
typedef struct {
    const char *text; // NULL for a number
    double number;
    bool literal; // a number as written in the source, which becomes text with fewer digits
    bool unknown; // it depends on a function or an object that only the engine has
} value_t;

#define EMPTY ((value_t){.text = ""})
#define UNKNOWN ((value_t){.text = "", .unknown = true})

// A field of an object. Slots are shared by inheritance, so they are replaced, never changed.
typedef struct {
    const char *text; // NULL when only a substitution was given
    place_t place;
    bool unknown;
    const char *substitution; // what follows "$$"
    place_t substitution_place;
} slot_t;

typedef enum { FLOW_ON, FLOW_BREAK, FLOW_CONTINUE, FLOW_RETURN } flow_t;
typedef struct function function_t;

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
    bool in_doubt;     // under a condition that is unknown
    bool in_field;     // evaluating a substitution, whose faults are not fatal
    bool field_failed; // and it had one
    bool *started;     // for each source
    uint64_t random_key, draws;

    name_table_t variables; // of value_t
    name_table_t names;     // of object_t
    object_list_t objects;
    unread_list_t unread;

    name_table_t functions;  // of function_t
    name_table_t parameters; // of what functions assign to the fields of a running effect
    name_table_t declarers;  // for each field that starts with an underscore, the last object to set it
    const object_t *effect;  // that is being cast
    function_t *function;    // whose locals are in scope
    name_table_t cast;       // of value_t: the parameters that have been drawn
};

// The id of the running effect, which "%%" stands for. Objects count on from it.
enum { RUNNING_EFFECT_ID = 1000 };

// reader.c

bool reader_runs(const script_t *script);
void reader_next(script_t *script);
bool reader_accept(script_t *script, const char *spelling);
void reader_expect(script_t *script, const char *spelling);

// Reports that `what` should stand at the token.
void reader_expected(script_t *script, const char *what);

// Moves to a bookmark, unless the evaluation has failed.
void reader_jump(script_t *script, lexer_t bookmark);

// Brackets each recursion. reader_leave is called whatever reader_enter returned.
bool reader_enter(script_t *script);
void reader_leave(script_t *script);

// Takes a token of this kind and returns its text, or "" while skipping.
const char *reader_take(script_t *script, token_kind_t kind, const char *what);

// value.c

value_t value_of(double number);
const char *value_text(script_t *script, value_t value);
double value_number(script_t *script, value_t value);
int32_t value_integer(script_t *script, value_t value);
bool value_truth(script_t *script, value_t value);

// `symbol` is a binary operator other than && and ||.
value_t value_combine(script_t *script, const char *symbol, value_t left, value_t right);

// Gives the word at `*text`, and moves past it and one separator. NULL at the end.
const char *value_next_word(script_t *script, const char **text);

// expression.c

value_t expression_read(script_t *script);

// Reads "[a, b]" if it comes next, and gives "a_b", or else "".
const char *expression_index(script_t *script);

void variable_set(script_t *script, const char *name, value_t value);

// statement.c

void statements_run(script_t *script);

// script.c

// Runs the named source that `path` stands for, if there is one.
void script_exec(script_t *script, const char *path, place_t place);

// builtin.c

bool builtin_exists(const char *name);
value_t builtin_call(script_t *script, const char *name, const value_t *arguments, size_t count,
                     place_t place);

// object.c

// Reads what follows "datablock", "new" or "singleton".
value_t object_declare(script_t *script);
value_t object_get(script_t *script, value_t owner, const char *field, const char *index);
void object_set(script_t *script, object_t *object, const char *field, const char *index, value_t value,
                place_t place);
const slot_t *object_slot(script_t *script, const object_t *object, const char *field, const char *index);

// Whether the field or method is addEffect or one of its like.
bool object_is_adder(const char *name);

// function.c

// Passes over what follows "function".
void function_skip(script_t *script);

// Stands for a call: adds to `object` the effects that the function would add to its first argument.
void function_add_members(script_t *script, const function_t *function, object_t *object);

value_t function_parameter(script_t *script, const char *field, const char *index);
value_t function_local(script_t *script, const char *name);
