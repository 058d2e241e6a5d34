// Which of the scripts' datablocks are worth a preview.
#include "torque/import/importer.h"
#include "torque/script/object.h"

#include <stdlib.h>

// A mooring shows as a marker when nothing else does, and counts for less than any number of those would.
#define MOORING_WORTH 1e-6
#define UNSEEN (-1.0)

typedef struct {
    object_t *object;
    uint32_t rank;
    double worth;
} choice_t;

static const char *const link_fields[] = {
    "effect",       "missile",         "particleEmitter", "emitter",         "emitter[1]",
    "emitter[2]",   "emitter[3]",      "emitters",        "emitters[1]",     "debris",
    "subExplosion", "subExplosion[1]", "subExplosion[2]", "subExplosion[3]", "subExplosion[4]",
};

// About how many visible things the object plays, going by plain values.
static double worth_of(script_t *script, const object_t *object, choice_t *choices, uint32_t depth) {
    if (!object || !object->class || depth > 4 * IMPORT_MAX_DEPTH)
        return 0;
    choice_t *choice = &choices[object->id - RUNNING_EFFECT_ID - 1];
    if (choice->worth != UNSEEN)
        return choice->worth;
    const class_kind_t kind = object->class->kind;
    double worth = choice->worth = kind_is_visible(kind) ? 1 : kind == CLASS_MOORING ? MOORING_WORTH : 0;
    for (size_t i = 0; i < COUNT_OF(link_fields); i++) {
        const field_slot_t *slot = name_table_find(&object->fields, link_fields[i]);
        if (slot && slot->text)
            worth += worth_of(script, script_find(script, slot->text), choices, depth + 1);
    }
    for (size_t i = 0; i < object->members.count; i++)
        worth += worth_of(script, script_find(script, object->members.items[i].name), choices, depth + 1);
    return choice->worth = worth;
}

// Whole effects come before their parts. 0 is no choice.
static uint32_t rank_of(class_kind_t kind) {
    if (kind == CLASS_SPELL || kind == CLASS_EFFECTRON || kind == CLASS_SELECTRON)
        return 4;
    if (kind == CLASS_GROUP || kind == CLASS_EXPLOSION || kind == CLASS_PHRASE)
        return 3;
    return class_is_emitter(kind) ? 2 : kind == CLASS_WRAPPER || kind_is_visible(kind);
}

static int best_first(const void *first, const void *second) {
    const choice_t *a = first, *b = second;
    if ((a->worth >= 1) != (b->worth >= 1))
        return a->worth >= 1 ? -1 : 1;
    if (a->rank != b->rank)
        return a->rank > b->rank ? -1 : 1;
    if (a->worth != b->worth)
        return a->worth > b->worth ? -1 : 1;
    return a->object->id < b->object->id ? -1 : 1;
}

object_list_t choices_find(arena_t *arena, script_t *script) {
    const object_list_t *objects = script_objects(script);
    choice_t *choices = ARENA_NEW(arena, choice_t, objects->count);
    for (size_t i = 0; i < objects->count; i++)
        choices[i] =
            (choice_t){objects->items[i], rank_of(engine_class_kind(objects->items[i]->class)), UNSEEN};
    for (size_t i = 0; i < objects->count; i++)
        worth_of(script, objects->items[i], choices, 0);
    qsort(choices, objects->count, sizeof *choices, best_first);
    object_list_t found = {0};
    for (size_t i = 0; i < objects->count; i++)
        if (choices[i].rank > 0 && choices[i].worth >= (choices[0].worth >= 1 ? 1 : MOORING_WORTH))
            ARRAY_PUSH(arena, &found, choices[i].object);
    return found;
}
