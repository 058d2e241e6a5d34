// The datablock classes that make up effects, with the engine's defaults and limits.
#pragma once

#include "base/arena.h"

#include <stdbool.h>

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
    CLASS_RANDOM_TURN,
    CLASS_PATH_CONFORM,
    CLASS_OSCILLATE,
    CLASS_AIM,
    CLASS_GROUND_CONFORM,
    CLASS_SCALE,
} class_kind_t;

typedef struct {
    const char *name, *fallback;
    double low, high;    // of a number
    const char *at_most; // the mean that a variance is held to
} class_field_t;

typedef struct engine_class {
    const char *name;
    class_kind_t kind;
    bool complete; // every field is listed, so that any other is a mistake
    const struct engine_class *base;
    const class_field_t *fields; // those that are read; ends with {0}
    const char *lost;            // those that change the picture in a way that a preset cannot
    const char *others;          // both are words with spaces between
} engine_class_t;

// Names ignore letter case, and a class may be NULL.
const engine_class_t *engine_class_find(const char *name);
const class_field_t *engine_class_field(const engine_class_t *class, const char *name);
bool engine_class_has(const engine_class_t *class, const char *name);
bool engine_class_derives(const engine_class_t *class, const engine_class_t *base);
class_kind_t engine_class_kind(const engine_class_t *class);

// Ends with NULL.
const char *const *engine_class_names(arena_t *arena, const engine_class_t *class);

static inline bool class_is_emitter(class_kind_t kind) {
    return kind >= CLASS_EMITTER && kind <= CLASS_PATH_EMITTER;
}
