#include "torque/script/reader.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_ARGUMENTS = 8, LEVEL_OR = 1, LEVEL_AND = 2 };

typedef struct {
    const char *symbol;
    uint32_t level; // higher binds tighter
} operator_t;

static const operator_t operators[] = {
    {"||", LEVEL_OR}, {"&&", LEVEL_AND}, {"|", 3},  {"^", 4},  {"&", 5},   {"==", 6},  {"!=", 6}, {"<", 7},
    {"<=", 7},        {">", 7},          {">=", 7}, {"@", 8},  {"SPC", 8}, {"TAB", 8}, {"NL", 8}, {"$=", 8},
    {"!$=", 8},       {"<<", 9},         {">>", 9}, {"+", 10}, {"-", 10},  {"*", 11},  {"/", 11}, {"%", 11},
};

static const struct {
    const char *symbol, *operation;
} updates[] = {{"++", "+"}, {"--", "-"}, {"+=", "+"}, {"-=", "-"}, {"*=", "*"},   {"/=", "/"},
               {"%=", "%"}, {"&=", "&"}, {"^=", "^"}, {"|=", "|"}, {"<<=", "<<"}, {">>=", ">>"}};

// A variable, or with an owner a field.
typedef struct {
    const value_t *owner;
    const char *name, *index;
    place_t place;
} target_t;

const char *expression_index(script_t *script) {
    if (!reader_accept(script, "["))
        return "";
    const char *index = value_text(script, expression_read(script));
    while (reader_accept(script, ","))
        index = script_printf(script, "%s_%s", index, value_text(script, expression_read(script)));
    reader_expect(script, "]");
    return index;
}

void variable_set(script_t *script, const char *name, value_t value) {
    value_t *stored = name_table_find(&script->variables, name);
    if (!stored) {
        stored = ARENA_NEW(script->arena, value_t, 1);
        name_table_set(script->arena, &script->variables, name, stored);
    }
    *stored = value;
    stored->literal = false;
}

static value_t load(script_t *script, target_t target) {
    if (!reader_runs(script))
        return EMPTY;
    if (target.owner)
        return object_get(script, *target.owner, target.name, target.index);
    if (script->function && *target.name == '%')
        return function_local(script, target.name);
    const value_t *stored = name_table_find(&script->variables, target.name);
    return stored ? *stored : EMPTY;
}

static value_t store(script_t *script, target_t target, value_t value) {
    if (!reader_runs(script) || script->in_field)
        return value;
    object_t *object = target.owner ? script_find(script, value_text(script, *target.owner)) : NULL;
    if (object)
        object_set(script, object, target.name, target.index, value, target.place);
    else if (!target.owner)
        variable_set(script, target.name, value);
    return value;
}

// Keeps the first MAX_ARGUMENTS, which is more than any function known here takes.
static size_t read_list(script_t *script, const char *closer, value_t values[MAX_ARGUMENTS]) {
    size_t count = 0;
    if (!lexer_is(&script->at, closer)) {
        do {
            const value_t value = expression_read(script);
            if (count < MAX_ARGUMENTS)
                values[count++] = value;
        } while (reader_accept(script, ","));
    }
    reader_expect(script, closer);
    return count;
}

// Gives the target's value, after the assignment to it if one follows.
static value_t read_use(script_t *script, target_t target) {
    if (reader_accept(script, "=")) {
        value_t ignored[MAX_ARGUMENTS];
        if (!target.owner || !reader_accept(script, "{"))
            return store(script, target, expression_read(script));
        read_list(script, "}", ignored); // the grammar allows this, and the engine does nothing with it
        return EMPTY;
    }
    for (size_t i = 0; i < COUNT_OF(updates); i++) {
        if (!reader_accept(script, updates[i].symbol))
            continue;
        const value_t amount = strchr(updates[i].symbol, '=') ? expression_read(script) : value_of(1);
        return store(script, target,
                     value_combine(script, updates[i].operation, load(script, target), amount));
    }
    return load(script, target);
}

static value_t read_call(script_t *script, const char *name, place_t place) {
    value_t arguments[MAX_ARGUMENTS];
    const size_t count = read_list(script, ")", arguments);
    if (!reader_runs(script))
        return EMPTY;
    const function_t *function = name_table_find(&script->functions, name);
    if (!function || builtin_exists(name))
        return builtin_call(script, name, arguments, count, place);
    object_t *object = count > 0 ? script_find(script, value_text(script, arguments[0])) : NULL;
    if (object && !script->in_field)
        function_add_members(script, function, object);
    return UNKNOWN;
}

static value_t read_method(script_t *script, value_t owner, const char *name, place_t place) {
    value_t arguments[MAX_ARGUMENTS];
    const size_t count = read_list(script, ")", arguments);
    const object_t *object = reader_runs(script) ? script_find(script, value_text(script, owner)) : NULL;
    if (object && count > 0 && object_is_adder(name))
        return store(script, (target_t){&owner, name, "", place}, arguments[0]);
    if (object && strcasecmp(name, "getId") == 0)
        return value_of(object->id);
    if (object && strcasecmp(name, "getName") == 0)
        return (value_t){.text = object->name};
    return UNKNOWN;
}

static value_t read_word(script_t *script) {
    if (reader_accept(script, "true"))
        return value_of(1);
    if (reader_accept(script, "false"))
        return value_of(0);
    if (reader_accept(script, "new") || reader_accept(script, "singleton"))
        return object_declare(script);
    const place_t place = lexer_place(&script->at);
    const char *name = reader_take(script, TOKEN_NAME, "a value");
    if (reader_accept(script, "::"))
        name = script_printf(script, "%s::%s", name, reader_take(script, TOKEN_NAME, "a function's name"));
    return reader_accept(script, "(") ? read_call(script, name, place) : (value_t){.text = name};
}

static value_t read_primary(script_t *script) {
    const lexer_t token = script->at;
    if (token.kind == TOKEN_INTEGER || token.kind == TOKEN_FLOAT) {
        const double number = strtod(reader_take(script, token.kind, "a number"), NULL);
        return (value_t){.number = number, .literal = token.kind == TOKEN_FLOAT};
    }
    if (token.kind == TOKEN_STRING)
        return (value_t){.text = reader_take(script, token.kind, "a string")};
    if (token.kind == TOKEN_VARIABLE) {
        const char *name = reader_take(script, token.kind, "a variable"), *index = expression_index(script);
        return read_use(script,
                        (target_t){.name = *index ? script_printf(script, "%s%s", name, index) : name});
    }
    if (!reader_accept(script, "("))
        return read_word(script);
    const value_t value = expression_read(script);
    reader_expect(script, ")");
    return value;
}

static value_t read_postfix(script_t *script) {
    value_t value = read_primary(script);
    for (;;) {
        if (reader_accept(script, "->") || reader_accept(script, "-->")) {
            read_primary(script); // a child by its internal name
            value = UNKNOWN;
        } else if (reader_accept(script, ".")) {
            const place_t place = lexer_place(&script->at);
            const char *name = reader_take(script, TOKEN_NAME, "a field's name");
            value = reader_accept(script, "(")
                        ? read_method(script, value, name, place)
                        : read_use(script, (target_t){&value, name, expression_index(script), place});
        } else {
            return value;
        }
    }
}

static value_t read_unary(script_t *script) {
    const char symbol = *script->at.start;
    if (!reader_accept(script, "-") && !reader_accept(script, "!") && !reader_accept(script, "~"))
        return read_postfix(script);
    const value_t operand = reader_enter(script) ? read_unary(script) : EMPTY;
    reader_leave(script);
    const double number = symbol == '-'   ? 0 - value_number(script, operand)
                          : symbol == '!' ? !value_truth(script, operand)
                                          : ~value_integer(script, operand);
    return (value_t){.number = number, .unknown = operand.unknown};
}

static const operator_t *next_operator(const script_t *script) {
    for (size_t i = 0; script->at.kind == TOKEN_SYMBOL && i < COUNT_OF(operators); i++)
        if (lexer_is(&script->at, operators[i].symbol))
            return &operators[i];
    return NULL;
}

static value_t read_binary(script_t *script, uint32_t least_level) {
    value_t left = read_unary(script);
    for (const operator_t *op; (op = next_operator(script)) && op->level >= least_level;) {
        reader_next(script);
        const bool logical = op->level <= LEVEL_AND;
        const bool decided = logical && value_truth(script, left) == (op->level == LEVEL_OR);
        script->skipping += decided;
        const value_t right = read_binary(script, op->level + 1);
        script->skipping -= decided;
        if (logical)
            left = (value_t){.number = value_truth(script, decided ? left : right),
                             .unknown = left.unknown || right.unknown};
        else if (reader_runs(script))
            left = value_combine(script, op->symbol, left, right);
    }
    return left;
}

// The engine's ?: groups from the left, unlike C's.
value_t expression_read(script_t *script) {
    value_t value = reader_enter(script) ? read_binary(script, LEVEL_OR) : EMPTY;
    while (reader_accept(script, "?")) {
        const bool truth = value_truth(script, value), unknown = value.unknown;
        script->skipping += !truth;
        const value_t when_true = expression_read(script);
        script->skipping -= !truth;
        reader_expect(script, ":");
        script->skipping += truth;
        const value_t when_false = read_binary(script, LEVEL_OR);
        script->skipping -= truth;
        value = truth ? when_true : when_false;
        value.unknown |= unknown;
    }
    reader_leave(script);
    return value;
}
