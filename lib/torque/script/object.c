#include "torque/script/object.h"

#include "torque/engine/engine.h"
#include "torque/engine/engine_class.h"
#include "torque/script/expression.h"
#include "torque/script/function.h"
#include "torque/script/parser.h"
#include "torque/script/source.h"
#include "torque/script/state.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// An object's first table of fields is most of what it costs.
enum { OBJECT_WORK = 384 };

object_t *script_find(const script_t *script, const char *name) {
    if (!isdigit((uint8_t)*name))
        return name_table_find(&script->names, name);
    const unsigned long index = strtoul(name, NULL, 10) - (RUNNING_EFFECT_ID + 1);
    return index < script->objects.count ? script->objects.items[index] : NULL;
}

bool object_is_adder(const char *name) {
    const size_t length = strlen(name);
    return length >= strlen("addEffect") && strncasecmp(name, "add", 3) == 0 &&
           strcasecmp(name + length - strlen("Effect"), "Effect") == 0;
}

// A field without an index is the field's first item.
static const char *slot_key(script_t *script, const char *field, const char *index) {
    return *index && strcmp(index, "0") != 0 ? script_printf(script, "%s[%s]", field, index) : field;
}

const field_slot_t *object_slot(script_t *script, const object_t *object, const char *field,
                                const char *index) {
    return name_table_find(&object->fields, slot_key(script, field, index));
}

static value_t field_value(script_t *script, const object_t *object, const char *field, const char *index) {
    const field_slot_t *slot = object_slot(script, object, field, index);
    if (slot && slot->text)
        return (value_t){.text = slot->text, .unknown = slot->unknown};
    const class_field_t *known = dialect_field(script_dialect(script), object->class, field);
    return (value_t){.text = known ? known->fallback : ""};
}

value_t object_get(script_t *script, value_t owner, const char *field, const char *index) {
    // In a function, whatever has a field that starts with an underscore is taken for the running effect.
    if (value_number(script, owner) == RUNNING_EFFECT_ID || (script->function && *field == '_'))
        return function_parameter(script, field, index);
    const object_t *object = source_require(script, value_text(script, owner));
    return object ? field_value(script, object, field, index) : VALUE_UNKNOWN;
}

void object_set(script_t *script, object_t *object, const char *field, const char *index, value_t value,
                place_t place) {
    const char *text = value_text(script, value);
    if (script->status != STATUS_OK)
        return;
    if (object_is_adder(field) && engine_class_has(object->class, field)) {
        script_spend(script, 2 * sizeof(effect_entry_t));
        ARRAY_PUSH(script->arena, &object->members, (effect_entry_t){field, text, place});
        return;
    }
    if (*field == '_')
        name_table_set(script->arena, &script->declarers, field, object);
    const char *key = slot_key(script, field, index);
    const field_slot_t *old = name_table_find(&object->fields, key);
    field_slot_t *slot = script_room(script, sizeof *slot);
    if (old)
        *slot = *old;
    else
        script_spend(script, ENTRY_WORK);
    if (strncmp(text, "$$", 2) == 0) {
        text += 2 + strspn(text + 2, " \t\n");
        slot->substitution = *text ? text : NULL;
        slot->substitution_place = place;
    } else {
        slot->text = text;
        slot->unknown = value.unknown;
        slot->place = place;
    }
    name_table_set(script->arena, &object->fields, key, slot);
}

static void read_field(script_t *script, object_t *object) {
    const place_t place = lexer_place(&script->at);
    script->statement = script->word = script->at;
    const char *field = parser_take(script, TOKEN_NAME, "a field or \"}\"");
    if (script->at.kind == TOKEN_NAME) // the first word was a type
        field = parser_take(script, TOKEN_NAME, "a field");
    const char *index = expression_index(script);
    parser_expect(script, "=");
    const value_t value = expression_read(script);
    parser_expect(script, ";");
    if (object && parser_is_executing(script))
        object_set(script, object, field, index, value, place);
}

// When a declaration ends, the engine caps each variance at its mean, and a child inherits the capped value.
static void cap_variances(script_t *script, object_t *object) {
    for (const engine_class_t *class = object->class; class; class = class->base) {
        for (const class_field_t *field = class->fields; field && field->name; field++) {
            if (!field->capped_by || !script_spend(script, ENTRY_WORK))
                continue;
            const field_slot_t *mean = object_slot(script, object, field->capped_by, "");
            const double cap = value_number(script, field_value(script, object, field->capped_by, ""));
            if (!(mean && mean->substitution) &&
                value_number(script, field_value(script, object, field->name, "")) > cap)
                object_set(script, object, field->name, "", value_of(MAX(cap, 0)), object->place);
        }
    }
}

// When a ParticleData's declaration ends, AFX fills its unused keys with copies of the last one.
static void fill_unused_keys(script_t *script, object_t *object) {
#define KEYS(list)                                                                                           \
    { list, list "[1]", list "[2]", list "[3]", list "[4]", list "[5]", list "[6]", list "[7]" }
    static const char *const keys[][ENGINE_MAX_KEYS] = {KEYS("times"), KEYS("colors"), KEYS("sizes")};
#undef KEYS
    size_t last = 1;
    while (last + 1 < ENGINE_MAX_KEYS && name_table_find(&object->fields, keys[0][last + 1]))
        last++;
    for (size_t list = 0; list < COUNT_OF(keys); list++) {
        field_slot_t *slot = name_table_find(&object->fields, keys[list][last]);
        for (size_t key = last + 1; key < ENGINE_MAX_KEYS; key++)
            if (slot != name_table_find(&object->fields, keys[list][key]) && script_spend(script, ENTRY_WORK))
                name_table_set(script->arena, &object->fields, keys[list][key], slot);
    }
}

static void blame_parent(script_t *script, object_t *object, const char *text) {
    message_t *message = script_room(script, sizeof *message);
    *message = (message_t){SEVERITY_WARNING, object->place, text};
    object->bad_parent = message;
}

static void inherit(script_t *script, object_t *object, const char *parent_name, const object_t *parent) {
    if (!parent) {
        blame_parent(script, object,
                     script_printf(script, "the parent \"%.60s\" %s", parent_name,
                                   source_declares(script, parent_name)
                                       ? "is not declared by the time that this runs; declare it first"
                                       : "is in none of the scripts; name the one that has it too"));
        return;
    }
    object->bad_parent = parent->bad_parent;
    if (object->class && !engine_class_derives(object->class, parent->class))
        blame_parent(script, object,
                     script_printf(script,
                                   "the engine refuses this: a %s cannot start from \"%.60s\", a %.60s",
                                   object->class_name, parent_name, parent->class_name));
    if (script_spend(script, parent->fields.capacity * sizeof(name_slot_t)))
        object->fields = name_table_copy(script->arena, &parent->fields);
}

// Declaring a datablock again changes it, and starts its lists of effects afresh.
static object_t *create(script_t *script, const char *class_name, const char *name, place_t place) {
    object_t *object = name_table_find(&script->names, name);
    if (!object || strcasecmp(object->class_name, class_name) != 0) {
        object = script_room(script, sizeof *object);
        *object = (object_t){.id = (uint32_t)(RUNNING_EFFECT_ID + 1 + script->objects.count),
                             .name = name,
                             .class_name = class_name,
                             .class = engine_class_find(class_name)};
        ARRAY_PUSH(script->arena, &script->objects, object);
        if (*name)
            name_table_set(script->arena, &script->names, name, object);
    }
    object->place = place;
    object->members.count = 0;
    return object;
}

static const char *read_class_name(script_t *script) {
    if (!parser_accept(script, "("))
        return parser_take(script, TOKEN_NAME, "a class");
    const char *name = value_text(script, expression_read(script));
    parser_expect(script, ")");
    return name;
}

static const char *read_name(script_t *script) {
    if (lexer_is(&script->at, "[")) // an internal name
        expression_index(script);
    else if (!lexer_is(&script->at, ")") && !lexer_is(&script->at, ":") && !lexer_is(&script->at, ","))
        return value_text(script, expression_read(script));
    return "";
}

static void read_body(script_t *script, object_t *object) {
    while (!lexer_is(&script->at, "}") && script->at.kind != TOKEN_END) {
        if (lexer_is(&script->at, "new") || lexer_is(&script->at, "singleton")) {
            expression_read(script);
            parser_expect(script, ";");
        } else {
            read_field(script, object);
        }
    }
    parser_expect(script, "}");
}

value_t object_declare(script_t *script, bool is_datablock) {
    const place_t place = lexer_place(&script->at);
    const char *class_name = read_class_name(script);
    parser_expect(script, "(");
    const char *name = read_name(script);
    const char *parent_name = parser_accept(script, ":") ? parser_take(script, TOKEN_NAME, "the parent") : "";
    while (parser_accept(script, ","))
        expression_read(script);
    parser_expect(script, ")");
    if (is_datablock && !*parent_name && parser_accept(script, ":")) {
        parent_name = parser_take(script, TOKEN_NAME, "the parent");
        script->has_tribes_syntax = true;
    }
    const bool made =
        parser_is_executing(script) && !script->in_substitution && script_spend(script, OBJECT_WORK);
    const object_t *parent = made && *parent_name ? source_require(script, parent_name) : NULL;
    object_t *object = made ? create(script, class_name, name, place) : NULL;
    if (object && *parent_name)
        inherit(script, object, parent_name, parent);
    if (parser_accept(script, "{"))
        read_body(script, object);
    if (!object)
        return VALUE_UNKNOWN;
    cap_variances(script, object);
    if (engine_class_kind(object->class) == CLASS_PARTICLE && script_dialect(script)->has_afx)
        fill_unused_keys(script, object);
    return value_of(object->id);
}
