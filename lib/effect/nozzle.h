// The shapes of emitters: where a particle is born and how it is thrown, in its emitter's axes.
#pragma once

#include "effect/look.h"

typedef struct nozzle nozzle_t;

// `routes` are those of the path shape.
const nozzle_t *nozzle_create(arena_t *arena, const emitter_settings_t *emitter, route_list_t routes);

// Sets position and velocity from key.
void nozzle_launch(const nozzle_t *nozzle, particle_t *particles, uint32_t count);

typedef struct {
    double cosine, sine;
} circle_t;

// The point that lies `turns`, which is not negative, round the unit circle, to 1e-8. The series is taken
// at a quarter of the angle and doubled twice: several times faster than libm, and the same everywhere.
static inline circle_t circle_at(double turns) {
    const double x = (turns - (double)(int64_t)turns - 0.5) * (M_PI / 2), square = x * x;
    const double sine =
        x + x * square *
                (-1.0 / 6 + square * (1.0 / 120) + square * square * (-1.0 / 5040 + square * (1.0 / 362880)));
    const double half_sine = 2 * sine * sqrt(1 - sine * sine), half_cosine = 1 - 2 * sine * sine;
    return (circle_t){2 * half_sine * half_sine - 1, -2 * half_sine * half_cosine};
}
