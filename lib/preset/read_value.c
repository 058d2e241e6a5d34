#include "preset/reader.h"

#include "base/text.h"
#include "preset/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FAULTS = 30, MAX_DEPTH = 64, LONGEST_QUOTE = 60 };

bool reader_gave_up(const preset_reader_t *reader) {
    return reader->fault_count >= MAX_FAULTS;
}

void reader_refuse(preset_reader_t *reader, json_node_t node, const char *format, ...) {
    if (reader_gave_up(reader))
        return;
    for (size_t i = 0; i < reader->refused.count; i++)
        if (node.json && reader->refused.items[i] == node.json)
            return;
    ARRAY_PUSH(reader->arena, &reader->refused, node.json);
    va_list arguments;
    va_start(arguments, format);
    if (node.place.key) // it may be in `scratch`
        node.place.key = arena_printf(reader->arena, "%s", node.place.key);
    diag_error(reader->diag, node.place, "%s", arena_vprintf(reader->arena, format, arguments));
    va_end(arguments);
    reader->fault_count++;
    if (reader_gave_up(reader))
        diag_note(reader->diag, (place_t){.file = node.place.file}, "stopped after %d faults", MAX_FAULTS);
}

static const char *quote(preset_reader_t *reader, const cJSON *json) {
    if (cJSON_IsNumber(json) && !isfinite(json->valuedouble))
        return "an infinite number";
    char *whole = cJSON_PrintUnformatted(json);
    const size_t length = strlen(whole), shown = text_valid_utf8(whole, MIN(length, LONGEST_QUOTE));
    const char *text = arena_printf(reader->arena, "%.*s%s", (int)shown, whole, shown < length ? "..." : "");
    cJSON_free(whole);
    return text;
}

void reader_refuse_value(preset_reader_t *reader, json_node_t node, const char *wanted) {
    reader_refuse(reader, node, "must be %s, not %s", wanted, quote(reader, node.json));
}

static void refuse_type(preset_reader_t *reader, const value_type_t *type, json_node_t node) {
    reader_refuse_value(reader, node, value_describe(reader->arena, type));
}

// Quoted decimals are refused: "4000" is as likely to mean $4000.
static bool whole_number(const cJSON *json, double *number) {
    int64_t written;
    if (cJSON_IsNumber(json))
        *number = json->valuedouble;
    else if (cJSON_IsString(json) && strpbrk(json->valuestring, "$xX") &&
             text_to_integer(json->valuestring, &written))
        *number = (double)written;
    else
        return false;
    return *number == floor(*number);
}

static int32_t choice_index(const value_type_t *type, const cJSON *json) {
    double number;
    if (type->numbered && whole_number(json, &number))
        for (int32_t i = 0; type->names[i]; i++)
            if (i == number)
                return i;
    return cJSON_IsString(json) ? text_find_name(type->names, json->valuestring) : -1;
}

static match_t exact_if(bool exact, bool shaped) {
    return exact ? MATCH_EXACT : shaped ? MATCH_SHAPE : MATCH_NONE;
}

match_t value_match(const value_type_t *type, const cJSON *json) {
    double number;
    switch (type->kind) {
    case KIND_BOOLEAN: return exact_if(cJSON_IsBool(json), false);
    case KIND_INTEGER: return exact_if(whole_number(json, &number), cJSON_IsNumber(json));
    case KIND_NUMBER: return exact_if(cJSON_IsNumber(json), false);
    case KIND_CHOICE: return exact_if(choice_index(type, json) >= 0, cJSON_IsString(json));
    case KIND_TEXT:
    case KIND_COLOR:
    case KIND_REFERENCE: return exact_if(cJSON_IsString(json), false);
    case KIND_RANGE:
        if (cJSON_IsArray(json))
            return exact_if(cJSON_GetArraySize(json) == 2 && value_match(type->element, json->child), true);
        return value_match(type->element, json);
    case KIND_CURVE:
        return cJSON_IsArray(json) ? exact_if(cJSON_IsArray(json->child), true)
                                   : value_match(type->element, json);
    case KIND_TUPLE:
    case KIND_LIST: {
        const int count = cJSON_GetArraySize(json);
        const bool fits =
            count >= type->min && count <= type->max && (!count || value_match(type->element, json->child));
        return cJSON_IsArray(json) ? exact_if(fits, true) : MATCH_NONE;
    }
    case KIND_MAP:
    case KIND_OBJECT: break;
    }
    return exact_if(cJSON_IsObject(json), false);
}

static void read_number(preset_reader_t *reader, const value_type_t *type, json_node_t node, void *value) {
    double number = node.json->valuedouble;
    const bool shaped =
        type->kind == KIND_INTEGER ? whole_number(node.json, &number) : cJSON_IsNumber(node.json);
    const char *text = cJSON_GetStringValue(node.json);
    if (!shaped && text && text[0] && strchr("-.0123456789", text[0]))
        reader_refuse(reader, node, "must be %s, not the text %s; write a number without quotes%s",
                      value_describe(reader->arena, type), quote(reader, node.json),
                      type->kind == KIND_INTEGER ? ", or hexadecimal as \"$20\"" : "");
    else if (!shaped || number < type->min || number > type->max || (type->above_min && number == type->min))
        refuse_type(reader, type, node);
    else if (type->kind == KIND_INTEGER)
        *(uint32_t *)value = (uint32_t)(int64_t)number;
    else
        *(double *)value = number;
}

static void read_choice(preset_reader_t *reader, const value_type_t *type, json_node_t node, int32_t *value) {
    const int32_t index = choice_index(type, node.json);
    const char *nearest =
        index < 0 && cJSON_IsString(node.json) ? text_nearest(type->names, node.json->valuestring) : NULL;
    if (index >= 0)
        *value = index;
    else if (nearest)
        reader_refuse(reader, node, "%s is not a choice; did you mean \"%s\"?", quote(reader, node.json),
                      nearest);
    else
        refuse_type(reader, type, node);
}

static void read_color(preset_reader_t *reader, const value_type_t *type, json_node_t node, color_t *color) {
    const char *text = cJSON_IsString(node.json) ? node.json->valuestring : "";
    const size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits == 6 || digits == 8) && text[1 + digits] == 0) {
        const uint32_t written = (uint32_t)strtoul(text + 1, NULL, 16);
        const uint32_t rgba = digits == 8 ? written : written << 8 | 0xFF;
        *color = (color_t){(rgba >> 24) / 255.0, (rgba >> 16 & 0xFF) / 255.0, (rgba >> 8 & 0xFF) / 255.0,
                           (rgba & 0xFF) / 255.0};
    } else if (text_same_name(text, "transparent")) {
        *color = (color_t){0};
    } else {
        refuse_type(reader, type, node);
    }
}

static map_names_t names_in_map(preset_reader_t *reader, const char *key) {
    for (size_t i = 0; i < reader->maps.count; i++)
        if (strcmp(reader->maps.items[i].key, key) == 0)
            return reader->maps.items[i];
    const cJSON *map = cJSON_GetObjectItemCaseSensitive(reader->root, key);
    const char **names = json_keys(reader->arena, cJSON_IsObject(map) ? map : NULL);
    const char **folded = json_keys(reader->arena, cJSON_IsObject(map) ? map : NULL);
    for (const char **name = folded; *name; name++)
        *name = text_folded(reader->arena, *name);
    const map_names_t found = {key, names, folded};
    ARRAY_PUSH(reader->arena, &reader->maps, found);
    return found;
}

static void read_reference(preset_reader_t *reader, const value_type_t *type, json_node_t node,
                           reference_t *reference) {
    const map_names_t map = names_in_map(reader, type->name);
    const char *const *names = map.names;
    int32_t index = text_find_exact(names, node.json->valuestring);
    if (index < 0)
        index = text_find_exact(map.folded, text_folded(reader->arena, node.json->valuestring));
    if (index >= 0)
        *reference = (reference_t){names[index], (uint32_t)index};
    else
        reader_refuse(reader, node, "%s is not in \"%s\"; %s", quote(reader, node.json), type->name,
                      text_advice(reader->arena, names, node.json->valuestring));
}

// Only an object keeps its place. With `like`, a small preset can have millions of other items.
static arena_t *arena_for_place(preset_reader_t *reader, const value_type_t *type) {
    while (type->element)
        type = type->element;
    if (type->kind == KIND_OBJECT)
        return reader->arena;
    if (!reader->scratch)
        reader->scratch = arena_child(reader->arena);
    return reader->scratch;
}

static void read_items(preset_reader_t *reader, const value_type_t *element, json_node_t list,
                       uint8_t *items) {
    arena_t *places = arena_for_place(reader, element);
    size_t index = 0;
    for (const cJSON *item = list.json->child; item && !reader_gave_up(reader); item = item->next, index++)
        read_value(reader, element, (json_node_t){item, place_item(places, list.place, index)},
                   items + index * value_size(element));
}

static void read_range(preset_reader_t *reader, const value_type_t *type, json_node_t node, uint8_t *value) {
    const size_t size = value_size(type->element);
    if (!cJSON_IsArray(node.json)) {
        read_value(reader, type->element, node, value);
        memcpy(value + size, value, size);
    } else if (cJSON_GetArraySize(node.json) != 2) {
        refuse_type(reader, type, node);
    } else {
        const uint32_t faults = reader->fault_count;
        read_items(reader, type->element, node, value);
        const integer_range_t *whole = (const void *)value;
        const range_t *real = (const void *)value;
        if (faults == reader->fault_count &&
            (type->element->kind == KIND_INTEGER ? whole->low > whole->high : real->low > real->high))
            reader_refuse_value(reader, node, "a range with its low end first");
    }
}

// Checks the length of a list or map before memory is allocated for it.
static uint8_t *make_list(preset_reader_t *reader, const value_type_t *type, json_node_t node,
                          size_t item_size, any_list_t *list) {
    const int count = cJSON_GetArraySize(node.json);
    if (count < type->min || count > type->max) {
        reader_refuse(reader, node, "has %d item%s; it must be %s", count, count == 1 ? "" : "s",
                      count > type->max && type->kind == KIND_CURVE
                          ? arena_printf(reader->arena, "a curve of up to %.0f keys", type->max)
                          : value_describe(reader->arena, type));
        return NULL;
    }
    uint8_t *items = arena_alloc(reader->arena, (size_t)count, item_size);
    memcpy(list, &(any_list_t){items, (size_t)count}, sizeof *list);
    return items;
}

static void read_curve(preset_reader_t *reader, const value_type_t *type, json_node_t node,
                       any_list_t *curve) {
    const size_t key_size = curve_key_size(type->element);
    if (!cJSON_IsArray(node.json)) {
        uint8_t *key = arena_alloc(reader->arena, 1, key_size);
        read_value(reader, type->element, node, key + sizeof(double));
        memcpy(curve, &(any_list_t){key, 1}, sizeof *curve);
        return;
    }
    uint8_t *key = make_list(reader, type, node, key_size, curve);
    arena_t *places = arena_for_place(reader, type);
    double earliest = 0;
    size_t index = 0;
    for (const cJSON *pair = node.json->child; key && pair; pair = pair->next, key += key_size) {
        const place_t place = place_item(places, node.place, index++);
        if (!cJSON_IsArray(pair) || cJSON_GetArraySize(pair) < 2 || cJSON_GetArraySize(pair) > 3) {
            refuse_type(reader, type, node);
            return;
        }
        double *at = (void *)key;
        *at = earliest;
        read_value(reader, NUMBER(0, 1), (json_node_t){pair->child, place_item(places, place, 0)}, at);
        read_value(reader, type->element, (json_node_t){pair->child->next, place_item(places, place, 1)},
                   at + 1);
        const json_node_t ease = {pair->child->next->next, place_item(places, place, 2)};
        if (ease.json)
            read_value(reader, CHOICE(ease_names), ease, key + curve_ease_offset(type->element));
        if (ease.json && index == 1)
            reader_refuse(reader, ease,
                          "an ease shapes the way to its key, so the first key cannot have one");
        const char *text = cJSON_GetStringValue(pair->child->next);
        if (type->element->kind == KIND_COLOR && text)
            ((color_key_t *)(void *)key)->colorless = text[0] != '#';
        if (*at < earliest)
            reader_refuse(reader, (json_node_t){pair, place},
                          "a curve's keys must be in order, but %g follows %g", *at, earliest);
        earliest = *at;
    }
}

static void read_collection(preset_reader_t *reader, const value_type_t *type, json_node_t node,
                            void *value) {
    if (type->kind == KIND_TUPLE) {
        if (cJSON_GetArraySize(node.json) == type->max)
            read_items(reader, type->element, node, value);
        else
            refuse_type(reader, type, node);
        return;
    }
    uint8_t *items = make_list(reader, type, node, value_size(type->element), value);
    if (items)
        (type->kind == KIND_MAP ? read_map_items : read_items)(reader, type->element, node, items);
}

static void read_shaped(preset_reader_t *reader, const value_type_t *type, json_node_t node, void *value) {
    switch (type->kind) {
    case KIND_BOOLEAN: *(bool *)value = cJSON_IsTrue(node.json); break;
    case KIND_INTEGER:
    case KIND_NUMBER: read_number(reader, type, node, value); break;
    case KIND_TEXT: *(const char **)value = node.json->valuestring; break;
    case KIND_CHOICE: read_choice(reader, type, node, value); break;
    case KIND_COLOR: read_color(reader, type, node, value); break;
    case KIND_REFERENCE: read_reference(reader, type, node, value); break;
    case KIND_RANGE: read_range(reader, type, node, value); break;
    case KIND_CURVE: read_curve(reader, type, node, value); break;
    case KIND_TUPLE:
    case KIND_LIST:
    case KIND_MAP: read_collection(reader, type, node, value); break;
    case KIND_OBJECT: read_object(reader, type, node, value); break;
    }
}

void read_value(preset_reader_t *reader, const value_type_t *type, json_node_t node, void *value) {
    // A quoted number goes on to read_number, which has better advice for it.
    const value_type_t *plain = type->kind == KIND_RANGE || type->kind == KIND_CURVE ? type->element : type;
    const bool quoted =
        cJSON_IsString(node.json) && (plain->kind == KIND_INTEGER || plain->kind == KIND_NUMBER);
    if (++reader->depth > MAX_DEPTH)
        reader_refuse(reader, node, "the nesting is deeper than the limit of %d levels", MAX_DEPTH);
    else if (quoted || value_match(type, node.json) != MATCH_NONE)
        read_shaped(reader, type, node, value);
    else
        refuse_type(reader, type, node);
    reader->depth--;
}
