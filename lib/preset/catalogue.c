#include "preset/catalogue.h"

#include <string.h>

const catalogue_entry_t *catalogue_find(const catalogue_t *catalogue, const value_type_t *type) {
    for (size_t i = 0; i < catalogue->count; i++)
        if (catalogue->items[i].type == type)
            return &catalogue->items[i];
    return NULL;
}

static void collect(arena_t *arena, catalogue_entry_t entry, catalogue_t *catalogue) {
    const value_type_t *type = entry.type;
    if (type->element) {
        const bool map = type->kind == KIND_MAP;
        collect(arena,
                (catalogue_entry_t){type->element,
                                    arena_printf(arena, "%s%s", entry.path, map ? ".NAME" : "[]"), map},
                catalogue);
    } else if (type->kind == KIND_OBJECT) {
        // A type that is used in several places goes by the shortest path.
        const catalogue_entry_t *known = catalogue_find(catalogue, type);
        if (known && (!known->path || strlen(known->path) <= strlen(entry.path)))
            return;
        if (known)
            catalogue->items[known - catalogue->items] = entry;
        else
            ARRAY_PUSH(arena, catalogue, entry);
        for (const field_t *field = type->fields; field < type->fields + type->field_count; field++)
            collect(arena,
                    (catalogue_entry_t){
                        field->type, place_key(arena, (place_t){.key = entry.path}, field->key).key, false},
                    catalogue);
    }
}

catalogue_t catalogue_build(arena_t *arena, const value_type_t *top) {
    catalogue_t catalogue = {0};
    collect(arena, (catalogue_entry_t){.type = top}, &catalogue);
    return catalogue;
}
