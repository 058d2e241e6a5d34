#include "particles/sim/emitter.h"

#include "base/clones.h"
#include "particles/scene/instance.h"
#include "particles/sim/appearance.h"
#include "particles/sim/motion.h"
#include "particles/sim/spawner.h"

uint64_t emitter_birth_count(const instance_t *instance) {
    return instance->burst + instance->births;
}

// Below 0 for one of the burst.
static inline double after_burst(const instance_t *instance, uint64_t birth) {
    return (double)((int64_t)birth - instance->burst);
}

// When a birth comes if the rate is steady, from the emitter's start.
static inline double steady_age(const instance_t *instance, double after) {
    const double age = instance->lag + after * instance->interval;
    return after < 0 ? 0 : age;
}

double emitter_birth_time(const instance_t *instance, uint64_t birth) {
    const double age = steady_age(instance, after_burst(instance, birth)),
                 life = instance->end - instance->start;
    const pace_t *pace = instance->effect->pace;
    return instance->start + (pace && age > 0 ? life * pace_time_of(pace, age / life) : age);
}

bool emitter_follows_fade(const instance_t *instance, uint64_t birth) {
    return birth < instance->burst || instance->effect->settings->emitter.fades.count > 0;
}

// The births up to and at `age`.
static uint64_t born_by(const instance_t *instance, double age) {
    if (age < 0)
        return 0;
    const double life = instance->end - instance->start;
    if (instance->effect->pace && instance->births > 0)
        age = life * pace_born_by(instance->effect->pace, age / life);
    if (instance->births == 0 || age < instance->lag)
        return instance->burst;
    const double periods = floor((age - instance->lag) / instance->interval);
    return instance->burst + (uint64_t)MIN(periods + 1, (double)instance->births);
}

births_t emitter_alive(const instance_t *instance, double time) {
    if (instance->effect->settings->type == EFFECT_GLOW)
        return (births_t){0, 1};
    const double age = time + TIME_SLACK - instance->start;
    const uint64_t dead = born_by(instance, age - instance->effect->longest);
    return (births_t){dead, born_by(instance, age) - dead};
}

// Births that wait for a batch of their type.
typedef struct {
    uint32_t count;
    uint64_t birth[BATCH_SIZE];
    uint32_t kind[BATCH_SIZE];
} waiting_t;

static inline uint64_t key_of(const instance_t *instance, uint64_t birth) {
    return random_mix(random_mix(instance->key, DRAW_BIRTHS), birth);
}

uint32_t emitter_kind_of(const instance_t *instance, uint64_t birth) {
    const emitter_settings_t *emitter = &instance->effect->settings->emitter;
    const uint32_t choice =
        random_below(key_of(instance, birth), DRAW_KIND, (uint32_t)emitter->particles.count);
    return emitter->particles.items[choice].index;
}

// Moves to the batch every waiting birth that has the same particle type as the first, and returns that type.
static uint32_t take_one_kind(waiting_t *waiting, particle_batch_t *batch) {
    const uint32_t kind = waiting->kind[0];
    uint32_t taken = 0, left = 0;
    for (uint32_t i = 0; i < waiting->count; i++) {
        const bool same = waiting->kind[i] == kind;
        batch->birth[taken] = waiting->birth[left] = waiting->birth[i];
        waiting->kind[left] = waiting->kind[i];
        taken += same;
        left += !same;
    }
    batch->count = taken;
    waiting->count = left;
    return kind;
}

// Sets what follows from the births' numbers alone.
static void identify(const scene_t *scene, const instance_t *instance, uint32_t kind,
                     particle_batch_t *batch) {
    const instance_t emitter = *instance; // a copy, which the stores below cannot change
    batch->kind = &scene->settings.particles.items[kind];
    batch->look = &scene->looks[kind];
    const uint32_t count = batch->count;
    for (uint32_t i = 0; i < count; i++)
        batch->key[i] = key_of(&emitter, batch->birth[i]);
    // The births of a batch lie close together, and AVX2 converts only 32-bit integers.
    const uint64_t first = batch->birth[0];
    const double after = after_burst(&emitter, first);
    for (uint32_t i = 0; i < count; i++)
        batch->born[i] = emitter.start + steady_age(&emitter, after + (int32_t)(batch->birth[i] - first));
    for (uint32_t i = 0; emitter.effect->pace && i < batch->count; i++)
        batch->born[i] = emitter_birth_time(instance, batch->birth[i]);
    column_draw(batch->life, batch, DRAW_LIFE, batch->kind->life);
}

static void keep_living(double time, particle_batch_t *batch) {
    for (uint32_t i = 0, count = batch->count; i < count; i++)
        batch->age[i] = MAX(time - batch->born[i], 0);
    if (batch->age[0] + TIME_SLACK < batch->kind->life.low)
        return; // not even the oldest can have died
    uint32_t living = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        const bool lives = batch->age[i] + TIME_SLACK < batch->life[i];
        batch->birth[living] = batch->birth[i];
        batch->key[living] = batch->key[i];
        batch->born[living] = batch->born[i];
        batch->age[living] = batch->age[i];
        batch->life[living] = batch->life[i];
        living += lives;
    }
    batch->count = living;
}

static inline void transform_by_pose(particle_batch_t *batch, uint32_t i, const pose_t *pose,
                                     double inherit) {
    const vec3_t place = pose_rotate(pose, vectors_get(&batch->position, i));
    const vec3_t thrown = pose_rotate(pose, vectors_get(&batch->velocity, i));
    vectors_set(&batch->position, i, vec3_add(pose->position, place));
    vectors_set(&batch->velocity, i, vec3_add_scaled(thrown, pose->velocity, inherit));
    if (batch->kind->align_to == ALIGN_TO_LAUNCH)
        vectors_set(&batch->launch, i, pose_rotate(pose, vectors_get(&batch->launch, i)));
}

// Transforms positions and velocities from the emitter's axes to the world's.
static void transform_to_world(const scene_t *scene, const instance_t *instance, double time,
                               particle_batch_t *batch) {
    if (instance->still || batch->kind->attached) {
        pose_t pose = instance_attachment(scene, instance, time);
        const double inherit = batch->kind->attached ? 0 : batch->kind->inherit;
        pose.velocity = instance_event_velocity(instance);
        for (uint32_t i = 0; i < batch->count; i++)
            transform_by_pose(batch, i, &pose, inherit);
        return;
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        const pose_t pose = instance_pose(instance, batch->born[i]);
        transform_by_pose(batch, i, &pose, batch->kind->inherit);
    }
}

static void fade_births(const instance_t *instance, double time, particle_batch_t *batch) {
    const emitter_settings_t *emitter = &instance->effect->settings->emitter;
    if (!instance->fades || emitter->fades.count > 0) {
        column_fill(batch->fade, batch->count, 1);
        return;
    }
    for (uint32_t i = 0; i < batch->count; i++)
        batch->fade[i] = instance_fade(
            instance, emitter_follows_fade(instance, batch->birth[i]) ? time : time - batch->age[i]);
}

static void fade_living(const instance_t *instance, double time, particle_batch_t *batch) {
    const emitter_settings_t *emitter = &instance->effect->settings->emitter;
    if (emitter->fades.count == 0)
        return;
    double by[] = {[FADES_ALPHA] = 1, [FADES_COLOR] = 1, [FADES_SIZE] = 1};
    for (size_t i = 0; i < emitter->fades.count; i++)
        by[emitter->fades.items[i]] = instance_fade(instance, time);
    for (uint32_t i = 0; i < batch->count; i++) {
        batch->r[i] *= by[FADES_COLOR];
        batch->g[i] *= by[FADES_COLOR];
        batch->b[i] *= by[FADES_COLOR];
        batch->a[i] *= by[FADES_ALPHA];
        batch->size[i] *= by[FADES_SIZE];
    }
}

// Fills a batch, of which the count and the births are set.
CLONED static void simulate(const scene_t *scene, const instance_t *instance, double time, uint32_t kind,
                            checkpoint_ring_t checkpoints, particle_batch_t *batch) {
    identify(scene, instance, kind, batch);
    keep_living(time, batch);
    spawner_launch(instance->effect->spawner, batch);
    transform_to_world(scene, instance, time, batch);
    motion_resume(scene->movers[kind], instance, time, batch, checkpoints);
    fade_births(instance, time, batch);
    look_apply(batch);
    spawner_paint(instance->effect->spawner, batch);
    fade_living(instance, time, batch);
}

void emitter_launch(const scene_t *scene, const instance_t *instance, uint64_t birth, uint32_t copies,
                    particle_batch_t *batch) {
    batch->count = 1;
    batch->birth[0] = birth;
    batch->age[0] = 0;
    identify(scene, instance, emitter_kind_of(instance, birth), batch);
    spawner_launch(instance->effect->spawner, batch);
    transform_to_world(scene, instance, batch->born[0], batch);
    for (; batch->count < copies; batch->count++)
        batch_move(batch, 0, batch->count);
}

static void simulate_glow(const scene_t *scene, const instance_t *instance, double time,
                          particle_batch_t *batch) {
    batch->look = &instance->effect->look;
    batch->kind = NULL;
    batch->count = instance->end > instance->start;
    batch->birth[0] = 0;
    batch->key[0] = instance->key;
    batch->born[0] = instance->start;
    batch->age[0] = MAX(time - instance->start, 0);
    batch->life[0] = instance->end - instance->start;
    batch->fade[0] = instance_brightness(scene, instance, time);
    const pose_t pose = instance_pose(instance, time);
    vectors_set(&batch->position, 0, pose.position);
    vectors_set(&batch->velocity, 0, pose.velocity);
    look_apply(batch);
    if (instance_fills_loop(scene, instance)) {
        const double spin = look_spin(batch->look->settings, instance->key);
        batch->angle[0] += (seamless_turn_rate(scene, spin) - spin) * batch->age[0];
    }
}

void emitter_visit(const scene_t *scene, const instance_t *instance, double time, births_t births,
                   batch_fn visit, void *context) {
    emitter_resume(scene, instance, time, births, (checkpoint_ring_t){0}, visit, context);
}

void emitter_resume(const scene_t *scene, const instance_t *instance, double time, births_t births,
                    checkpoint_ring_t checkpoints, batch_fn visit, void *context) {
    const emitter_settings_t *emitter = &instance->effect->settings->emitter;
    const uint32_t kinds = (uint32_t)emitter->particles.count;
    particle_batch_t batch;
    if (instance->effect->settings->type == EFFECT_GLOW) {
        simulate_glow(scene, instance, time, &batch);
        visit(context, &batch);
        return;
    }
    for (uint64_t done = 0; done < births.count; done += BATCH_SIZE) {
        waiting_t waiting;
        waiting.count = batch.count = (uint32_t)MIN(births.count - done, BATCH_SIZE);
        for (uint32_t i = 0; i < batch.count; i++)
            waiting.birth[i] = batch.birth[i] = births.first + done + i;
        if (kinds == 1) {
            simulate(scene, instance, time, emitter->particles.items[0].index, checkpoints, &batch);
            visit(context, &batch);
            continue;
        }
        for (uint32_t i = 0; i < waiting.count; i++)
            waiting.kind[i] = emitter_kind_of(instance, waiting.birth[i]);
        while (waiting.count > 0) {
            simulate(scene, instance, time, take_one_kind(&waiting, &batch), checkpoints, &batch);
            visit(context, &batch);
        }
    }
}
