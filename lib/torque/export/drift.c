#include "torque/export/drift.h"

#include "particles/scene/instance.h"
#include "particles/sim/motion.h"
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

drift_t drift_of_lane(const exported_copy_t *copy, double life, uint32_t lane) {
    return (drift_t){life, random_mix(copy->instance->effect->key, lane % DRIFT_LANES / 2), lane % 2};
}

// Moves a batch that is at rest, and has its count and ages, by turbulence alone.
static void wander(particle_batch_t *batch, const particle_settings_t *kind, uint64_t key) {
    const particle_settings_t wandering = {.turbulence = kind->turbulence,
                                           .turbulence_rate = kind->turbulence_rate};
    for (uint32_t i = 0; i < batch->count; i++)
        batch->key[i] = key;
    batch->kind = &wandering;
    motion_wander(batch);
    batch->kind = NULL;
}

vec3_t drift_first_velocity(const particle_settings_t *kind, uint64_t key) {
    particle_batch_t batch = {.count = 1};
    wander(&batch, kind, key);
    return vectors_get(&batch.velocity, 0);
}

const char *drift_write(const exported_copy_t *copy, const particle_settings_t *kind, drift_t drift) {
    const double life = drift.life;
    exporter_t *exporter = copy->exporter;
    const double waves = kind->turbulence > 0 ? life * kind->turbulence_rate * 1.5 : 0;
    particle_batch_t batch = {.count = (uint32_t)CLAMP(waves * POINTS_A_WAVE, WIND_POINTS, MAX_POINTS)};
    double times[MAX_POINTS];
    for (uint32_t i = 0; i < batch.count; i++) {
        times[i] = (double)i / (batch.count - 1);
        batch.age[i] = life * times[i];
    }
    wander(&batch, kind, drift.key);

    // The path turns with the emitter, and the wind does not.
    const pose_t pose = instance_pose(copy->instance, copy->instance->start);
    const vec3_t wind = drift_unturn(&pose, vec3_scale(exporter->scene->settings.wind, kind->wind));
    limitation_note(exporter, pose.turn_rate != 0 && vec3_length(wind) > 0,
                    &copy->instance->effect->settings->origin, NULL,
                    "in Torque3D the wind on these particles turns with their emitter");
    vec3_t points[MAX_POINTS];
    for (uint32_t i = 0; i < batch.count; i++)
        points[i] =
            fit_round(vec3_add_scaled(vec3_scale(vectors_get(&batch.position, i), drift.mirrored ? -1 : 1),
                                      wind, flight_terms(particle_mean_drag(kind), batch.age[i]).fall));
    return motion_write_path(&exporter->writer, writer_stem(&exporter->writer, kind->origin.name),
                             &(fit_path_t){.spline = {points, batch.count, .times = times}});
}
