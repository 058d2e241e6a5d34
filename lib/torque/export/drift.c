#include "torque/export/drift.h"

#include "particles/scene/instance.h"
#include "particles/sim/emitter.h"
#include "particles/sim/motion.h"
#include "particles/sim/wander.h"
#include "torque/export/limitation.h"
#include "torque/export/motion.h"

enum { WIND_POINTS = 7, POINTS_A_WAVE = 6, MAX_POINTS = 25 };

// A drift is seen when it is this share of the sprite's size, and of how far it flies.
#define SEEN_BY_SIZE 0.15
#define SEEN_BY_TRAVEL 0.04

bool drift_matters(const exported_copy_t *copy, const sprite_type_t *type) {
    const particle_settings_t *kind = type->tone.kind;
    const look_settings_t *look = type->tone.look->settings;
    const flight_terms_t terms = flight_terms(particle_mean_drag(kind), engine_varied(kind->life).mean);
    const double blown = vec3_length(copy->exporter->scene->settings.wind) * fabs(kind->wind) * terms.fall;
    const double travel =
        fabs(engine_varied(copy->instance->effect->settings->emitter.speed).mean) * terms.coast;
    const double size = curve_number(look->size, 0.5) * engine_varied(look->scale).mean;
    return blown + kind->turbulence > fmax(fmax(SEEN_BY_SIZE * size, SEEN_BY_TRAVEL * travel), 0.001);
}

static uint32_t count_points(const particle_settings_t *kind, double life) {
    const double waves = kind->turbulence > 0 ? life * kind->turbulence_rate * 1.5 : 0;
    return (uint32_t)CLAMP(waves * POINTS_A_WAVE, WIND_POINTS, MAX_POINTS);
}

static void spread_ages(particle_batch_t *batch, double life) {
    for (uint32_t i = 0; i < batch->count; i++)
        batch->age[i] = life * i / (batch->count - 1);
}

// The batch's positions are how far a particle has drifted. The path turns with the emitter, and they do not.
static const char *write_drift(const exported_copy_t *copy, const particle_settings_t *kind,
                               const particle_batch_t *batch, double time) {
    script_writer_t *writer = &copy->exporter->writer;
    const char *stem = writer_stem(writer, kind->origin.name);
    const pose_t pose = instance_pose(copy->instance, time);
    const bool blown = kind->wind != 0 && vec3_length(copy->exporter->scene->settings.wind) > 0;
    limitation_note(copy->exporter, pose.turn_rate != 0 && (blown || batch->count == MOTION_SAMPLES),
                    &copy->instance->effect->settings->origin, NULL,
                    "in Torque3D the wind and the forces on these particles turn with their emitter");
    vec3_t points[MOTION_SAMPLES];
    double times[MOTION_SAMPLES];
    for (uint32_t i = 0; i < batch->count; i++) {
        points[i] = fit_round(drift_unturn(&pose, vectors_get(&batch->position, i)));
        times[i] = (double)i / (batch->count - 1);
    }
    if (batch->count < MOTION_SAMPLES)
        return motion_write_path(writer, stem,
                                 &(fit_path_t){.spline = {points, batch->count, .times = times}});
    block_names_t paths = {0};
    motion_write_samples(writer, stem, points, 1, &paths);
    return writer_name_list(writer, paths, &(size_t){0});
}

// Lanes wander in opposite pairs, so that together they stay on course.
const char *drift_write_lane(const exported_copy_t *copy, const particle_settings_t *kind, double life,
                             uint32_t lane) {
    const particle_settings_t wandering = {.turbulence = kind->turbulence,
                                           .turbulence_rate = kind->turbulence_rate};
    const vec3_t wind = vec3_scale(copy->exporter->scene->settings.wind, kind->wind);
    particle_batch_t batch = {.kind = &wandering, .count = count_points(kind, life)};
    spread_ages(&batch, life);
    for (uint32_t i = 0; i < batch.count; i++)
        batch.key[i] = random_mix(copy->instance->effect->key, lane % DRIFT_LANES / 2);
    wander_apply(&batch);
    for (uint32_t i = 0; i < batch.count; i++)
        vectors_set(&batch.position, i,
                    vec3_add_scaled(vec3_scale(vectors_get(&batch.position, i), lane % 2 ? -1 : 1), wind,
                                    flight_terms(particle_mean_drag(kind), batch.age[i]).fall));
    return write_drift(copy, kind, &batch, copy->instance->start);
}

// What is left of its course without the flight that the engine gives it.
const char *drift_write_birth(const exported_copy_t *copy, uint64_t birth) {
    const scene_t *scene = copy->exporter->scene;
    particle_batch_t batch;
    emitter_launch(scene, copy->instance, birth, MOTION_SAMPLES, &batch);
    const particle_settings_t *kind = batch.kind;
    const vec3_t start = vectors_get(&batch.position, 0), thrown = vectors_get(&batch.velocity, 0);
    const vec3_t push = vec3_add_scaled((vec3_t){0, 0, -GRAVITY * kind->gravity}, thrown, kind->acceleration);
    const double born = batch.born[0], life = batch.life[0],
                 drag = draw_range(batch.key[0], DRAW_DRAG, kind->drag);
    batch.count = kind->forces.count > 0 ? MOTION_SAMPLES : count_points(kind, life);
    spread_ages(&batch, life);
    motion_advance(scene->movers[emitter_kind_of(copy->instance, birth)], copy->instance, born + life, &batch,
                   NULL);
    for (uint32_t i = 0; i < batch.count; i++) {
        const flight_terms_t terms = flight_terms(drag, batch.age[i]);
        const vec3_t flown = vec3_add_scaled(vec3_add_scaled(start, thrown, terms.coast), push, terms.fall);
        vectors_set(&batch.position, i, vec3_sub(vectors_get(&batch.position, i), flown));
    }
    return write_drift(copy, kind, &batch, born);
}
