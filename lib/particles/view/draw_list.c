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
    cloud_t cloud; // its own particles, and then its whole pool's
} birth_job_t;

typedef struct {
    const pool_t *pool;
    double distance;
} ranked_pool_t;

// Either the sprites, or only their depths for as long as it takes to sort them.
typedef struct {
    arena_t *arena;
    ARRAY_OF(sprite_t) sprites;
    ARRAY_OF(uint64_t) sort_scratch;
    float *depths;
    ARRAY_OF(uint32_t) spare_order;
} sprite_store_t;

struct draw_list_builder {
    arena_t *arena;
    const scene_t *scene;
    uint32_t threads;
    const camera_t *camera;
    ranked_pool_t *ranked;
    size_t max_kept, slots; // a slot for each birth that may be alive
    ARRAY_OF(birth_job_t) jobs;
    ARRAY_OF(uint32_t) order;
    sprite_store_t store;
    draw_list_t list;
};

draw_list_builder_t *draw_list_builder_create(arena_t *arena, const scene_t *scene, uint32_t threads,
                                              size_t max_kept) {
    draw_list_builder_t *builder = ARENA_NEW(arena, draw_list_builder_t, 1);
    *builder = (draw_list_builder_t){.arena = arena,
                                     .scene = scene,
                                     .threads = threads,
                                     .ranked = ARENA_NEW(arena, ranked_pool_t, scene->pools.count),
                                     .max_kept = max_kept,
                                     .store = {.arena = arena_child(arena)}};
    return builder;
}

static void empty_store(sprite_store_t *store) {
    arena_reset(store->arena);
    *store = (sprite_store_t){.arena = store->arena};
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
                                     .first_sprite = (uint32_t)builder->slots});
            builder->slots += births.count;
        }
    }
}

typedef struct {
    const draw_list_builder_t *builder;
    birth_job_t job;
    slots_t slots;
} job_run_t;

static void take_batch(void *context, const particle_batch_t *batch) {
    job_run_t *running = context;
    birth_job_t *job = &running->job;
    const draw_list_builder_t *builder = running->builder;
    job->alive += batch->count;
    if (job->pool->settings.mode != POOL_SORTED)
        cloud_measure(&job->cloud, &builder->list.view, job->instance->effect->settings, batch);
    project_batch(&builder->list.view, builder->camera->settings, batch, running->slots);
}

static void run_job(void *context, uint32_t worker, uint32_t index) {
    (void)worker;
    const draw_list_builder_t *builder = context;
    birth_job_t *job = &builder->jobs.items[index];
    const uint32_t first = job->first_sprite, count = (uint32_t)job->births.count;
    float *depths = builder->store.depths;
    sprite_t unkept[BIRTHS_A_JOB];
    bool is_shown[BIRTHS_A_JOB];
    memset(is_shown, 0, count * sizeof *is_shown);
    job_run_t running = {
        builder, *job, {job->births.first, depths ? unkept : &builder->store.sprites.items[first], is_shown}};
    emitter_visit(builder->scene, job->instance, job->time, job->births, take_batch, &running);
    uint32_t *order = builder->order.items + first, shown = 0;
    for (uint32_t slot = 0; slot < count; slot++) {
        order[shown] = first + slot;
        shown += is_shown[slot];
    }
    for (uint32_t i = 0; depths && i < shown; i++)
        depths[order[i]] = unkept[order[i] - first].depth;
    *job = running.job;
    job->shown = shown;
}

static int holds_slot(const void *slot, const void *item) {
    const birth_job_t *job = item;
    const uint32_t index = *(const uint32_t *)slot;
    return index < job->first_sprite ? -1 : index - job->first_sprite >= job->births.count;
}

static sprite_t remake_sprite(const void *maker, uint32_t slot) {
    const draw_list_builder_t *builder = maker;
    const birth_job_t *job =
        bsearch(&slot, builder->jobs.items, builder->jobs.count, sizeof *job, holds_slot);
    const births_t birth = {job->births.first + slot - job->first_sprite, 1};
    sprite_t sprite = {0};
    job_run_t running = {builder, *job, {birth.first, &sprite, &(bool){false}}};
    emitter_visit(builder->scene, job->instance, job->time, birth, take_batch, &running);
    if (job->pool->settings.mode == POOL_TWO_PASS)
        cloud_light(&job->cloud, &builder->list.view, job->pool, job->instance->effect->settings, &sprite,
                    &(uint32_t){0}, 1);
    return sprite;
}

static bool needs_sorting(const pool_t *pool, order_t order) {
    if (order != ORDER_TO_DRAW)
        return order == ORDER_ALL_POOLS;
    return pool->settings.mode == POOL_SOFT || (pool->settings.mode == POOL_SORTED && !pool->only_adds);
}

static void sort_layer(sprite_store_t *store, uint32_t *order, uint32_t count) {
    if (store->depths)
        sort_depths_far_to_near(store->depths, order, count,
                                ARRAY_RESERVE(store->arena, &store->spare_order, count));
    else
        sort_far_to_near(store->sprites.items, order, count,
                         ARRAY_RESERVE(store->arena, &store->sort_scratch, 2 * (size_t)count));
}

// Makes a layer of the jobs of one pool.
static void add_layer(draw_list_builder_t *builder, birth_job_t *first, const birth_job_t *end,
                      order_t wanted) {
    static const layer_mode_t modes[] = {
        [POOL_SORTED] = LAYER_SORTED, [POOL_TWO_PASS] = LAYER_TWO_PASS, [POOL_SOFT] = LAYER_SOFT};
    const pool_t *pool = first->pool;
    sprite_store_t *store = &builder->store;
    sprite_t *sprites = store->sprites.items;
    uint32_t *order = builder->order.items + first->first_sprite, count = 0;
    cloud_t cloud = {0};
    for (const birth_job_t *job = first; job < end; job++)
        cloud_merge(&cloud, &job->cloud);
    for (birth_job_t *job = first; job < end; job++) {
        job->cloud = cloud;
        memmove(&order[count], &builder->order.items[job->first_sprite], job->shown * sizeof *order);
        if (pool->settings.mode == POOL_TWO_PASS && sprites)
            cloud_light(&cloud, &builder->list.view, pool, job->instance->effect->settings, sprites,
                        &order[count], job->shown);
        count += job->shown;
        builder->list.alive += job->alive;
    }
    if (count == 0)
        return;
    if (count > 1 && needs_sorting(pool, wanted))
        sort_layer(store, order, count);
    ARRAY_PUSH(builder->arena, &builder->list.pools, pool);
    ARRAY_PUSH(builder->arena, &builder->list.layers,
               (layer_t){.mode = modes[pool->settings.mode],
                         .sprites = sprites,
                         .remake = remake_sprite,
                         .maker = builder,
                         .order = order,
                         .count = count,
                         .base = color_to_rgba(pool->settings.base),
                         .blur = pool->settings.has_blur ? (float)pool->settings.blur : cloud_blur(&cloud)});
}

const draw_list_t *draw_list_build(draw_list_builder_t *builder, const camera_t *camera, double time,
                                   order_t order) {
    draw_list_t *list = &builder->list;
    builder->camera = camera;
    builder->jobs.count = builder->slots = list->layers.count = list->pools.count = list->alive = 0;
    list->view = camera_view(builder->scene, camera, time);
    rank_pools(builder);
    for (size_t i = 0; i < builder->scene->pools.count; i++) {
        const pool_t *pool = builder->ranked[i].pool;
        for (size_t j = 0; j < pool->members.count; j++)
            plan_jobs(builder, pool, pool->members.items[j], time);
    }
    sprite_store_t *store = &builder->store;
    if (builder->slots <= builder->max_kept) {
        ARRAY_RESERVE(store->arena, &store->sprites, builder->slots);
    } else {
        empty_store(store);
        store->depths = ARENA_NEW(store->arena, float, builder->slots);
    }
    ARRAY_RESERVE(builder->arena, &builder->order, builder->slots);
    const uint32_t threads = (uint32_t)MIN(builder->threads, builder->slots / BIRTHS_A_THREAD + 1);
    parallel_for(threads, (uint32_t)builder->jobs.count, run_job, builder);
    birth_job_t *jobs = builder->jobs.items;
    for (size_t first = 0, end = 0; first < builder->jobs.count; first = end) {
        while (end < builder->jobs.count && jobs[end].pool == jobs[first].pool)
            end++;
        add_layer(builder, &jobs[first], &jobs[end], order);
    }
    if (store->depths)
        empty_store(store);
    return list;
}
