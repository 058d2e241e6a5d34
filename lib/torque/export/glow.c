#include "torque/export/glow.h"

#include "particles/scene/instance.h"
#include "torque/export/emitter.h"
#include "torque/export/particle.h"
#include "torque/export/pool.h"
#include "torque/export/wrapper.h"

// A glow that never changes is a stream of particles that fade into each other, which neither a slow frame
// nor the seam of a loop can upset. A longer period hides the seam better, and a shorter one starts sooner.
#define STREAM_PERIOD 0.05
enum { MIN_LOOP_PERIOD_MS = 100, MAX_LOOP_PERIOD_MS = 160 };
#define SHORTEST_STREAM 1.0

static bool is_steady(const instance_t *instance, const variant_set_t *set) {
    const look_settings_t *look = instance->effect->look.settings;
    return look->blend == BLEND_ADD && look->size.count == 1 && look->color.count == 1 &&
           look->alpha.count <= 1 && look->spin.low == 0 && look->spin.high == 0 && !set->animated;
}

// The period that comes nearest to dividing the loop.
static double loop_period(double duration) {
    double best = MIN_LOOP_PERIOD_MS;
    for (uint32_t period = MIN_LOOP_PERIOD_MS; period <= MAX_LOOP_PERIOD_MS; period++)
        if (fabs(remainder(duration * 1000, period)) < fabs(remainder(duration * 1000, best)) - 1e-6)
            best = period;
    return best / 1000;
}

// Rises for one period and falls for the next, so that two together are always as bright as one.
static particle_keys_t crossfade_keys(const variant_set_t *set, const sprite_variant_t *variant) {
    particle_key_t samples[KEY_STEPS + 1];
    const size_t count = tone_sample(&set->type->tone, samples);
    particle_key_t key = {.size = variant_side(set, variant, 0, samples->size)};
    for (size_t i = 0; i < count; i++)
        for (size_t channel = 0; channel < 3; channel++)
            key.color[channel] += samples[i].color[channel] * samples[i].color[3] / (double)count;
    const double hidden = PARTICLE_HIDDEN_SECONDS / variant->life.low;
    const double times[] = {0, hidden, (1 + hidden) / 2, 1};
    particle_keys_t keys = {.count = COUNT_OF(times)};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        key.at = times[i];
        key.color[3] = i == 2;
        keys.items[i] = key;
    }
    return keys;
}

static double visibility(const void *context, double time) {
    const exported_copy_t *copy = context;
    const instance_t *instance = copy->instance;
    const double brightness =
        instance_brightness(copy->exporter->scene, instance, CLAMP(time, instance->start, instance->end));
    return tone_fade(
        &groups_find_type(&copy->exporter->groups, instance->effect, &instance->effect->look)->tone,
        brightness);
}

void glow_write(const exported_copy_t *copy) {
    exporter_t *exporter = copy->exporter;
    const instance_t *instance = copy->instance;
    const sprite_type_t *type =
        groups_find_type(&exporter->groups, instance->effect, &instance->effect->look);
    const variant_set_t *set = &exporter->variants[type->index];
    const double life = instance->end - instance->start;
    const bool fills_loop = instance_fills_loop(exporter->scene, instance);
    const bool streams =
        is_steady(instance, set) && (life >= SHORTEST_STREAM || (fills_loop && life > 2 * STREAM_PERIOD));
    const bool seamless = streams && fills_loop;
    const double period = seamless ? loop_period(life) : streams ? STREAM_PERIOD : EMITTER_SINGLE_PERIOD;
    const double lead = streams ? 1.5 * period + PARTICLE_HIDDEN_SECONDS : period + PARTICLE_HIDDEN_SECONDS;
    const double start = seamless ? instance->start : fmax(instance->start - lead, wrapper_earliest(copy));
    // One that starts late still lasts a whole loop.
    const double lasts = streams      ? 2 * period + PARTICLE_HIDDEN_SECONDS
                         : fills_loop ? life + PARTICLE_HIDDEN_SECONDS
                                      : fmax(instance->end - start - period, fmin(life, period));
    if (life <= 0)
        return;

    lone_sprite_t glow = particle_as_drawn(exporter, type, instance->key, lasts);
    glow.attached = true;
    glow.spin = fills_loop ? seamless_turn_rate(exporter->scene, glow.spin) : glow.spin;
    const particle_keys_t crossfade = crossfade_keys(set, &glow.variant);
    glow.keys = streams ? &crossfade : NULL;
    block_builder_t block = writer_begin(&exporter->writer, "afxParticleEmitterVectorData");
    block_text(&block, "particles", particle_write_lone(exporter, type, &glow, copy->stem));
    block_number(&block, "ejectionPeriodMS", period * 1000);
    if (!streams)
        block_number(&block, "lifetimeMS", 1);
    block_number(&block, "ejectionVelocity", 0);
    block_number(&block, "velocityVariance", 0);
    pool_add_emitter_fields(exporter, type, &block);
    emitter_add_dimming(&block, type->tone.style);

    const double end = seamless  ? instance->end + period / 2
                       : streams ? instance->end
                                 : start + period + lasts;
    wrapper_t wrapper =
        wrapper_begin(copy, writer_end(&exporter->writer, &block, copy->stem, "E"), start, end);
    wrapper_add_visibility(&wrapper, visibility, copy);
    // A fade-out of any length takes the particles with it.
    if (!seamless)
        block_number(&wrapper.block, "fadeOutTime", 0.001);
    pool_add_wrapper_fields(exporter, type, instance_pose(instance, start).position, instance->still,
                            &wrapper.block);
    wrapper_end(&wrapper, 1);
}
