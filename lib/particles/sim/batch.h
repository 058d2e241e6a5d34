// Particles of one type at one instant, a column for each property. The simulation is a series of short
// loops over columns, with the type's settings tested outside them, which the compiler vectorises.
#pragma once

#include "particles/scene/draw.h"
#include "particles/scene/look.h"

// Enough to hide the cost of setting up, and few enough to stay in the first-level cache.
enum { BATCH_SIZE = 64 };

typedef double column_t[BATCH_SIZE];

typedef struct {
    column_t x, y, z;
} vectors_t;

typedef struct {
    const look_t *look;
    const particle_settings_t *kind; // NULL for a glow
    uint32_t count;
    _Alignas(32) uint64_t birth[BATCH_SIZE]; // so that no vector of a column straddles two cache lines
    uint64_t key[BATCH_SIZE];
    column_t born; // when
    column_t age, life, fade;
    vectors_t position, velocity;
    vectors_t launch; // the velocity at birth, never quite 0; set only for a type that is aligned to it
    column_t size, angle, r, g, b, a;
    uint32_t cell[BATCH_SIZE];
} particle_batch_t;

static inline vec3_t vectors_get(const vectors_t *vectors, uint32_t i) {
    return (vec3_t){vectors->x[i], vectors->y[i], vectors->z[i]};
}

static inline void vectors_set(vectors_t *vectors, uint32_t i, vec3_t value) {
    vectors->x[i] = value.x;
    vectors->y[i] = value.y;
    vectors->z[i] = value.z;
}

// Multiplies a particle's colour.
static inline void batch_tint(particle_batch_t *batch, uint32_t i, color_t tint) {
    batch->r[i] *= tint.r;
    batch->g[i] *= tint.g;
    batch->b[i] *= tint.b;
    batch->a[i] *= tint.a;
}

// Moves what a particle has before it gets its look to another place in the batch.
void batch_move(particle_batch_t *batch, uint32_t from, uint32_t to);

void column_fill(double *column, uint32_t count, double value);

// draw_range for each particle.
void column_draw(double *restrict column, const particle_batch_t *batch, draw_purpose_t purpose,
                 range_t range);

typedef struct {
    column_t cosine, sine;
} circles_t;

// The points that lie `turns`, from 0 to 2^31, round the unit circle, to 1e-8.
void column_circles(circles_t *restrict circles, const double *restrict turns, uint32_t count);

// A random point on the unit circle for each particle.
void column_draw_circles(circles_t *circles, const particle_batch_t *batch, draw_purpose_t purpose);
