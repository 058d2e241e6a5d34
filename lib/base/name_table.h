// A map from names, in any letter case, to pointers. It starts empty when zeroed.
#pragma once

#include "base/arena.h"

typedef struct {
    const char *name; // NULL in a free slot
    void *item;
} name_slot_t;

typedef struct {
    name_slot_t *slots;
    size_t count, capacity;
} name_table_t;

// NULL when the name is absent.
void *name_table_find(const name_table_t *table, const char *name);

// Adds or replaces. The table keeps `name` without copying it.
void name_table_set(arena_t *arena, name_table_t *table, const char *name, void *item);

name_table_t name_table_copy(arena_t *arena, const name_table_t *table);
