#include "torque/script/expression.h"

#include "torque/script/builtin.h"
#include "torque/script/function.h"
#include "torque/script/object.h"
#include "torque/script/parser.h"
#include "torque/script/source.h"
#include "torque/script/state.h"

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

// Something that can be assigned to: a variable, or a field of the object `owner`.
typedef struct {
    const value_t *owner;
    const char *name, *index;
    place_t place;
} lvalue_t;

const char *expression_index(script_t *script) {
    if (!parser_accept(script, "["))
        return "";
    const char *index = value_text(script, expression_read(script));
    while (parser_accept(script, ","))
        index = script_printf(script, "%s_%s", index, value_text(script, expression_read(script)));
    parser_expect(script, "]");
    return index;
}

void variable_set(script_t *script, const char *name, value_t value) {
    value_t *stored = name_table_find(&script->variables, name);
    if (!stored) {
        script_spend(script, ENTRY_WORK);
        stored = script_room(script, sizeof *stored);
        name_table_set(script->arena, &script->variables, name, stored);
    }
    *stored = value;
    stored->literal = false;
}

static value_t load(script_t *script, lvalue_t lvalue) {
    if (!parser_is_executing(script))
        return VALUE_EMPTY;
    if (lvalue.owner)
        return object_get(script, *lvalue.owner, lvalue.name, lvalue.index);
    if (script->function && *lvalue.name == '%')
        return function_local(script, lvalue.name);
    const value_t *stored = name_table_find(&script->variables, lvalue.name);
    return stored ? *stored : VALUE_EMPTY;
}

static value_t store(script_t *script, lvalue_t lvalue, value_t value) {
    if (!parser_is_executing(script) || script->in_substitution)
        return value;
    object_t *object = lvalue.owner ? source_require(script, value_text(script, *lvalue.owner)) : NULL;
    if (object)
        object_set(script, object, lvalue.name, lvalue.index, value, lvalue.place);
    else if (!lvalue.owner)
        variable_set(script, lvalue.name, value);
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
        } while (parser_accept(script, ","));
    }
    parser_expect(script, closer);
    return count;
}

// Reads an assignment to the lvalue if one follows, and returns the lvalue's value.
static value_t read_assignment(script_t *script, lvalue_t lvalue) {
    if (parser_accept(script, "=")) {
        value_t ignored[MAX_ARGUMENTS];
        if (!lvalue.owner || !parser_accept(script, "{"))
            return store(script, lvalue, expression_read(script));
        read_list(script, "}", ignored); // the grammar allows this, and the engine does nothing with it
        return VALUE_EMPTY;
    }
    for (size_t i = 0; i < COUNT_OF(updates); i++) {
        if (!parser_accept(script, updates[i].symbol))
            continue;
        const value_t amount = strchr(updates[i].symbol, '=') ? expression_read(script) : value_of(1);
        return store(script, lvalue,
                     value_combine(script, updates[i].operation, load(script, lvalue), amount));
    }
    return load(script, lvalue);
}

static value_t read_call(script_t *script, const char *name, place_t place) {
    value_t arguments[MAX_ARGUMENTS];
    const size_t count = read_list(script, ")", arguments);
    if (!parser_is_executing(script))
        return VALUE_EMPTY;
    const function_t *function = name_table_find(&script->functions, name);
    if (!function || builtin_exists(name))
        return builtin_call(script, name, arguments, count, place);
    object_t *object = count > 0 ? script_find(script, value_text(script, arguments[0])) : NULL;
    if (object && !script->in_substitution)
        function_add_members(script, function, object);
    return VALUE_UNKNOWN;
}

static value_t read_method(script_t *script, value_t owner, const char *name, place_t place) {
    value_t arguments[MAX_ARGUMENTS];
    const size_t count = read_list(script, ")", arguments);
    const object_t *object =
        parser_is_executing(script) ? script_find(script, value_text(script, owner)) : NULL;
    if (object && count > 0 && object_is_adder(name))
        return store(script, (lvalue_t){&owner, name, "", place}, arguments[0]);
    if (object && strcasecmp(name, "getId") == 0)
        return value_of(object->id);
    if (object && strcasecmp(name, "getName") == 0)
        return (value_t){.text = object->name};
    return VALUE_UNKNOWN;
}

static value_t read_word(script_t *script) {
    if (parser_accept(script, "true"))
        return value_of(1);
    if (parser_accept(script, "false"))
        return value_of(0);
    if (parser_accept(script, "new") || parser_accept(script, "singleton"))
        return object_declare(script, false);
    const place_t place = lexer_place(&script->at);
    script->word = script->at;
    const char *name = parser_take(script, TOKEN_NAME, "a value");
    if (parser_accept(script, "::"))
        name = script_printf(script, "%s::%s", name, parser_take(script, TOKEN_NAME, "a function's name"));
    return parser_accept(script, "(") ? read_call(script, name, place) : (value_t){.text = name};
}

static value_t read_primary(script_t *script) {
    const lexer_t token = script->at;
    if (token.kind == TOKEN_INTEGER || token.kind == TOKEN_FLOAT) {
        const double number = strtod(parser_take(script, token.kind, "a number"), NULL);
        return (value_t){.number = number, .literal = token.kind == TOKEN_FLOAT};
    }
    if (token.kind == TOKEN_STRING)
        return (value_t){.text = parser_take(script, token.kind, "a string")};
    if (token.kind == TOKEN_VARIABLE) {
        const char *name = parser_take(script, token.kind, "a variable"), *index = expression_index(script);
        return read_assignment(
            script, (lvalue_t){.name = *index ? script_printf(script, "%s%s", name, index) : name});
    }
    if (!parser_accept(script, "("))
        return read_word(script);
    const value_t value = expression_read(script);
    parser_expect(script, ")");
    return value;
}

static value_t read_postfix(script_t *script) {
    value_t value = read_primary(script);
    for (;;) {
        if (parser_accept(script, "->") || parser_accept(script, "-->")) {
            read_primary(script); // a child by its internal name
            value = VALUE_UNKNOWN;
        } else if (parser_accept(script, ".")) {
            const place_t place = lexer_place(&script->at);
            const char *name = parser_take(script, TOKEN_NAME, "a field's name");
            value = parser_accept(script, "(")
                        ? read_method(script, value, name, place)
                        : read_assignment(script, (lvalue_t){&value, name, expression_index(script), place});
        } else {
            return value;
        }
    }
}

static value_t read_unary(script_t *script) {
    const char symbol = *script->at.start;
    if (!parser_accept(script, "-") && !parser_accept(script, "!") && !parser_accept(script, "~"))
        return read_postfix(script);
    const value_t operand = parser_enter(script) ? read_unary(script) : VALUE_EMPTY;
    parser_leave(script);
    const double number = symbol == '-'   ? 0 - value_number(script, operand)
                          : symbol == '!' ? !value_truth(script, operand)
                                          : ~value_integer(script, operand);
    return (value_t){.number = number, .unknown = operand.unknown};
}

// Most expressions end at one of these, which then need not be sought among the operators.
static bool at_closer(const script_t *script) {
    return lexer_is(&script->at, ";") || lexer_is(&script->at, ")") || lexer_is(&script->at, ",");
}

static const operator_t *next_operator(const script_t *script) {
    if (at_closer(script))
        return NULL;
    for (size_t i = 0; script->at.kind == TOKEN_SYMBOL && i < COUNT_OF(operators); i++)
        if (lexer_is(&script->at, operators[i].symbol))
            return &operators[i];
    return NULL;
}

static value_t read_binary(script_t *script, uint32_t least_level) {
    value_t left = read_unary(script);
    for (const operator_t *op; (op = next_operator(script)) && op->level >= least_level;) {
        parser_next(script);
        const bool logical = op->level <= LEVEL_AND;
        const bool decided = logical && value_truth(script, left) == (op->level == LEVEL_OR);
        script->skipping += decided;
        const value_t right = read_binary(script, op->level + 1);
        script->skipping -= decided;
        if (logical)
            left = (value_t){.number = value_truth(script, decided ? left : right),
                             .unknown = left.unknown || right.unknown};
        else if (parser_is_executing(script))
            left = value_combine(script, op->symbol, left, right);
    }
    return left;
}

// The engine's ?: groups from the left, unlike C's.
value_t expression_read(script_t *script) {
    value_t value = parser_enter(script) ? read_binary(script, LEVEL_OR) : VALUE_EMPTY;
    while (parser_accept(script, "?")) {
        const bool truth = value_truth(script, value), unknown = value.unknown;
        script->skipping += !truth;
        const value_t when_true = expression_read(script);
        script->skipping -= !truth;
        parser_expect(script, ":");
        script->skipping += truth;
        const value_t when_false = read_binary(script, LEVEL_OR);
        script->skipping -= truth;
        value = truth ? when_true : when_false;
        value.unknown |= unknown;
    }
    parser_leave(script);
    return value;
}
