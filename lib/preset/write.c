#include "preset/preset.h"

#include "preset/json.h"
#include "preset/reader.h"

#include <math.h>
#include <string.h>

static cJSON *write_value(arena_t *arena, const value_type_t *type, const void *value);

static uint32_t channel_byte(double share) {
    return (uint32_t)lround(CLAMP(share, 0, 1) * 255);
}

static cJSON *write_color(arena_t *arena, const color_t *color) {
    const char *rgb = arena_printf(arena, "#%02x%02x%02x", channel_byte(color->r), channel_byte(color->g),
                                   channel_byte(color->b));
    const uint32_t alpha = channel_byte(color->a);
    return cJSON_CreateString(alpha == UINT8_MAX ? rgb : arena_printf(arena, "%s%02x", rgb, alpha));
}

static cJSON *write_integer(arena_t *arena, const value_type_t *type, const void *value) {
    const uint32_t bits = *(const uint32_t *)value;
    if (type->address)
        return cJSON_CreateString(arena_printf(arena, "$%02X", bits));
    return cJSON_CreateNumber(type->min < 0 ? (double)(int32_t)bits : (double)bits);
}

static cJSON *write_text(const char *text) {
    return text ? cJSON_CreateString(text) : cJSON_CreateNull();
}

static cJSON *write_items(arena_t *arena, const value_type_t *element, any_list_t list, bool named) {
    cJSON *json = named ? cJSON_CreateObject() : cJSON_CreateArray();
    for (size_t i = 0; i < list.count; i++) {
        const void *item = list.items + i * value_size(element);
        if (named)
            cJSON_AddItemToObject(json, ((const origin_t *)item)->name, write_value(arena, element, item));
        else
            cJSON_AddItemToArray(json, write_value(arena, element, item));
    }
    return json;
}

static cJSON *write_curve(arena_t *arena, const value_type_t *element, any_list_t curve) {
    if (curve.count == 1)
        return write_value(arena, element, curve.items + sizeof(double));
    cJSON *json = cJSON_CreateArray();
    for (size_t i = 0; i < curve.count; i++) {
        const double *key = (const void *)(curve.items + i * curve_key_size(element));
        cJSON *pair = cJSON_CreateDoubleArray(key, 1);
        const bool colorless =
            element->kind == KIND_COLOR && ((const color_key_t *)(const void *)key)->colorless;
        cJSON_AddItemToArray(pair,
                             colorless ? write_text("transparent") : write_value(arena, element, key + 1));
        const ease_t *ease = (const void *)((const uint8_t *)key + curve_ease_offset(element));
        if (*ease != EASE_LINEAR)
            cJSON_AddItemToArray(pair, write_text(ease_names[*ease]));
        cJSON_AddItemToArray(json, pair);
    }
    return json;
}

static bool is_default(arena_t *arena, const field_t *field, const cJSON *json) {
    diag_t ignored = {.arena = arena};
    void *value = arena_alloc(arena, 1, field->size);
    read_default(&(preset_reader_t){.arena = arena, .diag = &ignored}, field, NOWHERE, value);
    return cJSON_Compare(json, json_own(arena, write_value(arena, field->type, value)), true);
}

static cJSON *write_member(arena_t *arena, const field_t *field, const uint8_t *settings) {
    const uint8_t *value = settings + field->offset;
    return field->single && !settings[field->single]
               ? write_items(arena, field->type->element, (any_list_t){value, 2}, false)
               : write_value(arena, field->type, value);
}

static cJSON *write_members(arena_t *arena, const value_type_t *type, const uint8_t *settings,
                            cJSON *object) {
    const uint32_t tag =
        type->tagged ? *(const uint32_t *)(const void *)(settings + type->fields[0].offset) : 0;
    for (const field_t *field = type->fields; field < type->fields + type->field_count; field++) {
        if (!field_applies(field, tag) || (field->given && !settings[field->given]) ||
            cJSON_GetObjectItemCaseSensitive(object, field->key))
            continue;
        cJSON *json = write_member(arena, field, settings);
        const bool is_tag = type->tagged && field == type->fields;
        if (field->given || field->required || is_tag || !is_default(arena, field, json))
            cJSON_AddItemToObject(object, field->key, json);
        else
            cJSON_Delete(json);
    }
    return object;
}

static any_list_t as_list(const void *value) {
    any_list_t list;
    memcpy(&list, value, sizeof list);
    return list;
}

static cJSON *write_value(arena_t *arena, const value_type_t *type, const void *value) {
    switch (type->kind) {
    case KIND_BOOLEAN: return cJSON_CreateBool(*(const bool *)value);
    case KIND_INTEGER: return write_integer(arena, type, value);
    case KIND_NUMBER: return cJSON_CreateNumber(*(const double *)value + 0.0);
    case KIND_TEXT: return write_text(*(const char *const *)value);
    case KIND_CHOICE: return write_text(type->names[*(const uint32_t *)value]);
    case KIND_COLOR: return write_color(arena, value);
    case KIND_REFERENCE: return write_text(((const reference_t *)value)->name);
    case KIND_RANGE: {
        const size_t size = value_size(type->element);
        return memcmp(value, (const uint8_t *)value + size, size) == 0
                   ? write_value(arena, type->element, value)
                   : write_items(arena, type->element, (any_list_t){value, 2}, false);
    }
    case KIND_CURVE: return write_curve(arena, type->element, as_list(value));
    case KIND_TUPLE: return write_items(arena, type->element, (any_list_t){value, (size_t)type->max}, false);
    case KIND_LIST:
    case KIND_MAP: return write_items(arena, type->element, as_list(value), type->kind == KIND_MAP);
    case KIND_OBJECT: break;
    }
    return write_members(arena, type, value, cJSON_CreateObject());
}

cJSON *preset_write(arena_t *arena, target_id_t target, const char *note, const value_type_t *type,
                    const void *settings) {
    cJSON *root = json_own(arena, cJSON_CreateObject());
    cJSON_AddStringToObject(root, "target", preset_target_names[target]);
    if (note)
        cJSON_AddStringToObject(root, "note", note);
    return write_members(arena, type, settings, root);
}
