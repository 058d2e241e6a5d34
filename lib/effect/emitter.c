// A batch goes through one short loop for each step, which lets the processor overlap many particles.
#include "effect/emitter.h"

#include "effect/instance.h"
#include "effect/nozzle.h"

static uint32_t burst_of(const instance_t *instance) {
    const effect_settings_t *effect = instance->effect->settings;
    return effect->type == EFFECT_GLOW ? 1 : effect->emitter.burst;
}

uint64_t emitter_birth_count(const instance_t *instance) {
    return burst_of(instance) + instance->births;
}

double emitter_birth_time(const instance_t *instance, uint64_t birth) {
    const int64_t after_burst = (int64_t)birth - burst_of(instance);
    return instance->start + (double)MAX(after_burst, 0) * instance->interval;
}

// The births up to and at `age`.
static uint64_t born_by(const instance_t *instance, double age) {
    if (age < 0)
        return 0;
    if (instance->births == 0)
        return burst_of(instance);
    return burst_of(instance) + (uint64_t)MIN(floor(age / instance->interval) + 1, (double)instance->births);
}

births_t emitter_alive(const instance_t *instance, double time) {
    if (instance->effect->settings->type == EFFECT_GLOW)
        return (births_t){0, 1};
    const double age = time + TIME_SLACK - instance->start;
    const uint64_t dead = born_by(instance, age - instance->effect->longest);
    return (births_t){dead, born_by(instance, age) - dead};
}

static uint32_t keep_living(const scene_t *scene, const instance_t *instance, double time, births_t births,
                            particle_t *particles) {
    const emitter_settings_t *emitter = &instance->effect->settings->emitter;
    const uint64_t stream = random_mix(instance->key, DRAW_BIRTHS);
    const uint32_t kinds = (uint32_t)emitter->particles.count;
    uint32_t count = 0;
    for (uint64_t birth = births.first; birth < births.first + births.count; birth++) {
        const uint64_t key = random_mix(stream, birth);
        const uint32_t kind =
            emitter->particles.items[kinds > 1 ? random_below(key, DRAW_KIND, kinds) : 0].index;
        const double age = time - emitter_birth_time(instance, birth);
        particle_t *particle = &particles[count];
        particle->key = key;
        particle->kind = &scene->settings.particles.items[kind];
        particle->look = &scene->looks[kind];
        particle->age = MAX(age, 0);
        particle->life = draw_range(key, DRAW_LIFE, particle->kind->life);
        particle->fade = 1;
        // The particles of a burst would all keep the fade of its first instant, so they follow it instead.
        if (instance->fades && emitter->fades.count == 0)
            particle->fade = instance_fade(instance, birth < emitter->burst ? time : time - age);
        count += particle->age + TIME_SLACK < particle->life;
    }
    return count;
}

// From the emitter's axes to the world's.
static void release(const instance_t *instance, double time, particle_t *particles, uint32_t count) {
    pose_t pose = instance->pose;
    for (particle_t *particle = particles; particle < particles + count; particle++) {
        const particle_settings_t *kind = particle->kind;
        if (!instance->still)
            pose = instance_pose(instance, kind->attached ? time : time - particle->age);
        particle->position = vec3_add(pose.position, pose_turn(&pose, particle->position));
        particle->velocity = pose_turn(&pose, particle->velocity);
        if (!instance->still && !kind->attached)
            particle->velocity = vec3_add_scaled(particle->velocity, pose.velocity, kind->inherit);
    }
}

// Two waves of unrelated periods along each axis, which grow from nothing at birth.
static void wander(particle_t *particle) {
    const particle_settings_t *kind = particle->kind;
    const uint64_t key = random_mix(particle->key, DRAW_TURBULENCE);
    const double turns = particle->age * kind->turbulence_rate;
    const double ease = 1 / (1 + 2 * turns), reach = kind->turbulence * (1 - ease) / 2;
    double offset[3] = {0}, velocity[3] = {0};
    for (uint32_t wave = 0; wave < 6; wave++) {
        const double pace = random_between(key, 2 * wave, 0.4, 0.8) * (wave < 3 ? 1 : 2);
        const circle_t phase = circle_at(random_unit(key, 2 * wave + 1) + pace * turns);
        offset[wave % 3] += reach * phase.sine;
        velocity[wave % 3] += kind->turbulence_rate * (reach * 2 * M_PI * pace * phase.cosine +
                                                       kind->turbulence * ease * ease * phase.sine);
    }
    particle->position = vec3_add(particle->position, (vec3_t){offset[0], offset[1], offset[2]});
    particle->velocity = vec3_add(particle->velocity, (vec3_t){velocity[0], velocity[1], velocity[2]});
}

static void fly(vec3_t wind, particle_t *particles, uint32_t count) {
    for (particle_t *particle = particles; particle < particles + count; particle++) {
        const particle_settings_t *kind = particle->kind;
        const vec3_t thrown = particle->velocity;
        vec3_t push = vec3_add_scaled(vec3_scale(wind, kind->wind), thrown, kind->acceleration);
        push.z -= GRAVITY * kind->gravity;
        const flight_terms_t terms = flight_terms(kind->drag, particle->age);
        particle->position =
            vec3_add_scaled(vec3_add_scaled(particle->position, thrown, terms.coast), push, terms.fall);
        particle->velocity = vec3_add_scaled(vec3_scale(thrown, terms.kept), push, terms.coast);
        if (kind->turbulence > 0)
            wander(particle);
    }
}

static void fade_living(const instance_t *instance, double time, particle_t *particles, uint32_t count) {
    const emitter_settings_t *emitter = &instance->effect->settings->emitter;
    double by[] = {[FADES_ALPHA] = 1, [FADES_COLOR] = 1, [FADES_SIZE] = 1};
    for (size_t i = 0; i < emitter->fades.count; i++)
        by[emitter->fades.items[i]] = instance_fade(instance, time);
    for (particle_t *particle = particles; particle < particles + count; particle++) {
        const color_t color = particle->color;
        const double light = by[FADES_COLOR];
        particle->color =
            (color_t){color.r * light, color.g * light, color.b * light, color.a * by[FADES_ALPHA]};
        particle->size *= by[FADES_SIZE];
    }
}

static uint32_t glow(const scene_t *scene, const instance_t *instance, double time, particle_t *particle) {
    *particle = (particle_t){
        .position = instance_pose(instance, time).position,
        .age = MAX(time - instance->start, 0),
        .life = instance->end - instance->start,
        .fade = instance_glimmer(scene, instance, time),
        .key = instance->key,
        .look = &instance->effect->look,
    };
    if (particle->life <= 0)
        return 0;
    look_apply(particle, 1);
    if (instance_fills_loop(scene, instance)) {
        const double spin = look_spin(particle->look->settings, particle->key);
        particle->angle += (seamless_turn_rate(scene, spin) - spin) * particle->age;
    }
    return 1;
}

uint32_t emitter_particles(const scene_t *scene, const instance_t *instance, double time, births_t births,
                           particle_t *particles) {
    const effect_t *effect = instance->effect;
    if (effect->settings->type == EFFECT_GLOW)
        return glow(scene, instance, time, particles);
    const uint32_t count = keep_living(scene, instance, time, births, particles);
    nozzle_launch(effect->nozzle, particles, count);
    release(instance, time, particles, count);
    fly(scene->settings.wind, particles, count);
    look_apply(particles, count);
    if (effect->settings->emitter.fades.count > 0)
        fade_living(instance, time, particles, count);
    return count;
}
