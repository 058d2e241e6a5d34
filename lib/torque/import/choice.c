#include "torque/import/choice.h"

#include "torque/import/cue.h"
#include "torque/script/object.h"

#include <stdlib.h>

// A mooring shows only as a marker, so any number of them score less than one visible effect.
#define MOORING_SCORE 1e-6
#define UNSCORED (-1.0)

typedef struct {
    object_t *object;
    uint32_t rank;
    double score;
} ranked_object_t;

static const char *const link_fields[] = {
    "effect",       "missile",         "particleEmitter", "emitter",         "emitter[1]",
    "emitter[2]",   "emitter[3]",      "emitters",        "emitters[1]",     "debris",
    "subExplosion", "subExplosion[1]", "subExplosion[2]", "subExplosion[3]", "subExplosion[4]",
};

// About how many visible things the object plays. "$$" substitutions are not evaluated for this.
static double score_of(script_t *script, const object_t *object, ranked_object_t *choices, uint32_t depth) {
    if (!object || !object->class || depth > 4 * IMPORT_MAX_DEPTH)
        return 0;
    ranked_object_t *choice = &choices[object->id - RUNNING_EFFECT_ID - 1];
    if (choice->score != UNSCORED)
        return choice->score;
    const class_kind_t kind = object->class->kind;
    double score = choice->score = kind_is_visible(kind) ? 1 : kind == CLASS_MOORING ? MOORING_SCORE : 0;
    for (size_t i = 0; i < COUNT_OF(link_fields); i++) {
        const field_slot_t *slot = name_table_find(&object->fields, link_fields[i]);
        if (slot && slot->text)
            score += score_of(script, script_find(script, slot->text), choices, depth + 1);
    }
    for (size_t i = 0; i < object->members.count; i++)
        score += score_of(script, script_find(script, object->members.items[i].name), choices, depth + 1);
    return choice->score = score;
}

// Whole effects rank above their parts. Rank 0 cannot be imported.
static uint32_t rank_of(class_kind_t kind) {
    if (kind == CLASS_SPELL || kind == CLASS_EFFECTRON || kind == CLASS_SELECTRON)
        return 4;
    if (kind == CLASS_GROUP || kind == CLASS_EXPLOSION || kind == CLASS_PHRASE)
        return 3;
    return class_is_emitter(kind) ? 2 : kind == CLASS_WRAPPER || kind_is_visible(kind);
}

static int best_first(const void *first, const void *second) {
    const ranked_object_t *a = first, *b = second;
    if ((a->score >= 1) != (b->score >= 1))
        return a->score >= 1 ? -1 : 1;
    if (a->rank != b->rank)
        return a->rank > b->rank ? -1 : 1;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return a->object->id < b->object->id ? -1 : 1;
}

object_list_t choices_find(arena_t *arena, script_t *script) {
    const object_list_t *objects = script_objects(script);
    ranked_object_t *choices = ARENA_NEW(arena, ranked_object_t, objects->count);
    for (size_t i = 0; i < objects->count; i++)
        choices[i] = (ranked_object_t){objects->items[i],
                                       rank_of(engine_class_kind(objects->items[i]->class)), UNSCORED};
    for (size_t i = 0; i < objects->count; i++)
        score_of(script, objects->items[i], choices, 0);
    qsort(choices, objects->count, sizeof *choices, best_first);
    object_list_t found = {0};
    for (size_t i = 0; i < objects->count; i++)
        if (choices[i].rank > 0 && choices[i].score >= (choices[0].score >= 1 ? 1 : MOORING_SCORE))
            ARRAY_PUSH(arena, &found, choices[i].object);
    return found;
}
