#include "particles/sim/motion.h"

#include "path/flight.h"

static void fly(particle_batch_t *batch, vec3_t wind) {
    const particle_settings_t kind = *batch->kind;
    const uint32_t count = batch->count;
    column_t kept, coast, fall;
    if (kind.drag == 0) {
        for (uint32_t i = 0; i < count; i++) {
            kept[i] = 1;
            coast[i] = batch->age[i];
            fall[i] = batch->age[i] * batch->age[i] / 2;
        }
    } else {
        for (uint32_t i = 0; i < count; i++) {
            const flight_terms_t terms = flight_terms(kind.drag, batch->age[i]);
            kept[i] = terms.kept;
            coast[i] = terms.coast;
            fall[i] = terms.fall;
        }
    }
    const vec3_t force = vec3_add_scaled((vec3_t){0, 0, -GRAVITY * kind.gravity}, wind, kind.wind);
    for (uint32_t i = 0; i < count; i++) {
        const vec3_t thrown = vectors_get(&batch->velocity, i),
                     push = vec3_add_scaled(force, thrown, kind.acceleration);
        const vec3_t coasted = vec3_add_scaled(vectors_get(&batch->position, i), thrown, coast[i]);
        vectors_set(&batch->position, i, vec3_add_scaled(coasted, push, fall[i]));
        vectors_set(&batch->velocity, i, vec3_add_scaled(vec3_scale(thrown, kept[i]), push, coast[i]));
    }
}

// Adds two waves of unrelated periods along one axis. They grow from nothing at birth.
static void wander(const particle_batch_t *batch, uint32_t axis, double *restrict position,
                   double *restrict velocity) {
    const double reach = batch->kind->turbulence / 2, rate = batch->kind->turbulence_rate;
    const uint32_t count = batch->count;
    int32_t bits[2][BATCH_SIZE];     // of a wave: 16 for its pace and 16 for its phase
    column_t unreached, pace, turns; // `unreached` is the share of the amplitude still to grow
    circles_t phase;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t drawn = random_mix(random_mix(batch->key[i], DRAW_TURBULENCE), axis);
        bits[0][i] = (int32_t)drawn;
        bits[1][i] = (int32_t)(drawn >> 32);
    }
    for (uint32_t i = 0; i < count; i++)
        unreached[i] = 1 / (1 + 2 * rate * batch->age[i]);
    for (uint32_t wave = 0; wave < 2; wave++) {
        const double slowest = 0.4 * (wave + 1) * rate;
        for (uint32_t i = 0; i < count; i++) {
            pace[i] = slowest * (1 + (bits[wave][i] & 0xFFFF) * 0x1p-16);
            turns[i] = 0.5 + bits[wave][i] * 0x1p-32 + pace[i] * batch->age[i];
        }
        column_circles(&phase, turns, count);
        for (uint32_t i = 0; i < count; i++) {
            const double grown = reach * (1 - unreached[i]),
                         growing = reach * 2 * rate * unreached[i] * unreached[i];
            position[i] += grown * phase.sine[i];
            velocity[i] += grown * (2 * M_PI) * pace[i] * phase.cosine[i] + growing * phase.sine[i];
        }
    }
}

void motion_advance(particle_batch_t *batch, vec3_t wind) {
    fly(batch, wind);
    if (batch->kind->turbulence > 0) {
        wander(batch, 0, batch->position.x, batch->velocity.x);
        wander(batch, 1, batch->position.y, batch->velocity.y);
        wander(batch, 2, batch->position.z, batch->velocity.z);
    }
}
