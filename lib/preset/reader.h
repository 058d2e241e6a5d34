// Shared by the reader's two halves: read_value.c and read_object.c.
#pragma once

#include "preset/field.h"

#include <cJSON.h>

typedef struct {
    const char *key;
    const char **names, **folded; // `folded` caches text_folded, since a map may hold thousands
} map_names_t;

typedef struct {
    const field_t *field;
    const void *value;
} field_default_t;

typedef struct {
    arena_t *arena;
    arena_t *scratch; // NULL until it is needed; for the places of the items of one value
    diag_t *diag;
    const cJSON *root;
    uint32_t depth, fault_count;
    ARRAY_OF(const cJSON *) refused; // so that a value which `like` shares is reported once
    ARRAY_OF(map_names_t) maps;
    ARRAY_OF(field_default_t) defaults; // read once, since a preset may have 200,000 objects
} preset_reader_t;

// A JSON value and where it was written.
typedef struct {
    const cJSON *json;
    place_t place;
} json_node_t;

// Reports a fault in `node`.
void reader_refuse(preset_reader_t *reader, json_node_t node, const char *format, ...) PRINTF_LIKE(3, 4);

// Reports that `node` is not what `wanted` describes.
void reader_refuse_value(preset_reader_t *reader, json_node_t node, const char *wanted);

// Whether so many faults have been found that reading should stop.
bool reader_gave_up(const preset_reader_t *reader);

// How well a value suits a type, for choosing between alternatives.
typedef enum { MATCH_NONE, MATCH_SHAPE, MATCH_EXACT } match_t;
match_t value_match(const value_type_t *type, const cJSON *json);

void read_value(preset_reader_t *reader, const value_type_t *type, json_node_t node, void *value);
void read_object(preset_reader_t *reader, const value_type_t *type, json_node_t node, void *settings);
void read_map_items(preset_reader_t *reader, const value_type_t *type, json_node_t map, uint8_t *items);

// Sets `value` to the field's default.
void read_default(preset_reader_t *reader, const field_t *field, place_t place, void *value);
