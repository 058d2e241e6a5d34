#include "particles/sim/carrier.h"

#include "particles/scene/capacity.h"
#include "particles/scene/instance.h"
#include "particles/sim/emitter.h"
#include "particles/sim/motion.h"

#include <string.h>

// A course that is not made of arcs is followed by parabolas, each through three samples.
enum { PARABOLAS_A_SECOND = 16, MIN_PARABOLAS = 8, MAX_PARABOLAS = 63 };
enum { MAX_ARCS_IN_ALL = 500000 };

// The emitters of particles take turns as if they were this many copies, or their trails would be in step.
enum { TURNS = 64 };

typedef struct {
    arena_t *arena;
    scene_t *scene;
    instance_t *instances;
    capacity_tally_t tally;
    size_t arcs;
    diag_t *diag;
} carrier_maker_t;

// One particle, from birth to death.
typedef struct {
    const instance_t *emitter;
    uint64_t birth, key;
    uint32_t kind;
    double born;
    course_t course;
    impact_t death;
} life_story_t;

static void follow(const scene_t *scene, life_story_t *story) {
    particle_batch_t batch;
    emitter_launch(scene, story->emitter, story->birth, 1, &batch);
    story->key = batch.key[0];
    batch.age[0] = batch.life[0];
    story->death.time = story->born + batch.life[0];
    motion_advance(scene->movers[story->kind], story->emitter, story->death.time, &batch, &story->course);
    story->death = batch.count > 0 ? (impact_t){story->death.time, vectors_get(&batch.position, 0),
                                                vectors_get(&batch.velocity, 0)}
                                   : story->course.impacts[0];
}

// Where it is at each multiple of `interval`, or else where it has died.
static void sample_course(const scene_t *scene, const life_story_t *story, double interval, vec3_t *places,
                          uint32_t count) {
    for (uint32_t first = 0; first < count; first += BATCH_SIZE) {
        const uint32_t samples = MIN(count - first, BATCH_SIZE);
        particle_batch_t batch;
        emitter_launch(scene, story->emitter, story->birth, samples, &batch);
        for (uint32_t i = 0; i < samples; i++)
            batch.age[i] = (first + i) * interval;
        motion_advance(scene->movers[story->kind], story->emitter, story->death.time, &batch, NULL);
        for (uint32_t i = 0; i < samples; i++)
            places[first + i] = i < batch.count ? vectors_get(&batch.position, i) : story->death.position;
    }
}

static uint32_t fit_parabolas(const scene_t *scene, const life_story_t *story, rock_segment_t *arcs) {
    const double life = MAX(story->death.time - story->born, TIME_SLACK);
    const uint32_t count = (uint32_t)CLAMP(life * PARABOLAS_A_SECOND, MIN_PARABOLAS, MAX_PARABOLAS);
    const double half = life / count / 2;
    vec3_t places[2 * MAX_PARABOLAS + 1];
    sample_course(scene, story, half, places, 2 * count);
    places[2 * count] = story->death.position;
    for (size_t i = 0; i < count; i++) {
        const vec3_t start = places[2 * i], first = vec3_sub(places[2 * i + 1], start);
        const vec3_t bend = vec3_add_scaled(vec3_sub(places[2 * i + 2], start), first, -2);
        arcs[i] = (rock_segment_t){story->born + (double)(2 * i) * half,
                                   .flight = {start, vec3_scale(vec3_add_scaled(first, bend, -0.5), 1 / half),
                                              vec3_scale(bend, 1 / (half * half)), 0}};
    }
    return count;
}

static status_t keep_course(carrier_maker_t *maker, const life_story_t *story, const rock_t **kept) {
    const scene_t *scene = maker->scene;
    rock_segment_t fitted[MAX_PARABOLAS];
    const bool exact = mover_flies_in_arcs(scene->movers[story->kind]);
    const uint32_t count = exact ? story->course.arc_count : fit_parabolas(scene, story, fitted);
    maker->arcs += count;
    if (maker->arcs > MAX_ARCS_IN_ALL)
        return diag_error(
            maker->diag, story->emitter->effect->settings->origin.place,
            "too many of these particles carry effects; the limit is %d arcs in all their courses",
            MAX_ARCS_IN_ALL);
    rock_segment_t *arcs = ARENA_NEW(maker->arena, rock_segment_t, count);
    memcpy(arcs, exact ? story->course.arcs : fitted, count * sizeof *arcs);
    rock_t *rock = ARENA_NEW(maker->arena, rock_t, 1);
    *rock = (rock_t){.segments = {arcs, count}};
    *kept = rock;
    return STATUS_OK;
}

static bool has_effects_on(const effect_t *host, trigger_t trigger) {
    for (size_t i = 0; i < host->carried.count; i++)
        if (host->carried.items[i].settings->on == trigger)
            return true;
    return false;
}

static status_t add_carrier(carrier_maker_t *maker, const life_story_t *story, instance_t carrier,
                            trigger_t trigger) {
    const effect_t *host = &maker->scene->hosts[story->kind];
    const scene_settings_t *settings = &maker->scene->settings;
    carrier.effect = host;
    carrier.source = story->emitter;
    carrier.source_until = emitter_follows_fade(story->emitter, story->birth) ? INFINITY : story->born;
    carrier.fades = story->emitter->fades;
    for (size_t i = 0; i < host->carried.count; i++)
        if (host->carried.items[i].settings->on == trigger)
            TRY(capacity_add(settings, host->carried.items[i].settings, 1, &maker->tally, maker->diag));
    instance_add_carrier(maker->scene, maker->instances, carrier, trigger);
    return STATUS_OK;
}

static status_t count_carrier(carrier_maker_t *maker, const life_story_t *story) {
    const size_t each = 1 + maker->scene->hosts[story->kind].carried.count;
    // The room for its effects makes this, the clearer message, the usual one.
    if (++maker->tally.instances + (double)each <= SCENE_MAX_INSTANCES)
        return STATUS_OK;
    return diag_error(
        maker->diag, story->emitter->effect->settings->origin.place,
        "too many of these particles carry effects: each, its hits and what they carry count as "
        "copies of effects, and the limit is %d",
        SCENE_MAX_INSTANCES);
}

// What it carries lasts as an effect at the top of the preset does.
static status_t add_event(carrier_maker_t *maker, const life_story_t *story, impact_t event,
                          trigger_t trigger, uint64_t key) {
    const scene_t *scene = maker->scene;
    if (!has_effects_on(&scene->hosts[story->kind], trigger) ||
        (!scene->settings.loop && event.time >= scene->duration))
        return STATUS_OK;
    const instance_t anchor = {.key = key,
                               .copies = 1,
                               .start = event.time,
                               .end = scene->duration + (scene->settings.loop ? event.time : 0),
                               .still = true,
                               .pose = {event.position, event.velocity, .cosine = 1}};
    TRY(count_carrier(maker, story));
    return add_carrier(maker, story, anchor, trigger);
}

static status_t add_particle(carrier_maker_t *maker, life_story_t *story) {
    TRY(count_carrier(maker, story));
    follow(maker->scene, story);
    if (has_effects_on(&maker->scene->hosts[story->kind], ON_BIRTH)) {
        instance_t rider = {.key = story->key,
                            .copy = random_below(story->key, DRAW_DELAY, TURNS),
                            .copies = TURNS,
                            .start = story->born,
                            .end = story->death.time};
        TRY(keep_course(maker, story, &rider.rock));
        TRY(add_carrier(maker, story, rider, ON_BIRTH));
    }
    for (uint32_t i = 0; i < story->course.impact_count; i++)
        TRY(add_event(maker, story, story->course.impacts[i], ON_HIT, random_mix(story->key, i)));
    return add_event(maker, story, story->death, ON_DEATH, story->key);
}

bool carriers_come_from(const scene_t *scene, const effect_settings_t *effect) {
    for (size_t i = 0; i < effect->emitter.particles.count; i++)
        if (scene->hosts[effect->emitter.particles.items[i].index].carried.count > 0)
            return true;
    return false;
}

status_t carriers_expand(arena_t *arena, scene_t *scene, instance_t *instances, diag_t *diag) {
    carrier_maker_t maker = {arena, scene, instances, .diag = diag};
    TRY(capacity_count(&scene->settings, &maker.tally, diag));
    // The list grows, so the particles of particles get their turn.
    for (size_t i = 0; i < scene->instances.count; i++) {
        const instance_t *emitter = &instances[i];
        const uint64_t births =
            carriers_come_from(scene, emitter->effect->settings) ? emitter_birth_count(emitter) : 0;
        for (uint64_t birth = 0; birth < births; birth++) {
            const double born = emitter_birth_time(emitter, birth);
            const uint32_t kind = emitter_kind_of(emitter, birth);
            if (!scene->settings.loop && born >= scene->duration)
                break;
            if (scene->hosts[kind].carried.count > 0)
                TRY(add_particle(&maker, &(life_story_t){emitter, birth, .kind = kind, .born = born}));
        }
    }
    return STATUS_OK;
}
