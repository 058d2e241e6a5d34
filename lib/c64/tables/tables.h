// A fire's data, as named tables of bytes.
#pragma once

#include "c64/model/fire.h"

typedef struct {
    const char *name, *purpose;
    const uint8_t *bytes;
    uint32_t size, per_line;
    bool starts_page; // so that indexing it costs no extra cycle
} table_t;

typedef ARRAY_OF(table_t) table_list_t;

// Those that start a page come first, and fill it.
table_list_t tables_of_fire(arena_t *arena, const fire_t *fire);

table_list_t tables_of_charset(arena_t *arena, const fire_t *fire);
