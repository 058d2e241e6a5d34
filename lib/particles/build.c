#include "particles/build.h"

#include "particles/physics/debris.h"
#include "particles/scene/capacity.h"
#include "particles/scene/instance.h"
#include "particles/scene/texture_cache.h"
#include "particles/scene/timetable.h"
#include "particles/scene/validate.h"
#include "particles/sim/carrier.h"
#include "particles/sim/motion.h"
#include "particles/sim/spawner.h"

typedef struct {
    arena_t *arena;
    scene_t *scene;
    texture_cache_t textures;
    silhouette_cache_t silhouettes;
    diag_t *diag;
    status_t status;
} scene_builder_t;

static void note_status(scene_builder_t *builder, status_t status) {
    builder->status = status_first(builder->status, status);
}

// An effect's random numbers are keyed by its name, or else by its type and its particle or path. So they
// stay the same when its values are tuned, or when different effects are added or removed.
static uint64_t identity_of(const effect_settings_t *effect) {
    if (effect->name)
        return random_mix_text(0, effect->name);
    const char *subject = effect->path.name ? effect->path.name : "";
    if (effect->type == EFFECT_EMITTER)
        subject = effect->emitter.particles.items[0].name;
    return random_mix_text(random_mix(1, effect->type), subject);
}

// An emitter with bounds or a priority gets a pool of its own.
static uint32_t pool_of(scene_builder_t *builder, const effect_settings_t *effect) {
    const emitter_settings_t *emitter = &effect->emitter;
    if (effect->pool.name)
        return effect->pool.index;
    if (!emitter->has_bounds && !emitter->has_priority)
        return SHARED_POOL;
    const pool_t lone = {
        .name = effect->name ? effect->name : effect->origin.place.key,
        .settings = {.bounds = emitter->bounds,
                     .has_bounds = emitter->has_bounds,
                     .priority = emitter->priority},
    };
    ARRAY_PUSH(builder->arena, &builder->scene->pools, lone);
    return (uint32_t)builder->scene->pools.count - 1;
}

static void prepare_emitter(scene_builder_t *builder, effect_t *effect) {
    const scene_t *scene = builder->scene;
    const effect_settings_t *settings = effect->settings;
    for (size_t i = 0; i < settings->emitter.particles.count; i++) {
        const particle_settings_t *kind =
            &scene->settings.particles.items[settings->emitter.particles.items[i].index];
        effect->longest = MAX(effect->longest, kind->life.high);
        effect->has_patches |= kind->look.facing != FACING_CAMERA;
    }
    const silhouette_t *silhouette = NULL;
    if (settings->emitter.shape == EMITTER_IMAGE)
        note_status(builder, silhouette_find(&builder->silhouettes, settings, &silhouette, builder->diag));
    effect->pace = pace_create(builder->arena, settings->emitter.rate);
    effect->spawner = spawner_create(
        builder->arena, &settings->emitter,
        settings->path.name ? scene->routes[settings->path.index] : (route_list_t){0}, silhouette);
}

static const effect_t *prepare_effects(scene_builder_t *builder, effect_list_t list) {
    effect_t *effects = ARENA_NEW(builder->arena, effect_t, list.count);
    uint64_t *identities = ARENA_NEW(builder->arena, uint64_t, list.count);
    for (size_t i = 0; i < list.count; i++) {
        const effect_settings_t *settings = &list.items[i];
        identities[i] = identity_of(settings);
        uint64_t earlier_alike = 0;
        for (size_t j = 0; j < i; j++)
            earlier_alike += identities[j] == identities[i];
        effect_t *effect = &effects[i];
        *effect = (effect_t){.settings = settings,
                             .key = random_mix(identities[i], earlier_alike),
                             .pool = pool_of(builder, settings),
                             .has_patches =
                                 settings->type == EFFECT_RIBBON || settings->glow.facing != FACING_CAMERA,
                             .longest = settings->ribbon.length};
        if (settings->type == EFFECT_EMITTER)
            prepare_emitter(builder, effect);
        if (settings->type == EFFECT_GLOW || settings->type == EFFECT_RIBBON)
            note_status(builder,
                        texture_cache_add_look(&builder->textures, &settings->glow, settings->origin.place,
                                               &effect->look, builder->diag));
        effect->color = curve_resolve_transparent(builder->arena, settings->light.color);
        effect->carried.items = prepare_effects(builder, settings->effects);
        effect->carried.count = settings->effects.count;
    }
    return effects;
}

static status_t draw_routes(arena_t *arena, scene_t *scene, diag_t *diag) {
    const scene_settings_t *settings = &scene->settings;
    route_list_t *routes = ARENA_NEW(arena, route_list_t, settings->paths.count);
    status_t status = STATUS_OK;
    for (size_t i = 0; i < settings->paths.count; i++)
        status = status_first(
            status, path_draw(arena, &settings->paths.items[i], settings->seed, 0, &routes[i], diag));
    scene->routes = routes;
    return status;
}

// The preset's named paths, particle types and pools.
static void prepare_named(scene_builder_t *builder) {
    scene_t *scene = builder->scene;
    const scene_settings_t *settings = &scene->settings;
    note_status(builder, draw_routes(builder->arena, scene, builder->diag));
    look_t *looks = ARENA_NEW(builder->arena, look_t, settings->particles.count);
    for (size_t i = 0; i < settings->particles.count; i++) {
        const particle_settings_t *kind = &settings->particles.items[i];
        note_status(builder, texture_cache_add_look(&builder->textures, &kind->look, kind->origin.place,
                                                    &looks[i], builder->diag));
    }
    scene->looks = looks;
    for (size_t i = 0; i < settings->pools.count; i++) {
        const pool_settings_t *pool = &settings->pools.items[i];
        ARRAY_PUSH(builder->arena, &scene->pools, (pool_t){.name = pool->origin.name, .settings = *pool});
    }
}

static void prepare_hosts(scene_builder_t *builder) {
    const scene_settings_t *settings = &builder->scene->settings;
    effect_t *hosts = ARENA_NEW(builder->arena, effect_t, settings->particles.count);
    for (size_t i = 0; i < settings->particles.count; i++) {
        const particle_settings_t *kind = &settings->particles.items[i];
        effect_settings_t *own = ARENA_NEW(builder->arena, effect_settings_t, 1);
        *own = (effect_settings_t){kind->origin, EFFECT_MOORING, .count = 1};
        hosts[i] = (effect_t){own, .carried = {prepare_effects(builder, kind->effects), kind->effects.count}};
    }
    builder->scene->hosts = hosts;
}

static bool only_adds(const scene_t *scene, const effect_settings_t *effect) {
    for (size_t i = 0; i < effect->emitter.particles.count; i++)
        if (scene->settings.particles.items[effect->emitter.particles.items[i].index].look.blend != BLEND_ADD)
            return false;
    return effect->type == EFFECT_EMITTER || effect->glow.blend == BLEND_ADD;
}

static void join_pool(arena_t *arena, scene_t *scene, const instance_t *instance) {
    pool_t *pool = &scene->pools.items[scene_pool_index(scene, instance->effect)];
    if (pool->members.count == 0) {
        const bounds_t bounds = pool->settings.bounds;
        const vec3_t middle = vec3_lerp(bounds.low, bounds.high, 0.5);
        pool->core = pool->settings.has_bounds ? (vec3_t){middle.x, middle.y, bounds.low.z}
                                               : instance_pose(instance, instance->start).position;
        pool->only_adds = true;
    }
    pool->only_adds = pool->only_adds && only_adds(scene, instance->effect->settings);
    ARRAY_PUSH(arena, &pool->members, instance);
}

// If so, how many instances it has is only known once they are made.
static bool particles_have_effects(const scene_t *scene) {
    for (size_t i = 0; i < scene->settings.particles.count; i++)
        if (scene->hosts[i].carried.count > 0)
            return true;
    return false;
}

static status_t make_instances(arena_t *arena, scene_t *scene, size_t room, diag_t *diag) {
    instance_t *instances = instance_expand(arena, scene, room);
    TRY(debris_throw(arena, scene, instances, diag));
    scene->movers = movers_create(arena, scene);
    return carriers_expand(arena, scene, instances, diag);
}

static status_t place_instances(arena_t *arena, scene_t *scene, size_t room, diag_t *diag) {
    TRY(make_instances(arena, scene, room, diag));
    const instance_t *instances = scene->instances.items;
    TRY(capacity_bound(arena, scene, diag));
    for (size_t i = 0; i < scene->instances.count; i++) {
        const effect_kind_t type = instances[i].effect->settings->type;
        // The effects are this file's own, and are only const to the instances.
        if (type == EFFECT_GLOW && instance_fills_loop(scene, &instances[i]))
            look_fit_loop(arena, (look_t *)&instances[i].effect->look, scene->duration);
        if (effect_has_sprites(type))
            join_pool(arena, scene, &instances[i]);
        else if (type != EFFECT_MOORING)
            ARRAY_PUSH(arena, &scene->props, &instances[i]);
    }
    timetables_build(arena, scene);
    return STATUS_OK;
}

status_t scene_build(preset_t *preset, const scene_t **built, diag_t *diag) {
    arena_t *arena = preset->arena;
    scene_t *scene = ARENA_NEW(arena, scene_t, 1);
    const scene_settings_t *settings = &scene->settings;
    TRY(preset_read(preset, &scene_type, &scene->settings, diag));
    TRY(validate_settings(arena, settings, diag));
    capacity_tally_t copies = {0};
    TRY(capacity_count(settings, &copies, diag));
    scene->frame_count = (uint32_t)MAX(round(settings->duration * settings->fps), 1);
    scene->duration = settings->loop ? scene->frame_count / settings->fps : settings->duration;

    scene_builder_t builder = {
        .arena = arena,
        .scene = scene,
        .textures = {preset, .passing = arena_child(arena), .materials.threads = preset->threads},
        .silhouettes = {.preset = preset},
        .diag = diag};
    prepare_named(&builder);
    scene->effects.items = prepare_effects(&builder, settings->effects);
    scene->effects.count = settings->effects.count;
    prepare_hosts(&builder);
    ARRAY_PUSH(arena, &scene->pools, (pool_t){.name = "shared"});
    scene->cells.items = builder.textures.cells.items;
    scene->cells.count = builder.textures.cells.count;
    scene->materials.items = builder.textures.materials.materials.items;
    scene->materials.count = builder.textures.materials.materials.count;
    scene->texture_bytes = builder.textures.kept_bytes + material_list_bytes(&builder.textures.materials) +
                           builder.silhouettes.spots * sizeof(spot_t);
    arena_reset(builder.textures.passing);
    TRY(builder.status);
    TRY(place_instances(
        arena, scene, particles_have_effects(scene) ? SCENE_MAX_INSTANCES : (size_t)copies.instances, diag));
    *built = scene;
    return STATUS_OK;
}

// Copies the effects, and puts the emitters that lie along paths on the scene's own routes.
static const effect_t *reroute_effects(arena_t *arena, const scene_t *scene, const effect_t *effects,
                                       size_t count) {
    effect_t *copies = ARENA_NEW(arena, effect_t, count);
    for (size_t i = 0; i < count; i++) {
        const effect_settings_t *settings = effects[i].settings;
        copies[i] = effects[i];
        if (settings->type == EFFECT_EMITTER && settings->path.name)
            copies[i].spawner =
                spawner_create(arena, &settings->emitter, scene->routes[settings->path.index], NULL);
        copies[i].carried.items =
            reroute_effects(arena, scene, effects[i].carried.items, effects[i].carried.count);
    }
    return copies;
}

// Hundreds of seeds cannot each keep room for the most instances that there may be.
static status_t count_instances(arena_t *arena, scene_t trial, size_t *count, diag_t *diag) {
    capacity_tally_t listed = {0};
    TRY(capacity_count(&trial.settings, &listed, diag));
    *count = (size_t)listed.instances;
    if (!particles_have_effects(&trial))
        return STATUS_OK;
    arena_t *scratch = arena_child(arena);
    TRY(make_instances(scratch, &trial, SCENE_MAX_INSTANCES, diag));
    *count = trial.instances.count;
    arena_reset(scratch);
    return STATUS_OK;
}

status_t scene_reseed(arena_t *arena, const scene_t *model, uint32_t seed, const scene_t **built,
                      diag_t *diag) {
    scene_t *scene = ARENA_NEW(arena, scene_t, 1);
    *scene = *model;
    scene->settings.seed = seed;
    TRY(draw_routes(arena, scene, diag));
    scene->effects.items = reroute_effects(arena, scene, model->effects.items, model->effects.count);
    scene->hosts = reroute_effects(arena, scene, model->hosts, model->settings.particles.count);
    scene->props = (instance_list_t){0};
    scene->pools.items = ARENA_NEW(arena, pool_t, model->pools.count);
    for (size_t i = 0; i < model->pools.count; i++)
        scene->pools.items[i] =
            (pool_t){.name = model->pools.items[i].name, .settings = model->pools.items[i].settings};
    size_t room;
    TRY(count_instances(arena, *scene, &room, diag));
    TRY(place_instances(arena, scene, room, diag));
    *built = scene;
    return STATUS_OK;
}
