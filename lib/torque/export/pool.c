#include "torque/export/pool.h"

#include "torque/engine/engine.h"
#include "torque/export/limitation.h"
#include "torque/export/sheet.h"

draw_group_t *export_group_of(const exporter_t *exporter, const effect_t *effect, blend_t blend) {
    return &exporter->groups[scene_pool_index(exporter->scene, effect) * BLEND_COUNT + blend];
}

static void gather_emitter(exporter_t *exporter, const instance_t *instance, bool is_new) {
    const emitter_settings_t *emitter = &instance->effect->settings->emitter;
    const double alive = emitter->burst + emitter_rate(emitter) * fmin(instance->end - instance->start,
                                                                       instance->effect->longest);
    for (size_t i = 0; i < emitter->particles.count; i++) {
        const look_t *look = &exporter->scene->looks[emitter->particles.items[i].index];
        draw_group_t *group = export_group_of(exporter, instance->effect, look->settings->blend);
        group->particles += alive / (double)emitter->particles.count;
        if (is_new)
            ARRAY_PUSH(exporter->arena, &group->looks, look);
    }
}

// The pool's place in the drawing order, by priority, among the pools that have particles.
static uint32_t rank_of(const scene_t *scene, const pool_t *pool) {
    uint32_t rank = 0;
    for (const pool_t *other = scene->pools.items; other < scene->pools.items + scene->pools.count; other++) {
        const uint32_t ours = pool->settings.priority, theirs = other->settings.priority;
        rank += other->members.count > 0 && (theirs < ours || (theirs == ours && other < pool));
    }
    return rank;
}

static const char *write_pool(exporter_t *exporter, const draw_group_t *group) {
    const pool_settings_t *settings = &group->pool->settings;
    block_builder_t block = writer_begin(&exporter->writer, "afxParticlePoolData");
    block_text(&block, "poolType", group->two_pass ? "two-pass" : "normal");
    if (group->two_pass) {
        block_numbers(&block, "baseColor",
                      (double[]){settings->base.r, settings->base.g, settings->base.b, settings->base.a}, 4);
        block_number(&block, "blendWeight", settings->weight);
    }
    // Pools that are alike are still different pools.
    block.distinct = true;
    return writer_end(&exporter->writer, &block, writer_stem(&exporter->writer, group->pool->name), "Pool");
}

static status_t write_groups(exporter_t *exporter, const pool_t *pool, draw_group_t *groups) {
    const scene_t *scene = exporter->scene;
    const pool_mode_t mode = pool->settings.mode;
    const bool shared = pool == scene_shared_pool(scene);
    const origin_t *origin = pool->settings.origin.name ? &pool->settings.origin
                                                        : &pool->members.items[0]->effect->settings->origin;
    const char *pool_block = NULL;
    uint32_t blends = 0;
    for (blend_t blend = 0; blend < BLEND_COUNT; blend++) {
        draw_group_t *group = &groups[blend];
        if (group->looks.count == 0)
            continue;
        // These blends give the same picture in any order, so they need a pool only for its place among
        // others.
        const bool orderless = blend == BLEND_ADD || blend == BLEND_SUBTRACT;
        group->pool = pool;
        group->blend = blend;
        group->pooled = !orderless || (!shared && mode != POOL_TWO_PASS);
        group->two_pass = group->pooled && mode == POOL_TWO_PASS;
        group->sort_priority = engine_sort_priority(rank_of(scene, pool));
        TRY(export_sheet(exporter, group->looks, origin->place, &group->sheet));
        if (group->pooled && !pool_block)
            pool_block = write_pool(exporter, group);
        group->pool_block = pool_block;
        limitation_note(
            exporter, ++blends > 1, origin, NULL,
            "Torque3D draws a pool with one blend, so the particles of each blend are sorted apart");
        limitation_note(exporter, group->pooled && group->particles > ENGINE_MAX_DRAWN, origin, NULL,
                        "the pool may hold more than the 16384 particles that Torque3D draws at once");
        limitation_note(exporter, mode == POOL_SOFT, origin, "mode",
                        "Torque3D has no soft pools; this one is sorted");
        limitation_note(exporter, group->two_pass, origin, "mode",
                        "Torque3D fades two-pass smoke from the camera, not from the cloud's front, so it "
                        "darkens with distance");
    }
    return STATUS_OK;
}

status_t export_groups(exporter_t *exporter) {
    const scene_t *scene = exporter->scene;
    exporter->groups = ARENA_NEW(exporter->arena, draw_group_t, scene->pools.count * BLEND_COUNT);
    for (size_t i = 0; i < scene->pools.count; i++) {
        const instance_list_t members = scene->pools.items[i].members;
        for (size_t j = 0; j < members.count; j++)
            if (members.items[j]->effect->settings->type == EFFECT_EMITTER)
                gather_emitter(exporter, members.items[j],
                               j == 0 || members.items[j]->effect != members.items[j - 1]->effect);
        if (members.count > 0)
            TRY(write_groups(exporter, &scene->pools.items[i], &exporter->groups[i * BLEND_COUNT]));
    }
    return STATUS_OK;
}
