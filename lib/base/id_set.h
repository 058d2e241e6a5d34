// A set of 64-bit hashes. It starts empty when zeroed, and never holds 0.
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t *slots;
    size_t count, capacity;
} id_set_t;

bool id_set_has(const id_set_t *set, uint64_t id);

// Returns false if the set had it already.
bool id_set_add(arena_t *arena, id_set_t *set, uint64_t id);
