#include "torque/import/mistake.h"

#include "base/text.h"
#include "torque/script/object.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define RETIRED_FIELDS "softParticles"
enum { MAX_FIELDS = 100, LONG_FIELD = 8, LONGEST_FIELD = 60 };

typedef struct {
    const object_t *object;
    const char *name;
    place_t place;
} unknown_field_t;

static int by_line(const void *first, const void *second) {
    const unknown_field_t *a = first, *b = second;
    if (a->place.line != b->place.line)
        return a->place.line < b->place.line ? -1 : 1;
    return strcasecmp(a->name, b->name);
}

// A slip of the fingers changes the length little, and is not made beside the right spelling. A short name is
// near too many others, and a field that an older engine had is no slip at all.
static const char *likely_spelling(arena_t *arena, const unknown_field_t *field) {
    const char *nearest = text_nearest(engine_class_names(arena, field->object->class), field->name);
    if (!nearest || name_table_find(&field->object->fields, nearest) ||
        engine_words_have(RETIRED_FIELDS, field->name))
        return NULL;
    const size_t length = strlen(nearest), slack = length < LONG_FIELD ? 1 : 2;
    return strlen(field->name) + slack >= length && strlen(field->name) <= length + slack ? nearest : NULL;
}

typedef ARRAY_OF(unknown_field_t) unknown_list_t;

// A leading underscore is the custom for a field of the script's own.
static void find_unknown(arena_t *arena, script_t *script, const object_t *object, name_table_t *seen,
                         unknown_list_t *found) {
    for (size_t i = 0; i < object->fields.capacity; i++) {
        const char *key = object->fields.slots[i].name;
        const field_slot_t *slot = object->fields.slots[i].item;
        if (!slot || *key == '_')
            continue;
        const char *name =
            strchr(key, '[') ? script_printf(script, "%.*s", (int)strcspn(key, "["), key) : key;
        if (name_table_find(seen, name) || dialect_has(script_dialect(script), object->class, name))
            continue;
        name_table_set(arena, seen, name, seen);
        ARRAY_PUSH(arena, found,
                   (unknown_field_t){object, name, slot->text ? slot->place : slot->substitution_place});
    }
}

static void warn_of_field(arena_t *arena, script_t *script, const unknown_field_t *field) {
    const char *spelling = likely_spelling(arena, field);
    script_warn(script, field->place, "%s has no field \"%.*s\", so it is ignored, as in the engine%s",
                field->object->class->name, LONGEST_FIELD, field->name,
                spelling ? arena_printf(arena, "; did you mean \"%s\"?", spelling) : "");
}

void mistakes_warn(arena_t *arena, script_t *script) {
    const object_list_t *used = script_used(script);
    name_table_t seen = {0};
    unknown_list_t found = {0};
    for (size_t i = 0; i < used->count && found.count <= MAX_FIELDS; i++) {
        const object_t *object = used->items[i];
        const size_t first = found.count;
        if (object->class && object->bad_parent)
            script_warn(script, object->bad_parent->place, "%s", object->bad_parent->text);
        if (object->class && object->class->complete)
            find_unknown(arena, script, object, &seen, &found);
        if (found.count > first)
            qsort(found.items + first, found.count - first, sizeof *found.items, by_line);
    }
    for (size_t i = 0; i < MIN(found.count, MAX_FIELDS); i++)
        warn_of_field(arena, script, &found.items[i]);
    if (found.count > MAX_FIELDS)
        script_warn(script, found.items[MAX_FIELDS].place, "further unknown fields are left out");
}
