#include "preset/reader.h"

#include "base/buffer.h"
#include "base/text.h"
#include "preset/json.h"
#include "preset/preset.h"

#include <assert.h>
#include <string.h>

enum { MAX_LIKENESSES = 32 };

// An object, followed by those that it inherits from through `like`. A key is read from the first that has
// it.
typedef struct {
    json_node_t objects[MAX_LIKENESSES + 1];
    size_t count;
    bool in_map;
} lineage_t;

static json_node_t find_member(preset_reader_t *reader, const lineage_t *lineage, const char *key) {
    for (size_t i = 0; i < lineage->count; i++) {
        const cJSON *json = cJSON_GetObjectItemCaseSensitive(lineage->objects[i].json, key);
        if (json)
            return (json_node_t){json, place_key(reader->arena, lineage->objects[i].place, key)};
    }
    return (json_node_t){0};
}

void read_default(preset_reader_t *reader, const field_t *field, place_t place, void *value) {
    assert(field->size == value_size(field->type));
    if (!field->fallback)
        return;
    for (size_t i = 0; i < reader->defaults.count; i++)
        if (reader->defaults.items[i].field == field) {
            memcpy(value, reader->defaults.items[i].value, field->size);
            return;
        }
    const cJSON *json = json_own(reader->arena, cJSON_Parse(field->fallback));
    assert(json);
    read_value(reader, field->type, (json_node_t){json, place_key(reader->arena, place, field->key)}, value);
    if (!strchr(field->fallback, '{')) { // an object has its own place
        const void *copy = memcpy(arena_alloc(reader->arena, 1, field->size), value, field->size);
        ARRAY_PUSH(reader->arena, &reader->defaults, (field_default_t){field, copy});
    }
}

static void set_defaults(preset_reader_t *reader, const value_type_t *type, uint32_t tag, place_t place,
                         uint8_t *settings) {
    memset(settings, 0, type->size);
    memcpy(settings, &(origin_t){.place = place}, sizeof(origin_t));
    for (const field_t *field = type->fields; field < type->fields + type->field_count; field++)
        if (field_applies(field, tag))
            read_default(reader, field, place, settings + field->offset);
    if (type->tagged)
        memcpy(settings + type->fields[0].offset, &tag, sizeof tag);
}

void preset_defaults(arena_t *arena, const value_type_t *type, uint32_t tag, void *settings) {
    diag_t ignored = {.arena = arena};
    set_defaults(&(preset_reader_t){.arena = arena, .diag = &ignored}, type, tag, NOWHERE, settings);
}

static bool is_row_for(const field_t *field, uint32_t tag, const char *key) {
    return field_applies(field, tag) && strcmp(field->key, key) == 0;
}

static bool has_key(const value_type_t *type, uint32_t tag, const char *key) {
    for (size_t i = 0; i < type->field_count; i++)
        if (is_row_for(&type->fields[i], tag, key))
            return true;
    return false;
}

static const char *describe_alternatives(preset_reader_t *reader, const value_type_t *type, uint32_t tag,
                                         const char *key) {
    buffer_t text = {.arena = reader->arena};
    for (const field_t *field = type->fields; field < type->fields + type->field_count; field++)
        if (is_row_for(field, tag, key))
            buffer_printf(&text, "%s%s", text.size ? ", or " : "",
                          value_describe(reader->arena, field->type));
    return buffer_text(&text);
}

static void read_member(preset_reader_t *reader, const value_type_t *type, uint32_t tag, json_node_t member,
                        uint8_t *settings) {
    const field_t *best = NULL;
    size_t rows = 0;
    for (const field_t *field = type->fields; field < type->fields + type->field_count; field++)
        if (is_row_for(field, tag, member.json->string) &&
            (rows++ == 0 || value_match(field->type, member.json) > value_match(best->type, member.json)))
            best = field;
    assert(best);
    if (rows > 1 && value_match(best->type, member.json) == MATCH_NONE) {
        reader_refuse_value(reader, member, describe_alternatives(reader, type, tag, best->key));
        return;
    }
    read_value(reader, best->type, member, settings + best->offset);
    if (reader->scratch)
        arena_reset(reader->scratch);
    if (best->given)
        settings[best->given] = true;
    if (best->single)
        settings[best->single] = !cJSON_IsArray(member.json);
}

static void refuse_key(preset_reader_t *reader, const value_type_t *type, uint32_t tag, json_node_t member,
                       bool in_map) {
    const char *key = member.json->string;
    const char *const *variants = type->fields[0].type->names;
    for (uint32_t other = 0; type->tagged && variants[other]; other++)
        if (has_key(type, other, key)) {
            reader_refuse(reader, member, "this key is for %s \"%s\", not \"%s\"", type->fields[0].key,
                          variants[other], variants[tag]);
            return;
        }
    const char **known = ARENA_NEW(reader->arena, const char *, type->field_count + 3);
    size_t count = 0;
    for (const field_t *field = type->fields; field < type->fields + type->field_count; field++)
        if (field_applies(field, tag) && text_find_name(known, field->key) < 0)
            known[count++] = field->key;
    if (in_map)
        known[count++] = "like";
    known[count] = "note";
    reader_refuse(reader, member, "unknown key; %s", text_advice(reader->arena, known, key));
}

static void check_keys(preset_reader_t *reader, const value_type_t *type, uint32_t tag,
                       const lineage_t *lineage) {
    const json_node_t object = lineage->objects[0];
    const bool top = object.json == reader->root;
    for (const cJSON *json = object.json->child; json && !reader_gave_up(reader); json = json->next) {
        const char *key = json->string;
        if (has_key(type, tag, key) || (lineage->in_map && strcmp(key, "like") == 0) ||
            (top && strcmp(key, "target") == 0))
            continue;
        const json_node_t member = {json, place_key(reader->arena, object.place, key)};
        if (strcmp(key, "note") != 0 && !(top && strcmp(key, "$schema") == 0))
            refuse_key(reader, type, tag, member, lineage->in_map);
        else if (!cJSON_IsString(json))
            reader_refuse_value(reader, member, "text");
    }
}

static void refuse_missing(preset_reader_t *reader, const value_type_t *type, uint32_t tag, place_t place,
                           const char *key) {
    reader_refuse(reader, (json_node_t){.place = place}, "the key \"%s\" is missing; it is %s", key,
                  describe_alternatives(reader, type, tag, key));
}

// The tag says which fields apply, so the rest cannot be checked without a valid one.
static bool read_tag(preset_reader_t *reader, const value_type_t *type, const lineage_t *lineage,
                     uint32_t *tag) {
    const field_t *field = &type->fields[0];
    const json_node_t member = find_member(reader, lineage, field->key);
    *tag = UINT32_MAX;
    if (member.json)
        read_value(reader, field->type, member, tag);
    else if (field->fallback)
        read_default(reader, field, lineage->objects[0].place, tag);
    else
        refuse_missing(reader, type, 0, lineage->objects[0].place, field->key);
    return *tag != UINT32_MAX;
}

static bool is_first_row(const value_type_t *type, uint32_t tag, const field_t *field) {
    for (const field_t *earlier = type->fields; earlier < field; earlier++)
        if (is_row_for(earlier, tag, field->key))
            return false;
    return field_applies(field, tag);
}

static void read_lineage(preset_reader_t *reader, const value_type_t *type, const lineage_t *lineage,
                         void *settings) {
    const place_t place = lineage->objects[0].place;
    uint32_t tag = 0;
    if (type->tagged && !read_tag(reader, type, lineage, &tag))
        return;
    set_defaults(reader, type, tag, place, settings);
    check_keys(reader, type, tag, lineage);
    for (const field_t *field = type->fields; field < type->fields + type->field_count; field++) {
        const json_node_t member = find_member(reader, lineage, field->key);
        if (member.json && is_first_row(type, tag, field))
            read_member(reader, type, tag, member, settings);
        else if (field->required && is_first_row(type, tag, field))
            refuse_missing(reader, type, tag, place, field->key);
    }
}

void read_object(preset_reader_t *reader, const value_type_t *type, json_node_t node, void *settings) {
    read_lineage(reader, type, &(lineage_t){.objects = {node}, .count = 1}, settings);
}

static bool trace_lineage(preset_reader_t *reader, json_node_t map, const char *const *names,
                          lineage_t *lineage) {
    for (;;) {
        const json_node_t last = lineage->objects[lineage->count - 1];
        const json_node_t like = find_member(reader, &(lineage_t){.objects = {last}, .count = 1}, "like");
        if (!like.json)
            return true;
        if (!cJSON_IsString(like.json)) {
            reader_refuse_value(reader, like, "the name of another item");
            return false;
        }
        const char *name = like.json->valuestring;
        const cJSON *model = cJSON_GetArrayItem(map.json, text_find_name(names, name));
        if (!model) {
            reader_refuse(reader, like, "\"%s\" is not in \"%s\"; %s", name, map.place.key,
                          text_advice(reader->arena, names, name));
            return false;
        }
        bool cycle = false;
        for (size_t i = 0; i < lineage->count; i++)
            cycle |= lineage->objects[i].json == model;
        if (cycle || lineage->count > MAX_LIKENESSES) {
            reader_refuse(reader, like,
                          cycle
                              ? "\"like\" makes a cycle: \"%s\" leads back to \"%s\""
                              : "\"%s\" makes the chain of \"like\" from \"%s\" longer than the limit of 32",
                          name, (cycle ? last : lineage->objects[0]).json->string);
            return false;
        }
        lineage->objects[lineage->count++] =
            (json_node_t){model, place_key(reader->arena, map.place, model->string)};
    }
}

void read_map_items(preset_reader_t *reader, const value_type_t *type, json_node_t map, uint8_t *items) {
    const char *const *names = json_keys(reader->arena, map.json);
    for (const cJSON *item = map.json->child; item && !reader_gave_up(reader);
         item = item->next, items += type->size) {
        const json_node_t node = {item, place_key(reader->arena, map.place, item->string)};
        lineage_t lineage = {.objects = {node}, .count = 1, .in_map = true};
        if (!cJSON_IsObject(item))
            reader_refuse_value(reader, node, value_describe(reader->arena, type));
        else if (trace_lineage(reader, map, names, &lineage))
            read_lineage(reader, type, &lineage, items);
        ((origin_t *)(void *)items)->name = item->string;
    }
}
