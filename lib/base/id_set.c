#include "base/id_set.h"

enum { FIRST_CAPACITY = 64 };

// The slot that holds `id`, or else the free one where it belongs.
static uint64_t *find_slot(const id_set_t *set, uint64_t id) {
    size_t index = (size_t)(id % set->capacity);
    while (set->slots[index] != 0 && set->slots[index] != id)
        index = (index + 1) % set->capacity;
    return &set->slots[index];
}

static void grow(arena_t *arena, id_set_t *set) {
    const id_set_t old = *set;
    set->capacity = MAX(2 * old.capacity, FIRST_CAPACITY);
    set->slots = ARENA_NEW(arena, uint64_t, set->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i] != 0)
            *find_slot(set, old.slots[i]) = old.slots[i];
    arena_resize(arena, old.slots, 0, 0);
}

bool id_set_has(const id_set_t *set, uint64_t id) {
    return set->count > 0 && *find_slot(set, id) != 0;
}

bool id_set_add(arena_t *arena, id_set_t *set, uint64_t id) {
    if (id_set_has(set, id))
        return false;
    if (4 * set->count >= 3 * set->capacity)
        grow(arena, set);
    *find_slot(set, id) = id;
    set->count += id != 0;
    return true;
}
