// Lists a fire's data as named tables of bytes, for the `tables` and `charset` commands.
#pragma once

#include "c64/model/fire.h"

typedef struct {
    const char *name, *purpose;
    const uint8_t *bytes;
    uint32_t size, per_line;
    bool starts_page; // so that indexing it costs no extra cycle
} table_t;

typedef ARRAY_OF(table_t) table_list_t;

// The tables that start a page come first. Each of them is whole pages, so none needs padding.
table_list_t tables_of_fire(arena_t *arena, const fire_t *fire);

table_list_t tables_of_charset(arena_t *arena, const fire_t *fire);
