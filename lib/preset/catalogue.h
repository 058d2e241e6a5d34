// A list of every object type within a target's settings, for the schema and the reference.
#pragma once

#include "preset/field.h"

typedef struct {
    const value_type_t *type;
    const char *path; // of its first use, such as effects[] or particles.NAME; NULL at the top
    bool in_map;      // so it may have `like`
} catalogue_entry_t;

typedef ARRAY_OF(catalogue_entry_t) catalogue_t;

// The top object comes first.
catalogue_t catalogue_build(arena_t *arena, const value_type_t *top);

const catalogue_entry_t *catalogue_find(const catalogue_t *catalogue, const value_type_t *type);
