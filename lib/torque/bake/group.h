// Sorts a scene's sprites into the groups that the engine can draw at once, with one style and one texture.
#pragma once

#include "base/name_table.h"
#include "torque/bake/tone.h"

typedef struct draw_group draw_group_t;

// A look in a group.
typedef struct {
    tone_t tone;
    const draw_group_t *group;
    const instance_t *user; // the first; streaks depend on its speed, so they are not shared between effects
    bool oriented;          // the engine turns it to its velocity
    bool flat;              // the engine lays it level, which it does only outside a pool
    bool ribbon;            // the engine joins its particles into a strip, also only outside a pool
    uint32_t index;         // in the set
} sprite_type_t;

struct draw_group {
    const pool_t *pool;
    draw_style_t style;
    const effect_t *glow; // a glow or a ribbon has a group to itself
    ARRAY_OF(sprite_type_t *) types;
    double particles; // the most that may be alive
    uint32_t rank;    // its place in the order of drawing
};

typedef struct {
    ARRAY_OF(draw_group_t *) groups; // in the order of drawing
    ARRAY_OF(sprite_type_t *) types;
    name_table_t by_user;
} group_set_t;

group_set_t groups_create(arena_t *arena, const scene_t *scene);

// The type that an emitter, a glow or a ribbon draws a look with.
sprite_type_t *groups_find_type(const group_set_t *set, const effect_t *effect, const look_t *look);
