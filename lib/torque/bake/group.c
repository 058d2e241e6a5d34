#include "torque/bake/group.h"

#include <stdio.h>
#include <stdlib.h>

enum { KEY_SIZE = 48 };

// The groups of one pool, in the order of drawing. The engine never orients two-pass particles.
typedef enum { SLOT_SUBTRACT, SLOT_TWO_PASS, SLOT_SORTED, SLOT_COUNT } slot_t;

typedef struct {
    arena_t *arena;
    const scene_t *scene;
    group_set_t set;
} sorter_t;

static const char *user_key(char key[KEY_SIZE], const void *user, const look_t *look) {
    snprintf(key, KEY_SIZE, "%p %p", user, (const void *)look);
    return key;
}

sprite_type_t *groups_find_type(const group_set_t *set, const effect_t *effect, const look_t *look) {
    char key[KEY_SIZE];
    return name_table_find(&set->by_user, user_key(key, effect, look));
}

static void remember(sorter_t *sorter, const void *user, sprite_type_t *type) {
    name_table_set(sorter->arena, &sorter->set.by_user,
                   user_key(ARENA_NEW(sorter->arena, char, KEY_SIZE), user, type->tone.look), type);
}

static bool lies_flat(const look_t *look, const particle_settings_t *kind) {
    return look->settings->facing == FACING_GROUND && !(kind && particle_is_aligned(kind));
}

static void add_type(sorter_t *sorter, draw_group_t *group, const instance_t *instance, const look_t *look,
                     const particle_settings_t *kind) {
    char key[KEY_SIZE];
    if (groups_find_type(&sorter->set, instance->effect, look))
        return;
    sprite_type_t *type = name_table_find(&sorter->set.by_user, user_key(key, group, look));
    if (!type || (kind && kind->stretch > 0)) {
        const bool ribbon = instance->effect->settings->type == EFFECT_RIBBON;
        type = ARENA_NEW(sorter->arena, sprite_type_t, 1);
        *type = (sprite_type_t){{look, kind, .pool = group->pool},
                                group,
                                instance,
                                .oriented = kind && particle_is_aligned(kind),
                                .flat = !ribbon && lies_flat(look, kind),
                                .ribbon = ribbon};
        ARRAY_PUSH(sorter->arena, &group->types, type);
        remember(sorter, group, type);
    }
    remember(sorter, instance->effect, type);
}

static draw_group_t *new_group(const sorter_t *sorter, const pool_t *pool) {
    draw_group_t *group = ARENA_NEW(sorter->arena, draw_group_t, 1);
    group->pool = pool;
    return group;
}

static void add_emitter(sorter_t *sorter, draw_group_t *slots[SLOT_COUNT], const instance_t *instance) {
    const emitter_settings_t *emitter = &instance->effect->settings->emitter;
    const double seconds = fmin(instance->end - instance->start, instance->effect->longest);
    for (size_t i = 0; i < emitter->particles.count; i++) {
        const look_t *look = &sorter->scene->looks[emitter->particles.items[i].index];
        const particle_settings_t *kind =
            &sorter->scene->settings.particles.items[emitter->particles.items[i].index];
        if (lies_flat(look, kind))
            continue;
        const bool two_pass = slots[0]->pool->settings.mode == POOL_TWO_PASS && !particle_is_aligned(kind);
        draw_group_t *group = slots[look->settings->blend == BLEND_SUBTRACT ? SLOT_SUBTRACT
                                    : two_pass                              ? SLOT_TWO_PASS
                                                                            : SLOT_SORTED];
        group->particles +=
            (instance->burst + emitter_rate(emitter) * seconds) / (double)emitter->particles.count;
        add_type(sorter, group, instance, look, kind);
    }
}

// Premultiplied texels can stand for alpha and additive ones too, so one pool can sort all three together.
static draw_style_t style_of(const draw_group_t *group) {
    bool covers = false;
    for (size_t i = 0; i < group->types.count; i++)
        covers |= blend_covers(group->types.items[i]->tone.look->settings->blend);
    if (group->types.items[0]->tone.look->settings->blend == BLEND_SUBTRACT)
        return STYLE_SUBTRACTIVE;
    return covers ? STYLE_PREMULTIPLIED : STYLE_ADDITIVE;
}

static void finish_group(sorter_t *sorter, draw_group_t *group, bool two_pass) {
    if (group->types.count == 0)
        return;
    group->style = two_pass ? STYLE_TWO_PASS : style_of(group);
    group->rank = (uint32_t)sorter->set.groups.count;
    ARRAY_PUSH(sorter->arena, &sorter->set.groups, group);
    for (size_t i = 0; i < group->types.count; i++) {
        sprite_type_t *type = group->types.items[i];
        type->index = (uint32_t)sorter->set.types.count;
        type->tone.style = group->style;
        tone_start(&type->tone, sorter->scene);
        ARRAY_PUSH(sorter->arena, &sorter->set.types, type);
    }
}

static void add_flat_type(sorter_t *sorter, const pool_t *pool, const instance_t *instance,
                          const look_t *look, const particle_settings_t *kind) {
    if (!lies_flat(look, kind) || groups_find_type(&sorter->set, instance->effect, look))
        return;
    draw_group_t *group = new_group(sorter, pool);
    group->glow = kind ? NULL : instance->effect;
    add_type(sorter, group, instance, look, kind);
    finish_group(sorter, group, false);
}

// Each has a group to itself, under all the rest.
static void add_flat_types(sorter_t *sorter, const pool_t *pool) {
    for (size_t i = 0; i < pool->members.count; i++) {
        const instance_t *instance = pool->members.items[i];
        const effect_settings_t *effect = instance->effect->settings;
        if (effect->type == EFFECT_GLOW)
            add_flat_type(sorter, pool, instance, &instance->effect->look, NULL);
        for (size_t j = 0; j < effect->emitter.particles.count; j++) {
            const uint32_t index = effect->emitter.particles.items[j].index;
            add_flat_type(sorter, pool, instance, &sorter->scene->looks[index],
                          &sorter->scene->settings.particles.items[index]);
        }
    }
}

static void add_pool(sorter_t *sorter, const pool_t *pool) {
    const instance_list_t members = pool->members;
    draw_group_t *slots[SLOT_COUNT];
    for (slot_t slot = 0; slot < SLOT_COUNT; slot++)
        slots[slot] = new_group(sorter, pool);
    for (size_t i = 0; i < members.count; i++)
        if (members.items[i]->effect->settings->type == EFFECT_EMITTER)
            add_emitter(sorter, slots, members.items[i]);
    for (slot_t slot = 0; slot < SLOT_COUNT; slot++)
        finish_group(sorter, slots[slot], slot == SLOT_TWO_PASS);
    for (size_t i = 0; i < members.count; i++) {
        const effect_t *effect = members.items[i]->effect;
        if (effect->settings->type == EFFECT_EMITTER || groups_find_type(&sorter->set, effect, &effect->look))
            continue;
        draw_group_t *group = new_group(sorter, pool);
        group->glow = effect;
        add_type(sorter, group, members.items[i], &effect->look, NULL);
        finish_group(sorter, group, false);
    }
}

// The preview's order for a camera that is as far from the bounds of one pool as from another's.
static int back_to_front(const void *first, const void *second) {
    const pool_t *a = *(const pool_t *const *)first, *b = *(const pool_t *const *)second;
    if (a->settings.has_bounds != b->settings.has_bounds)
        return a->settings.has_bounds ? -1 : 1;
    if (a->settings.priority != b->settings.priority)
        return a->settings.priority < b->settings.priority ? -1 : 1;
    return (a > b) - (a < b);
}

group_set_t groups_create(arena_t *arena, const scene_t *scene) {
    sorter_t sorter = {arena, .scene = scene};
    const pool_t **pools = ARENA_NEW(arena, const pool_t *, scene->pools.count);
    for (size_t i = 0; i < scene->pools.count; i++)
        pools[i] = &scene->pools.items[i];
    qsort((void *)pools, scene->pools.count, sizeof(const pool_t *), back_to_front);
    for (size_t i = 0; i < scene->pools.count; i++)
        add_flat_types(&sorter, pools[i]);
    for (size_t i = 0; i < scene->pools.count; i++)
        add_pool(&sorter, pools[i]);
    return sorter.set;
}
