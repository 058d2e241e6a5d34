// Typed lists. Both kinds start empty when zeroed.
#pragma once

#include "base/arena.h"

// A finished list.
#define LIST_OF(type)                                                                                        \
    struct {                                                                                                 \
        type const *items; /* NOLINT(bugprone-macro-parentheses) */                                          \
        size_t count;                                                                                        \
    }

// A list that grows in an arena. Growing moves the items.
#define ARRAY_OF(type)                                                                                       \
    struct {                                                                                                 \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                                \
        size_t count, capacity;                                                                              \
    }

// Makes room for `total` items in all.
#define ARRAY_RESERVE(arena, array, total)                                                                   \
    ((array)->items = array_grow(arena, (array)->items, &(array)->capacity, total,                           \
                                 sizeof *(array)->items)) /* NOLINT(bugprone-sizeof-expression) */

// Appends a value, which may be a compound literal but must not itself use the array.
#define ARRAY_PUSH(arena, array, ...)                                                                        \
    (ARRAY_RESERVE(arena, array, (array)->count + 1), (array)->items[(array)->count] = (__VA_ARGS__),        \
     (void)(array)->count++)

static inline void *array_grow(arena_t *arena, void *items, size_t *capacity, size_t total, size_t size) {
    if (total <= *capacity)
        return items;
    // Doubling a large array could ask for more than a `ulimit -v` allows, though most of it is never used.
    const size_t more = *capacity * size < (8 << 20) ? *capacity + 8 : *capacity / 8;
    *capacity = MAX(total, *capacity + more);
    return arena_resize(arena, items, *capacity, size);
}
