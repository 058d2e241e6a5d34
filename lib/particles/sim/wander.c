#include "particles/sim/wander.h"

#include "base/clones.h"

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

CLONED static void wander_freely(const particle_batch_t *batch, vectors_t *position, vectors_t *velocity) {
    wander(batch, 0, position->x, velocity->x);
    wander(batch, 1, position->y, velocity->y);
    wander(batch, 2, position->z, velocity->z);
}

void wander_apply(particle_batch_t *batch) {
    if (batch->kind->turbulence > 0)
        wander_freely(batch, &batch->position, &batch->velocity);
}

void wander_among_walls(const collider_t *collider, particle_batch_t *batch) {
    const double farthest = sqrt(3) * batch->kind->turbulence;
    vectors_t offset = {0}, velocity = {0};
    wander_freely(batch, &offset, &velocity);
    for (uint32_t i = 0; i < batch->count; i++) {
        const vec3_t at = vectors_get(&batch->position, i);
        const double room = collide_room(collider, at), share = MIN(room / farthest, 1);
        vectors_set(&batch->position, i, vec3_add_scaled(at, vectors_get(&offset, i), share));
        vectors_set(&batch->velocity, i,
                    vec3_add_scaled(vectors_get(&batch->velocity, i), vectors_get(&velocity, i), share));
    }
}
