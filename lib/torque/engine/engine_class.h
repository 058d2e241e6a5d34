// The datablock classes that make up effects, with the engine's defaults and limits.
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    CLASS_OTHER,
    CLASS_PARTICLE,
    CLASS_EMITTER,
    CLASS_CONE_EMITTER,
    CLASS_DISC_EMITTER,
    CLASS_VECTOR_EMITTER,
    CLASS_PATH_EMITTER,
    CLASS_POOL,
    CLASS_PATH,
    CLASS_BILLBOARD,
    CLASS_ZODIAC,
    CLASS_ZODIAC_PLANE,
    CLASS_DEBRIS,
    CLASS_EXPLOSION,
    CLASS_MOORING,
    CLASS_PROJECTILE,
    CLASS_MISSILE,
    CLASS_WRAPPER,
    CLASS_GROUP,
    CLASS_PHRASE,
    CLASS_EFFECTRON,
    CLASS_SELECTRON,
    CLASS_SPELL,
    CLASS_LOCAL_OFFSET,
    CLASS_WORLD_OFFSET,
    CLASS_SPIN,
    CLASS_RANDOM_ROTATION,
    CLASS_PATH_CONFORM,
    CLASS_OSCILLATE,
    CLASS_AIM,
    CLASS_GROUND_CONFORM,
    CLASS_SCALE,
} class_kind_t;

typedef struct {
    const char *name, *fallback;
    double low, high;      // a number's limits
    const char *capped_by; // NULL, or the field whose value this one may not exceed
    uint32_t bits;         // 0, or the number in which a value above `high` wraps round
} class_field_t;

typedef struct engine_class {
    const char *name;
    class_kind_t kind;
    bool complete; // every field is listed, so that any other is a mistake
    const struct engine_class *base;
    const class_field_t *fields; // the fields that import reads; ends with {0}
    // The class's other fields, as names with spaces between.
    const char *unsupported; // they change the picture in a way that a preset cannot, so import warns
    const char *ignored;     // import passes over them silently
} engine_class_t;

// Names ignore letter case, and a class may be NULL.
const engine_class_t *engine_class_find(const char *name);
const class_field_t *engine_class_field(const engine_class_t *class, const char *name);
bool engine_class_has(const engine_class_t *class, const char *name);
bool engine_class_derives(const engine_class_t *class, const engine_class_t *base);
class_kind_t engine_class_kind(const engine_class_t *class);

// Whether `name` is among the words, which may be NULL.
bool engine_words_have(const char *words, const char *name);

// The names of all the fields of the class and its bases. Ends with NULL.
const char *const *engine_class_names(arena_t *arena, const engine_class_t *class);

static inline bool class_is_glow(class_kind_t kind) {
    return kind >= CLASS_BILLBOARD && kind <= CLASS_ZODIAC_PLANE;
}

static inline bool class_is_emitter(class_kind_t kind) {
    return kind >= CLASS_EMITTER && kind <= CLASS_PATH_EMITTER;
}
