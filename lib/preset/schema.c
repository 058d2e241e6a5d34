#include "preset/schema.h"

#include "base/escape.h"
#include "preset/catalogue.h"
#include "preset/json.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    arena_t *arena;
    const char *target;
    catalogue_t catalogue;
} schema_writer_t;

static cJSON *type_schema(const schema_writer_t *writer, const value_type_t *type);

static cJSON *with(cJSON *object, const char *key, cJSON *value) {
    cJSON_AddItemToObject(object, key, value);
    return object;
}

static cJSON *just(const char *key, cJSON *value) {
    return with(cJSON_CreateObject(), key, value);
}

static cJSON *of_type(const char *name) {
    return just("type", cJSON_CreateString(name));
}

static cJSON *matching(const char *pattern) {
    return with(of_type("string"), "pattern", cJSON_CreateString(pattern));
}

static cJSON *pair(cJSON *first, cJSON *second) {
    cJSON *list = cJSON_CreateArray();
    cJSON_AddItemToArray(list, first);
    cJSON_AddItemToArray(list, second);
    return list;
}

static cJSON *either(cJSON *first, cJSON *second) {
    return just("anyOf", pair(first, second));
}

static cJSON *list_schema(cJSON *items, double min, double max) {
    cJSON *schema = with(of_type("array"), "items", items);
    return with(with(schema, "minItems", cJSON_CreateNumber(min)), "maxItems", cJSON_CreateNumber(max));
}

// The spellings that text_same_name accepts. Schema patterns have no flag for ignoring case.
static const char *loose_pattern(arena_t *arena, const char *const *names, size_t count) {
    buffer_t pattern = {.arena = arena};
    for (size_t i = 0; i < count; i++) {
        buffer_puts(&pattern, i ? "|" : "^[ _-]*(");
        const char *grey = strstr(names[i], "grey");
        for (const char *letter = names[i]; *letter; letter++)
            if (!strchr(" -_", *letter))
                buffer_printf(&pattern, "[%c%c%s][ _-]*", tolower(*letter), toupper(*letter),
                              grey && letter == grey + 2 ? "aA" : "");
    }
    buffer_puts(&pattern, ")$");
    return buffer_text(&pattern);
}

static cJSON *number_schema(const value_type_t *type) {
    cJSON *schema = of_type(type->kind == KIND_INTEGER ? "integer" : "number");
    cJSON_AddNumberToObject(schema, type->above_min ? "exclusiveMinimum" : "minimum", type->min);
    cJSON_AddNumberToObject(schema, "maximum", type->max);
    return type->kind == KIND_INTEGER ? either(schema, matching("^(\\$|0[xX])[0-9a-fA-F]+$")) : schema;
}

// The enum is what an editor offers; the pattern is what is accepted.
static cJSON *choice_schema(arena_t *arena, const char *const *names, bool numbered) {
    size_t count = 0;
    while (names[count])
        count++;
    cJSON *schema = either(just("enum", cJSON_CreateStringArray(names, (int)count)),
                           matching(loose_pattern(arena, names, count)));
    return numbered ? either(schema, number_schema(INTEGER(0, (double)count - 1))) : schema;
}

static const char *definition_name(const schema_writer_t *writer, const value_type_t *type) {
    const char *path = catalogue_find(&writer->catalogue, type)->path;
    return path ? arena_printf(writer->arena, "%s-%s", writer->target, escape_identifier(writer->arena, path))
                : writer->target;
}

static cJSON *type_schema(const schema_writer_t *writer, const value_type_t *type) {
    switch (type->kind) {
    case KIND_BOOLEAN: return of_type("boolean");
    case KIND_INTEGER:
    case KIND_NUMBER: return number_schema(type);
    case KIND_TEXT:
    case KIND_REFERENCE: return of_type("string");
    case KIND_CHOICE: return choice_schema(writer->arena, type->names, type->numbered);
    case KIND_COLOR:
        return either(matching("^#[0-9a-fA-F]{6}([0-9a-fA-F]{2})?$"),
                      choice_schema(writer->arena, (const char *const[]){"transparent", NULL}, false));
    case KIND_RANGE:
        return either(type_schema(writer, type->element),
                      list_schema(type_schema(writer, type->element), 2, 2));
    case KIND_CURVE: {
        cJSON *parts = pair(number_schema(NUMBER(0, 1)), type_schema(writer, type->element));
        cJSON_AddItemToArray(parts, choice_schema(writer->arena, ease_names, false));
        cJSON *key = list_schema(parts, 2, 3);
        return either(type_schema(writer, type->element), list_schema(key, type->min, type->max));
    }
    case KIND_TUPLE:
    case KIND_LIST: return list_schema(type_schema(writer, type->element), type->min, type->max);
    case KIND_MAP:
        return with(with(of_type("object"), "additionalProperties", type_schema(writer, type->element)),
                    "maxProperties", cJSON_CreateNumber(type->max));
    case KIND_OBJECT: break;
    }
    return just("$ref", cJSON_CreateString(
                            arena_printf(writer->arena, "#/definitions/%s", definition_name(writer, type))));
}

static cJSON *requiring(const char *key) {
    return just("required", cJSON_CreateStringArray(&key, 1));
}

static void add_property(const schema_writer_t *writer, const field_t *field, cJSON *properties) {
    cJSON *schema = type_schema(writer, field->type);
    // Draft 7 ignores whatever stands beside a $ref.
    if (field->type->kind == KIND_OBJECT)
        cJSON_AddItemToArray(cJSON_AddArrayToObject(schema, "allOf"),
                             just("$ref", cJSON_DetachItemFromObject(schema, "$ref")));
    cJSON_AddStringToObject(schema, "description", field->doc);
    if (field->fallback)
        with(schema, "default", cJSON_Parse(field->fallback));
    cJSON *alternative = cJSON_DetachItemFromObjectCaseSensitive(properties, field->key);
    with(properties, field->key, alternative ? either(alternative, schema) : schema);
}

static cJSON *variant_schema(const schema_writer_t *writer, const catalogue_entry_t *entry, uint32_t tag) {
    const value_type_t *type = entry->type;
    cJSON *properties = just("note", of_type("string")), *required = cJSON_CreateArray();
    if (!entry->path)
        with(with(properties, "$schema", of_type("string")), "target", cJSON_CreateTrue());
    if (entry->in_map)
        with(properties, "like", of_type("string"));
    for (const field_t *field = type->fields; field < type->fields + type->field_count; field++) {
        if (!field_applies(field, tag))
            continue;
        if (field->required && !cJSON_GetObjectItemCaseSensitive(properties, field->key))
            cJSON_AddItemToArray(required, cJSON_CreateString(field->key));
        add_property(writer, field, properties);
    }
    cJSON *schema =
        with(with(of_type("object"), "properties", properties), "additionalProperties", cJSON_CreateFalse());
    return entry->in_map ? with(schema, "anyOf", pair(requiring("like"), just("required", required)))
                         : with(schema, "required", required);
}

// Applies `then` to objects whose `key` is `name`.
static cJSON *when(arena_t *arena, const char *key, const char *name, bool by_default, cJSON *then) {
    cJSON *condition = by_default ? cJSON_CreateObject() : requiring(key);
    with(condition, "properties", just(key, matching(loose_pattern(arena, &name, 1))));
    return with(just("if", condition), "then", then);
}

static cJSON *tagged_schema(arena_t *arena, const char *key, const char *const *names, bool required,
                            cJSON *cases) {
    cJSON *schema =
        with(required ? requiring(key) : cJSON_CreateObject(), "type", cJSON_CreateString("object"));
    return with(with(schema, "properties", just(key, choice_schema(arena, names, false))), "allOf", cases);
}

static cJSON *object_schema(const schema_writer_t *writer, const catalogue_entry_t *entry) {
    if (!entry->type->tagged)
        return variant_schema(writer, entry, 0);
    const field_t *tag = &entry->type->fields[0];
    cJSON *cases = cJSON_CreateArray();
    for (uint32_t i = 0; tag->type->names[i]; i++) {
        const char *name = tag->type->names[i];
        const bool by_default =
            tag->fallback && strcmp(tag->fallback, arena_printf(writer->arena, "\"%s\"", name)) == 0;
        cJSON_AddItemToArray(cases, when(writer->arena, tag->key, name, by_default && !entry->in_map,
                                         variant_schema(writer, entry, i)));
    }
    return tagged_schema(writer->arena, tag->key, tag->type->names, !tag->fallback && !entry->in_map, cases);
}

cJSON *preset_schema(arena_t *arena, const value_type_t *const settings[TARGET_COUNT]) {
    cJSON *cases = cJSON_CreateArray(), *definitions = cJSON_CreateObject();
    for (size_t target = 0; target < TARGET_COUNT; target++) {
        const schema_writer_t writer = {arena, preset_target_names[target],
                                        catalogue_build(arena, settings[target])};
        cJSON_AddItemToArray(
            cases, when(arena, "target", writer.target, false, type_schema(&writer, settings[target])));
        for (size_t i = 0; i < writer.catalogue.count; i++)
            with(definitions, definition_name(&writer, writer.catalogue.items[i].type),
                 object_schema(&writer, &writer.catalogue.items[i]));
    }
    cJSON *schema = tagged_schema(arena, "target", preset_target_names, true, cases);
    cJSON_AddStringToObject(schema, "$schema", "http://json-schema.org/draft-07/schema#");
    cJSON_AddStringToObject(schema, "title", "firegen preset");
    return json_own(arena, with(schema, "definitions", definitions));
}
