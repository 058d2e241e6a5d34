#include "particles/sim/batch.h"

#include "base/clones.h"

#include <string.h>

void batch_move(particle_batch_t *batch, uint32_t from, uint32_t to) {
    batch->birth[to] = batch->birth[from];
    batch->key[to] = batch->key[from];
    batch->born[to] = batch->born[from];
    batch->age[to] = batch->age[from];
    batch->life[to] = batch->life[from];
    vectors_set(&batch->position, to, vectors_get(&batch->position, from));
    vectors_set(&batch->velocity, to, vectors_get(&batch->velocity, from));
    if (batch->kind->align_to == ALIGN_TO_LAUNCH)
        vectors_set(&batch->launch, to, vectors_get(&batch->launch, from));
}

CLONED void column_fill(double *column, uint32_t count, double value) {
    for (uint32_t i = 0; i < count; i++)
        column[i] = value;
}

static inline double from_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// What random_unit makes of these bits, by steps that AVX2 has. They fill the fractions of 1 and of 2^-52.
static inline double unit_of(uint64_t bits) {
    return (from_bits(0x3FF0000000000000U | bits >> 12) - 1) +
           from_bits(-(bits >> 11 & 1) & 0x3CA0000000000000U);
}

CLONED void column_draw(double *restrict column, const particle_batch_t *batch, draw_purpose_t purpose,
                        range_t range) {
    if (range.low == range.high) {
        column_fill(column, batch->count, range.low);
        return;
    }
    // In one loop, the chain of steps would be too long for the processor to overlap.
    const uint32_t count = batch->count;
    uint64_t bits[BATCH_SIZE];
    for (uint32_t i = 0; i < count; i++)
        bits[i] = random_mix(batch->key[i], purpose);
    for (uint32_t i = 0; i < count; i++)
        column[i] = range.low + (range.high - range.low) * unit_of(bits[i]);
}

// The sine's series at a quarter of the angle, then the double-angle formulas twice. It is many times faster
// than libm, and the same everywhere.
CLONED void column_circles(circles_t *restrict circles, const double *restrict turns, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const double x = (turns[i] - (int32_t)turns[i] - 0.5) * (M_PI / 2), square = x * x;
        const double tail = -1.0 / 5040 + square * (1.0 / 362880);
        circles->sine[i] = x + x * square * (-1.0 / 6 + square * (1.0 / 120) + square * square * tail);
    }
    for (uint32_t i = 0; i < count; i++) {
        const double sine = circles->sine[i], square = sine * sine;
        const double half_sine = 2 * sine * sqrt(1 - square), half_cosine = 1 - 2 * square;
        circles->cosine[i] = 2 * half_sine * half_sine - 1;
        circles->sine[i] = -2 * half_sine * half_cosine;
    }
}

void column_draw_circles(circles_t *circles, const particle_batch_t *batch, draw_purpose_t purpose) {
    column_t turns;
    column_draw(turns, batch, purpose, (range_t){0, 1});
    column_circles(circles, turns, batch->count);
}
