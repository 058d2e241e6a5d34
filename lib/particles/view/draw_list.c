#include "particles/view/draw_list.h"

#include "base/parallel.h"
#include "particles/scene/instance.h"
#include "particles/sim/emitter.h"
#include "particles/view/cloud.h"
#include "particles/view/project.h"
#include "particles/view/sort.h"

#include <stdlib.h>
#include <string.h>

// Starting a thread costs about as much as BIRTHS_A_THREAD births.
enum { BIRTHS_A_JOB = 16 * BATCH_SIZE, BIRTHS_A_THREAD = 4096 };

// Some births of one instance, with room for their sprites and for the indices of those that are shown.
typedef struct {
    const instance_t *instance;
    const pool_t *pool;
    double time;
    births_t births;
    uint32_t first_sprite;
    uint32_t alive, shown;
    cloud_t cloud;
} birth_job_t;

typedef struct {
    const pool_t *pool;
    double distance;
} ranked_pool_t;

struct draw_list_builder {
    arena_t *arena;
    const scene_t *scene;
    uint32_t threads;
    const camera_t *camera;
    ranked_pool_t *ranked;
    ARRAY_OF(birth_job_t) jobs;
    ARRAY_OF(sprite_t) sprites;
    ARRAY_OF(uint32_t) order;
    ARRAY_OF(uint64_t) sort_scratch;
    draw_list_t list;
};

draw_list_builder_t *draw_list_builder_create(arena_t *arena, const scene_t *scene, uint32_t threads) {
    draw_list_builder_t *builder = ARENA_NEW(arena, draw_list_builder_t, 1);
    *builder = (draw_list_builder_t){.arena = arena,
                                     .scene = scene,
                                     .threads = threads,
                                     .ranked = ARENA_NEW(arena, ranked_pool_t, scene->pools.count)};
    return builder;
}

static double distance_to(const pool_settings_t *pool, vec3_t eye) {
    if (!pool->has_bounds)
        return 0;
    const vec3_t low = pool->bounds.low, high = pool->bounds.high;
    return vec3_distance(
        eye, (vec3_t){CLAMP(eye.x, low.x, high.x), CLAMP(eye.y, low.y, high.y), CLAMP(eye.z, low.z, high.z)});
}

static int in_drawing_order(const void *first, const void *second) {
    const ranked_pool_t *a = first, *b = second;
    if (a->distance != b->distance)
        return a->distance > b->distance ? -1 : 1;
    if (a->pool->settings.priority != b->pool->settings.priority)
        return a->pool->settings.priority < b->pool->settings.priority ? -1 : 1;
    return (a->pool > b->pool) - (a->pool < b->pool);
}

static void rank_pools(draw_list_builder_t *builder) {
    const scene_t *scene = builder->scene;
    for (size_t i = 0; i < scene->pools.count; i++) {
        const pool_t *pool = &scene->pools.items[i];
        builder->ranked[i] = (ranked_pool_t){pool, distance_to(&pool->settings, builder->list.view.eye)};
    }
    qsort(builder->ranked, scene->pools.count, sizeof *builder->ranked, in_drawing_order);
}

// Older particles come first, so at one depth a newer one is in front.
static void plan_jobs(draw_list_builder_t *builder, const pool_t *pool, const instance_t *instance,
                      double time) {
    const rounds_t rounds = instance_rounds(builder->scene, instance, time);
    for (uint32_t round = 0; round < rounds.count; round++) {
        const double own_time = rounds.latest - round * builder->scene->duration;
        const births_t alive = emitter_alive(instance, own_time);
        for (uint64_t done = 0; done < alive.count; done += BIRTHS_A_JOB) {
            const births_t births = {alive.first + done, MIN(alive.count - done, BIRTHS_A_JOB)};
            ARRAY_PUSH(builder->arena, &builder->jobs,
                       (birth_job_t){.instance = instance,
                                     .pool = pool,
                                     .time = own_time,
                                     .births = births,
                                     .first_sprite = (uint32_t)builder->sprites.count});
            builder->sprites.count += births.count;
        }
    }
}

typedef struct {
    const draw_list_builder_t *builder;
    birth_job_t job;
    bool shown[BIRTHS_A_JOB];
} job_run_t;

static void take_batch(void *context, const particle_batch_t *batch) {
    job_run_t *running = context;
    birth_job_t *job = &running->job;
    const draw_list_builder_t *builder = running->builder;
    job->alive += batch->count;
    if (job->pool->settings.mode != POOL_SORTED)
        cloud_measure(&job->cloud, &builder->list.view, job->instance->effect->settings, batch);
    project_batch(&builder->list.view, builder->camera->settings, batch,
                  (slots_t){job->births.first, &builder->sprites.items[job->first_sprite], running->shown});
}

static void run_job(void *context, uint32_t worker, uint32_t index) {
    (void)worker;
    const draw_list_builder_t *builder = context;
    birth_job_t *job = &builder->jobs.items[index];
    job_run_t running = {.builder = builder, .job = *job};
    emitter_visit(builder->scene, job->instance, job->time, job->births, take_batch, &running);
    const uint32_t first = job->first_sprite, count = (uint32_t)job->births.count;
    uint32_t *order = builder->order.items + first, shown = 0;
    for (uint32_t slot = 0; slot < count; slot++) {
        order[shown] = first + slot;
        shown += running.shown[slot];
    }
    *job = running.job;
    job->shown = shown;
}

static bool needs_sorting(const pool_t *pool, order_t order) {
    if (order != ORDER_TO_DRAW)
        return order == ORDER_ALL_POOLS;
    return pool->settings.mode == POOL_SOFT || (pool->settings.mode == POOL_SORTED && !pool->only_adds);
}

// Makes a layer of the jobs of one pool.
static void add_layer(draw_list_builder_t *builder, const birth_job_t *first, const birth_job_t *end,
                      order_t wanted) {
    static const layer_mode_t modes[] = {
        [POOL_SORTED] = LAYER_SORTED, [POOL_TWO_PASS] = LAYER_TWO_PASS, [POOL_SOFT] = LAYER_SOFT};
    const pool_t *pool = first->pool;
    sprite_t *sprites = builder->sprites.items;
    uint32_t *order = builder->order.items + first->first_sprite, count = 0;
    cloud_t cloud = {0};
    for (const birth_job_t *job = first; job < end; job++)
        cloud_merge(&cloud, &job->cloud);
    for (const birth_job_t *job = first; job < end; job++) {
        memmove(&order[count], &builder->order.items[job->first_sprite], job->shown * sizeof *order);
        if (pool->settings.mode == POOL_TWO_PASS)
            cloud_light(&cloud, &builder->list.view, pool, job->instance->effect->settings, sprites,
                        &order[count], job->shown);
        count += job->shown;
        builder->list.alive += job->alive;
    }
    if (count == 0)
        return;
    if (count > 1 && needs_sorting(pool, wanted)) {
        ARRAY_RESERVE(builder->arena, &builder->sort_scratch, 2 * (size_t)count);
        sort_far_to_near(sprites, order, count, builder->sort_scratch.items);
    }
    ARRAY_PUSH(builder->arena, &builder->list.pools, pool);
    ARRAY_PUSH(builder->arena, &builder->list.layers,
               (layer_t){.mode = modes[pool->settings.mode],
                         .sprites = sprites,
                         .order = order,
                         .count = count,
                         .base = color_to_rgba(pool->settings.base),
                         .blur = pool->settings.has_blur ? (float)pool->settings.blur : cloud_blur(&cloud)});
}

const draw_list_t *draw_list_build(draw_list_builder_t *builder, const camera_t *camera, double time,
                                   order_t order) {
    draw_list_t *list = &builder->list;
    builder->camera = camera;
    builder->jobs.count = builder->sprites.count = list->layers.count = list->pools.count = list->alive = 0;
    list->view = camera_view(builder->scene, camera, time);
    rank_pools(builder);
    for (size_t i = 0; i < builder->scene->pools.count; i++) {
        const pool_t *pool = builder->ranked[i].pool;
        for (size_t j = 0; j < pool->members.count; j++)
            plan_jobs(builder, pool, pool->members.items[j], time);
    }
    ARRAY_RESERVE(builder->arena, &builder->sprites, builder->sprites.count);
    ARRAY_RESERVE(builder->arena, &builder->order, builder->sprites.count);
    const uint32_t threads = (uint32_t)MIN(builder->threads, builder->sprites.count / BIRTHS_A_THREAD + 1);
    parallel_for(threads, (uint32_t)builder->jobs.count, run_job, builder);
    const birth_job_t *jobs = builder->jobs.items;
    for (size_t first = 0, end = 0; first < builder->jobs.count; first = end) {
        while (end < builder->jobs.count && jobs[end].pool == jobs[first].pool)
            end++;
        add_layer(builder, &jobs[first], &jobs[end], order);
    }
    return list;
}
