#include "base/name_table.h"

#include "base/random.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

// The table is a power of two long and never more than half full.
static name_slot_t *slot_of(const name_table_t *table, const char *name) {
    uint64_t hash = 0;
    for (const char *at = name; *at; at++)
        hash = random_mix(hash, (uint64_t)tolower((uint8_t)*at));
    for (;; hash++) {
        name_slot_t *slot = &table->slots[hash & (table->capacity - 1)];
        if (!slot->name || strcasecmp(slot->name, name) == 0)
            return slot;
    }
}

void *name_table_find(const name_table_t *table, const char *name) {
    return table->count ? slot_of(table, name)->item : NULL;
}

static void grow(arena_t *arena, name_table_t *table) {
    const name_table_t old = *table;
    table->capacity = MAX(2 * old.capacity, 16);
    table->slots = ARENA_NEW(arena, name_slot_t, table->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].name)
            *slot_of(table, old.slots[i].name) = old.slots[i];
}

void name_table_set(arena_t *arena, name_table_t *table, const char *name, void *item) {
    if (2 * table->count >= table->capacity)
        grow(arena, table);
    name_slot_t *slot = slot_of(table, name);
    table->count += !slot->name;
    *slot = (name_slot_t){name, item};
}

name_table_t name_table_copy(arena_t *arena, const name_table_t *table) {
    name_table_t copy = *table;
    if (table->count) {
        copy.slots = ARENA_NEW(arena, name_slot_t, table->capacity);
        memcpy(copy.slots, table->slots, table->capacity * sizeof *copy.slots);
    }
    return copy;
}
