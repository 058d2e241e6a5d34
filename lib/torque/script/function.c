#include "torque/script/function.h"

#include "torque/script/expression.h"
#include "torque/script/object.h"
#include "torque/script/parser.h"
#include "torque/script/state.h"

#include <math.h>
#include <strings.h>

struct function {
    ARRAY_OF(effect_entry_t) members;
    name_table_t locals; // of definition_t
};

// The right side of an assignment. All assignments to one name form a circular list, and the table points to
// the last.
typedef struct definition {
    lexer_t expression;
    function_t *function;
    bool busy;
    struct definition *next;
} definition_t;

static void skip_index(script_t *script) {
    if (!lexer_is(&script->at, "["))
        return;
    // An index with a brace in it is left for the caller, who counts braces.
    while (script->at.kind != TOKEN_END && !lexer_is(&script->at, "{") && !lexer_is(&script->at, "}") &&
           !parser_accept(script, "]"))
        parser_next(script);
}

static void note_assignment(script_t *script, function_t *function, name_table_t *table, const char *name) {
    skip_index(script);
    if (!parser_accept(script, "=") || !script_spend(script, name_table_find(table, name) ? 0 : ENTRY_WORK))
        return;
    definition_t *definition = script_room(script, sizeof *definition);
    definition_t *last = name_table_find(table, name);
    *definition = (definition_t){script->at, function, .next = last ? last->next : definition};
    if (last)
        last->next = definition;
    name_table_set(script->arena, table, name, definition);
}

static void note_member(script_t *script, function_t *function, const char *list) {
    if (!parser_accept(script, "(") || (script->at.kind != TOKEN_NAME && script->at.kind != TOKEN_STRING))
        return;
    const place_t place = lexer_place(&script->at);
    const char *name = parser_take(script, script->at.kind, "a name");
    if (lexer_is(&script->at, ")"))
        ARRAY_PUSH(script->arena, &function->members, (effect_entry_t){list, name, place});
}

static void note_identifier(script_t *script, function_t *function, const char *first_argument) {
    bool on_argument = false;
    if (script->at.kind == TOKEN_VARIABLE) {
        const char *variable = parser_take(script, TOKEN_VARIABLE, "a variable");
        on_argument = strcasecmp(variable, first_argument) == 0;
        if (!parser_accept(script, ".")) {
            note_assignment(script, function, &function->locals, variable);
            return;
        }
    }
    if (script->at.kind != TOKEN_NAME)
        return;
    const char *name = parser_take(script, TOKEN_NAME, "a name");
    if (on_argument && object_is_adder(name))
        note_member(script, function, name);
    else
        note_assignment(script, function, &script->parameters, name);
}

static void skip_body(script_t *script, function_t *function, const char *first_argument) {
    parser_expect(script, "{");
    for (size_t depth = 1; depth > 0;) {
        const token_kind_t kind = script->at.kind;
        if (kind == TOKEN_END || kind == TOKEN_OPEN_COMMENT) {
            parser_expected(script, "the function's \"}\"");
            return;
        }
        if ((kind == TOKEN_VARIABLE || kind == TOKEN_NAME) && parser_is_executing(script)) {
            note_identifier(script, function, first_argument);
            continue;
        }
        depth += lexer_is(&script->at, "{");
        depth -= lexer_is(&script->at, "}");
        parser_next(script);
    }
}

void function_skip(script_t *script) {
    const char *name = parser_take(script, TOKEN_NAME, "the function's name");
    if (parser_accept(script, "::"))
        name = script_printf(script, "%s::%s", name, parser_take(script, TOKEN_NAME, "the method's name"));
    parser_expect(script, "(");
    const char *first_argument =
        script->at.kind == TOKEN_VARIABLE ? parser_take(script, TOKEN_VARIABLE, "an argument") : "";
    while (script->at.kind != TOKEN_END && !lexer_is(&script->at, ")") && !lexer_is(&script->at, "{"))
        parser_next(script);
    parser_expect(script, ")");
    function_t *function = script_room(script, sizeof *function);
    if (parser_is_executing(script))
        name_table_set(script->arena, &script->functions, name, function);
    skip_body(script, function, first_argument);
}

void function_add_members(script_t *script, const function_t *function, object_t *object) {
    for (size_t i = 0; i < function->members.count && parser_is_executing(script); i++) {
        const effect_entry_t *member = &function->members.items[i];
        object_set(script, object, member->list, "", (value_t){.text = member->name}, member->place);
    }
}

static value_t evaluate(script_t *script, definition_t *definition) {
    if (definition->busy)
        return VALUE_UNKNOWN;
    const lexer_t resume = script->at;
    function_t *const outer = script->function;
    definition->busy = true;
    script->function = definition->function;
    parser_jump(script, definition->expression);
    const value_t value = expression_read(script);
    parser_jump(script, resume);
    script->function = outer;
    definition->busy = false;
    return value;
}

// The first value that is known, or else the first value.
static value_t evaluate_any(script_t *script, definition_t *last) {
    if (!last)
        return VALUE_UNKNOWN;
    const value_t first = evaluate(script, last->next);
    value_t value = first;
    for (definition_t *tried = last->next; value.unknown && tried != last && script_spend(script, 16);
         tried = tried->next)
        value = evaluate(script, tried->next);
    return value.unknown ? first : value;
}

value_t function_local(script_t *script, const char *name) {
    return evaluate_any(script, name_table_find(&script->function->locals, name));
}

void script_cast(script_t *script, const object_t *effect) {
    script->effect = effect;
    script->cast = (name_table_t){0};
    while (script->used.count > 0)
        script->used.items[--script->used.count]->used = false;
}

// The engine copies fields that start with an underscore to a running spell, from its datablock and from
// others that only the game knows.
static const field_slot_t *declared_parameter(script_t *script, const char *field, const char *index) {
    const object_t *owner = name_table_find(&script->declarers, field);
    const field_slot_t *slot =
        owner && script->effect ? object_slot(script, script->effect, field, index) : NULL;
    return slot || !owner ? slot : object_slot(script, owner, field, index);
}

// A parameter is evaluated once a cast, so every effect that reads it sees the same value. Its unknown parts
// count as 0. If the result is still not 0 or empty, it is used as the best guess there is.
value_t function_parameter(script_t *script, const char *field, const char *index) {
    const char *key = script_printf(script, "%s[%s]", field, index);
    value_t *value = name_table_find(&script->cast, key);
    if (value)
        return *value;
    const field_slot_t *slot = declared_parameter(script, field, index);
    if (slot && slot->text)
        return (value_t){.text = slot->text, .unknown = slot->unknown};
    value = ARENA_NEW(script->arena, value_t, 1);
    *value = evaluate_any(script, name_table_find(&script->parameters, field));
    if (value->text ? *value->text != 0 : value->number != 0 && isfinite(value->number))
        value->unknown = false;
    name_table_set(script->arena, &script->cast, key, value);
    return *value;
}
