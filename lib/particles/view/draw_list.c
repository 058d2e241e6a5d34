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
} job_t;

typedef struct {
    const pool_t *pool;
    double distance;
} ranked_pool_t;

struct stage {
    arena_t *arena;
    const scene_t *scene;
    uint32_t threads;
    const camera_t *camera;
    ranked_pool_t *ranked;
    ARRAY_OF(job_t) jobs;
    ARRAY_OF(sprite_t) sprites;
    ARRAY_OF(uint32_t) order;
    ARRAY_OF(uint64_t) sort_scratch;
    draw_list_t staged;
};

draw_list_builder_t *draw_list_builder_create(arena_t *arena, const scene_t *scene, uint32_t threads) {
    draw_list_builder_t *stage = ARENA_NEW(arena, draw_list_builder_t, 1);
    *stage = (draw_list_builder_t){.arena = arena,
                                   .scene = scene,
                                   .threads = threads,
                                   .ranked = ARENA_NEW(arena, ranked_pool_t, scene->pools.count)};
    return stage;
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

static void rank_pools(draw_list_builder_t *stage) {
    const scene_t *scene = stage->scene;
    for (size_t i = 0; i < scene->pools.count; i++) {
        const pool_t *pool = &scene->pools.items[i];
        stage->ranked[i] = (ranked_pool_t){pool, distance_to(&pool->settings, stage->staged.view.eye)};
    }
    qsort(stage->ranked, scene->pools.count, sizeof *stage->ranked, in_drawing_order);
}

// Older particles come first, so at one depth a newer one is in front.
static void plan_jobs(draw_list_builder_t *stage, const pool_t *pool, const instance_t *instance,
                      double time) {
    const rounds_t rounds = instance_rounds(stage->scene, instance, time);
    for (uint32_t round = 0; round < rounds.count; round++) {
        const double own_time = rounds.latest - round * stage->scene->duration;
        const births_t alive = emitter_alive(instance, own_time);
        for (uint64_t done = 0; done < alive.count; done += BIRTHS_A_JOB) {
            const births_t births = {alive.first + done, MIN(alive.count - done, BIRTHS_A_JOB)};
            ARRAY_PUSH(stage->arena, &stage->jobs,
                       (job_t){.instance = instance,
                               .pool = pool,
                               .time = own_time,
                               .births = births,
                               .first_sprite = (uint32_t)stage->sprites.count});
            stage->sprites.count += births.count;
        }
    }
}

typedef struct {
    const draw_list_builder_t *stage;
    job_t job;
    bool shown[BIRTHS_A_JOB];
} running_t;

static void take_batch(void *context, const batch_t *batch) {
    running_t *running = context;
    job_t *job = &running->job;
    const draw_list_builder_t *stage = running->stage;
    job->alive += batch->count;
    if (job->pool->settings.mode != POOL_SORTED)
        cloud_measure(&job->cloud, &stage->staged.view, job->instance->effect->settings, batch);
    project_batch(&stage->staged.view, stage->camera->settings, batch,
                  (slots_t){job->births.first, &stage->sprites.items[job->first_sprite], running->shown});
}

static void run_job(void *context, uint32_t worker, uint32_t index) {
    (void)worker;
    const draw_list_builder_t *stage = context;
    job_t *job = &stage->jobs.items[index];
    running_t running = {.stage = stage, .job = *job};
    emitter_visit(stage->scene, job->instance, job->time, job->births, take_batch, &running);
    const uint32_t first = job->first_sprite, count = (uint32_t)job->births.count;
    uint32_t *order = stage->order.items + first, shown = 0;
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
static void add_layer(draw_list_builder_t *stage, const job_t *first, const job_t *end, order_t wanted) {
    static const layer_mode_t modes[] = {
        [POOL_SORTED] = LAYER_SORTED, [POOL_TWO_PASS] = LAYER_TWO_PASS, [POOL_SOFT] = LAYER_SOFT};
    const pool_t *pool = first->pool;
    sprite_t *sprites = stage->sprites.items;
    uint32_t *order = stage->order.items + first->first_sprite, count = 0;
    cloud_t cloud = {0};
    for (const job_t *job = first; job < end; job++)
        cloud_merge(&cloud, &job->cloud);
    for (const job_t *job = first; job < end; job++) {
        memmove(&order[count], &stage->order.items[job->first_sprite], job->shown * sizeof *order);
        if (pool->settings.mode == POOL_TWO_PASS)
            cloud_light(&cloud, &stage->staged.view, pool, job->instance->effect->settings, sprites,
                        &order[count], job->shown);
        count += job->shown;
        stage->staged.alive += job->alive;
    }
    if (count == 0)
        return;
    if (count > 1 && needs_sorting(pool, wanted)) {
        ARRAY_RESERVE(stage->arena, &stage->sort_scratch, 2 * (size_t)count);
        sort_far_to_near(sprites, order, count, stage->sort_scratch.items);
    }
    ARRAY_PUSH(stage->arena, &stage->staged.pools, pool);
    ARRAY_PUSH(stage->arena, &stage->staged.layers,
               (layer_t){.mode = modes[pool->settings.mode],
                         .sprites = sprites,
                         .order = order,
                         .count = count,
                         .base = color_narrowed(pool->settings.base),
                         .blur = pool->settings.has_blur ? (float)pool->settings.blur : cloud_blur(&cloud)});
}

const draw_list_t *draw_list_build(draw_list_builder_t *stage, const camera_t *camera, double time,
                                   order_t order) {
    draw_list_t *staged = &stage->staged;
    stage->camera = camera;
    stage->jobs.count = stage->sprites.count = staged->layers.count = staged->pools.count = staged->alive = 0;
    staged->view = camera_view(stage->scene, camera, time);
    rank_pools(stage);
    for (size_t i = 0; i < stage->scene->pools.count; i++) {
        const pool_t *pool = stage->ranked[i].pool;
        for (size_t j = 0; j < pool->members.count; j++)
            plan_jobs(stage, pool, pool->members.items[j], time);
    }
    ARRAY_RESERVE(stage->arena, &stage->sprites, stage->sprites.count);
    ARRAY_RESERVE(stage->arena, &stage->order, stage->sprites.count);
    const uint32_t threads = (uint32_t)MIN(stage->threads, stage->sprites.count / BIRTHS_A_THREAD + 1);
    parallel_for(threads, (uint32_t)stage->jobs.count, run_job, stage);
    const job_t *jobs = stage->jobs.items;
    for (size_t first = 0, end = 0; first < stage->jobs.count; first = end) {
        while (end < stage->jobs.count && jobs[end].pool == jobs[first].pool)
            end++;
        add_layer(stage, &jobs[first], &jobs[end], order);
    }
    return staged;
}
