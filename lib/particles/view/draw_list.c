#include "particles/view/draw_list.h"

#include "base/parallel.h"
#include "particles/scene/instance.h"
#include "particles/scene/timetable.h"
#include "particles/sim/emitter.h"
#include "particles/view/cloud.h"
#include "particles/view/extent.h"
#include "particles/view/facing.h"
#include "particles/view/project.h"
#include "particles/view/sort.h"
#include "particles/view/strip.h"

#include <stdlib.h>
#include <string.h>

// Starting a thread costs about as much as BIRTHS_A_THREAD births.
enum { BIRTHS_A_JOB = 32 * BATCH_SIZE, BIRTHS_A_THREAD = 4096 };
_Static_assert((int)RIBBON_MAX_POINTS <= BIRTHS_A_JOB, "a ribbon is one job");

// Some births of one instance, with room for their sprites and for the indices of those that are shown.
typedef struct {
    const instance_t *instance;
    const pool_t *pool;
    double time;
    births_t births;
    checkpoint_ring_t checkpoints;
    uint32_t first_sprite, first_patch;
    bool has_patches;
    uint32_t alive, shown;
    uint32_t marks; // on the ground, which leave a sorted pool. Their indices follow those that are shown
    cloud_t cloud;  // its own particles, and then its whole pool's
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
    projector_t projector;
    camera_view_t next_view;
    ranked_pool_t *ranked;
    size_t max_kept, slots; // a slot for each birth that may be alive
    ARRAY_OF(birth_job_t) jobs;
    ARRAY_OF(uint32_t) order, marks;
    ARRAY_OF(patch_t) patches; // one for each slot that may need it
    sprite_store_t store;
    checkpoint_memo_t *memo; // or NULL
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
    const double ground = extent_ground(scene);
    builder->projector = (projector_t){.view = &builder->list.view,
                                       .ground = isfinite(ground) ? ground : 0,
                                       .shutter = scene->settings.motion_blur / scene->settings.fps,
                                       .next_view = &builder->next_view};
    return builder;
}

void draw_list_keep_checkpoints(draw_list_builder_t *builder, size_t bytes) {
    builder->memo = bytes > 0 ? checkpoint_memo_create(builder->arena, builder->scene, bytes) : NULL;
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

static bool is_ribbon(const instance_t *instance) {
    return instance->effect->settings->type == EFFECT_RIBBON;
}

// Older particles come first, so at one depth a newer one is in front.
static void plan_jobs(draw_list_builder_t *builder, const pool_t *pool, const instance_t *instance,
                      double time) {
    const rounds_t rounds = instance_rounds(builder->scene, instance, time);
    for (uint32_t round = 0; round < rounds.count; round++) {
        const double own_time = rounds.latest - round * builder->scene->duration;
        const births_t alive = is_ribbon(instance) ? (births_t){0, ribbon_points(instance->effect->settings)}
                                                   : emitter_alive(instance, own_time);
        const bool has_patches = instance->effect->has_patches || scene_blurs_in_patches(builder->scene);
        const checkpoint_ring_t checkpoints =
            builder->memo ? checkpoint_memo_ring(builder->memo, instance, round, alive.count)
                          : (checkpoint_ring_t){0};
        for (uint64_t done = 0; done < alive.count; done += BIRTHS_A_JOB) {
            const births_t births = {alive.first + done, MIN(alive.count - done, BIRTHS_A_JOB)};
            ARRAY_PUSH(builder->arena, &builder->jobs,
                       (birth_job_t){.instance = instance,
                                     .pool = pool,
                                     .time = own_time,
                                     .births = births,
                                     .checkpoints = checkpoints,
                                     .first_sprite = (uint32_t)builder->slots,
                                     .first_patch = (uint32_t)builder->patches.count,
                                     .has_patches = has_patches});
            builder->patches.count += has_patches ? births.count : 0;
            builder->slots += births.count;
        }
    }
}

typedef struct {
    const draw_list_builder_t *builder;
    projector_t projector;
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
    project_batch(&running->projector, batch, running->slots);
}

// Fills the slots of some of a job's births, or of all of a ribbon's. Returns the job with what it has
// learnt.
static birth_job_t fill_slots(const draw_list_builder_t *builder, const birth_job_t *job, births_t births,
                              slots_t slots) {
    job_run_t running = {builder, builder->projector, *job, slots};
    running.slots.first_birth = births.first;
    running.slots.first_patch = job->first_patch + (uint32_t)(births.first - job->births.first);
    if (running.projector.shutter > 0)
        running.projector.emitter = instance_attachment(builder->scene, job->instance, job->time);
    running.projector.is_crowd = job->instance->effect->has_patches && facing_is_crowd(job->instance);
    if (is_ribbon(job->instance))
        running.job.alive =
            strip_project(&running.projector, builder->scene, job->instance, job->time, running.slots);
    else
        emitter_resume(builder->scene, job->instance, job->time, births, job->checkpoints, take_batch,
                       &running);
    return running.job;
}

// Moves a job's marks on the ground out of its pool. Smoke in any pool is then drawn over them.
static void set_marks_aside(birth_job_t *job, uint32_t *order, const bool *is_mark) {
    uint32_t marks[BIRTHS_A_JOB], left = 0;
    for (uint32_t i = 0; i < job->shown; i++) {
        if (is_mark[order[i] - job->first_sprite])
            marks[job->marks++] = order[i];
        else
            order[left++] = order[i];
    }
    // cppcheck-suppress uninitvar ; only what was set is copied
    memcpy(order + left, marks, job->marks * sizeof *marks);
    job->shown = left;
}

static void run_job(void *context, uint32_t worker, uint32_t index) {
    (void)worker;
    const draw_list_builder_t *builder = context;
    birth_job_t *job = &builder->jobs.items[index];
    const uint32_t first = job->first_sprite, count = (uint32_t)job->births.count;
    float *depths = builder->store.depths;
    sprite_t unkept[BIRTHS_A_JOB];
    bool is_shown[BIRTHS_A_JOB], is_mark[BIRTHS_A_JOB];
    memset(is_mark, 0, count * sizeof *is_mark);
    memset(is_shown, 0, count * sizeof *is_shown);
    *job =
        fill_slots(builder, job, job->births,
                   (slots_t){.sprites = depths ? unkept : &builder->store.sprites.items[first],
                             .shown = is_shown,
                             .marks = is_mark,
                             .patches = job->has_patches ? &builder->patches.items[job->first_patch] : NULL});
    uint32_t *order = builder->order.items + first, shown = 0;
    for (uint32_t slot = 0; slot < count; slot++) {
        order[shown] = first + slot;
        shown += is_shown[slot];
    }
    for (uint32_t i = 0; depths && i < shown; i++)
        depths[order[i]] = sort_depth(builder->patches.items, &unkept[order[i] - first]);
    job->shown = shown;
    job->checkpoints = (checkpoint_ring_t){0}; // any thread may remake any sprite
    if (job->instance->effect->has_patches && job->pool->settings.mode == POOL_SORTED)
        set_marks_aside(job, order, is_mark);
}

static int holds_slot(const void *slot, const void *item) {
    const birth_job_t *job = item;
    const uint32_t index = *(const uint32_t *)slot;
    return index < job->first_sprite ? -1 : index - job->first_sprite >= job->births.count;
}

// A ribbon's segments can only be made together.
static __attribute__((noinline)) sprite_t remake_segment(const draw_list_builder_t *builder,
                                                         const birth_job_t *job, uint32_t segment) {
    sprite_t sprites[RIBBON_MAX_POINTS] = {0};
    bool shown[RIBBON_MAX_POINTS], marks[RIBBON_MAX_POINTS];
    patch_t patches[RIBBON_MAX_POINTS];
    fill_slots(builder, job, job->births,
               (slots_t){.sprites = sprites, .shown = shown, .marks = marks, .patches = patches});
    return sprites[segment];
}

static sprite_t remake_sprite(const void *maker, uint32_t slot) {
    const draw_list_builder_t *builder = maker;
    const birth_job_t *job =
        bsearch(&slot, builder->jobs.items, builder->jobs.count, sizeof *job, holds_slot);
    const births_t birth = {job->births.first + slot - job->first_sprite, 1};
    sprite_t sprite = {0};
    patch_t patch; // the frame has kept the one that counts
    if (is_ribbon(job->instance))
        sprite = remake_segment(builder, job, slot - job->first_sprite);
    else
        fill_slots(builder, job, birth,
                   (slots_t){.sprites = &sprite,
                             .shown = &(bool){false},
                             .marks = &(bool){false},
                             .patches = job->has_patches ? &patch : NULL});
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

static void sort_layer(sprite_store_t *store, const patch_t *patches, uint32_t *order, uint32_t count) {
    if (store->depths)
        sort_depths_far_to_near(store->depths, order, count,
                                ARRAY_RESERVE(store->arena, &store->spare_order, count));
    else
        sort_far_to_near(store->sprites.items, patches, order, count,
                         ARRAY_RESERVE(store->arena, &store->sort_scratch, 2 * (size_t)count));
}

static void add_marks(draw_list_builder_t *builder) {
    builder->marks.count = 0;
    for (size_t i = 0; i < builder->jobs.count; i++) {
        const birth_job_t *job = &builder->jobs.items[i];
        for (uint32_t j = 0; j < job->marks; j++)
            ARRAY_PUSH(builder->arena, &builder->marks,
                       builder->order.items[job->first_sprite + job->shown + j]);
    }
    if (builder->marks.count == 0)
        return;
    const pool_t *shared = scene_shared_pool(builder->scene);
    ARRAY_PUSH(builder->arena, &builder->list.pools, shared);
    ARRAY_PUSH(builder->arena, &builder->list.layers,
               (layer_t){.mode = LAYER_SORTED,
                         .sprites = builder->store.sprites.items,
                         .remake = remake_sprite,
                         .maker = builder,
                         .order = builder->marks.items,
                         .count = (uint32_t)builder->marks.count});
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
        sort_layer(store, builder->patches.items, order, count);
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
    builder->projector.camera = camera->settings;
    builder->patches.count = 0;
    builder->jobs.count = builder->slots = list->layers.count = list->pools.count = list->alive = 0;
    list->view = camera_view(builder->scene, camera, time);
    if (builder->projector.shutter > 0)
        builder->next_view = camera_view(builder->scene, camera, time + NEXT_VIEW_SECONDS);
    rank_pools(builder);
    if (builder->memo)
        checkpoint_memo_begin_frame(builder->memo);
    for (size_t i = 0; i < builder->scene->pools.count; i++) {
        const pool_t *pool = builder->ranked[i].pool;
        const instance_list_t members = timetable_at(builder->scene, pool->member_times, time);
        for (size_t j = 0; j < members.count; j++)
            plan_jobs(builder, pool, members.items[j], time);
    }
    sprite_store_t *store = &builder->store;
    if (builder->slots <= builder->max_kept) {
        ARRAY_RESERVE(store->arena, &store->sprites, builder->slots);
    } else {
        empty_store(store);
        store->depths = ARENA_NEW(store->arena, float, builder->slots);
    }
    ARRAY_RESERVE(builder->arena, &builder->order, builder->slots);
    list->patches = builder->patches.count
                        ? ARRAY_RESERVE(builder->arena, &builder->patches, builder->patches.count)
                        : NULL;
    const uint32_t threads = (uint32_t)MIN(builder->threads, builder->slots / BIRTHS_A_THREAD + 1);
    parallel_for(threads, (uint32_t)builder->jobs.count, run_job, builder);
    add_marks(builder);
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
