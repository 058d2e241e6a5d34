#include "graphics/heightmap.h"

#include "base/clones.h"
#include "base/random.h"

#include <math.h>
#include <string.h>

heightmap_t heightmap_create(arena_t *arena, uint32_t side) {
    return (heightmap_t){side, ARENA_NEW(arena, float, (size_t)side *side)};
}

void heightmap_read_row(heightmap_t map, int32_t x, int32_t y, float *row) {
    const size_t first = (uint32_t)x & (map.side - 1);
    memcpy(row, heightmap_at(map, x, y), (map.side - first) * sizeof *row);
    memcpy(row + map.side - first, heightmap_at(map, 0, y), first * sizeof *row);
}

// The cubic B-spline's weights, which leave no trace of the lattice.
static void spline_weights(float at, float weights[4]) {
    const float rest = 1 - at;
    weights[0] = rest * rest * rest / 6;
    weights[1] = 2.0F / 3 - at * at * (1 - at / 2);
    weights[2] = 2.0F / 3 - rest * rest * (1 - rest / 2);
    weights[3] = at * at * at / 6;
}

// Picks a random value for each cell of the lattice, and stretches each row of them to `side` values.
static void draw_lattice_rows(heightmap_t rows, uint32_t cells, uint64_t seed) {
    const uint32_t step = rows.side / cells;
    for (uint32_t row = 0; row < cells; row++) {
        float knots[HEIGHTMAP_MAX_SIDE + 3];
        for (uint32_t i = 0; i < cells + 3; i++)
            knots[i] = (float)random_between(seed, row * cells + (i & (cells - 1)), -2, 2);
        for (uint32_t phase = 0; phase < step; phase++) {
            float w[4];
            spline_weights((float)phase / (float)step, w);
            float *out = rows.values + row * rows.side + phase;
            for (size_t i = 0; i < cells; i++)
                out[i * step] =
                    w[0] * knots[i] + w[1] * knots[i + 1] + w[2] * knots[i + 2] + w[3] * knots[i + 3];
        }
    }
}

static void add_octave(heightmap_t sum, heightmap_t rows, uint32_t cells, float strength, float creases) {
    const uint32_t step = sum.side / cells;
    for (uint32_t y = 0; y < sum.side; y++) {
        float w[4];
        spline_weights((float)(y % step) / (float)step, w);
        const float *in[4];
        for (uint32_t i = 0; i < 4; i++)
            in[i] = rows.values + ((y / step + i) & (cells - 1)) * sum.side;
        float *restrict out = sum.values + y * sum.side;
        for (size_t x = 0; x < sum.side; x++) {
            const float value = w[0] * in[0][x] + w[1] * in[1][x] + w[2] * in[2][x] + w[3] * in[3][x];
            out[x] += strength * mix(value, 1.8F * fabsf(value) - 0.8F, creases);
        }
    }
}

heightmap_t heightmap_noise(arena_t *arena, uint32_t side, noise_desc_t desc, uint64_t seed) {
    const heightmap_t sum = heightmap_create(arena, side);
    const heightmap_t rows = heightmap_create(arena, side);
    float strength = 1;
    for (uint32_t cells = desc.first; cells <= desc.last; cells *= 2) {
        draw_lattice_rows(rows, cells, random_mix(seed, cells));
        add_octave(sum, rows, cells, strength, desc.creases);
        strength *= desc.gain;
    }
    return sum;
}

// Averages down the columns and writes them as rows, so that doing it twice blurs both ways.
CLONED static heightmap_t blur_and_transpose(arena_t *arena, heightmap_t source, int32_t reach) {
    const heightmap_t transposed = heightmap_create(arena, source.side);
    const float share = 1 / (float)(2 * reach + 1);
    float sums[HEIGHTMAP_MAX_SIDE] = {0};
    for (int32_t y = -reach - 1; y < reach; y++) {
        const float *row = heightmap_at(source, 0, y);
        for (size_t x = 0; x < source.side; x++)
            sums[x] += row[x];
    }
    // A column's values all fall in a few sets of the cache, so several columns are written together.
    enum { STRIP = 16 };
    float means[STRIP][HEIGHTMAP_MAX_SIDE];
    const size_t strip = MIN(source.side, STRIP);
    for (size_t top = 0; top < source.side; top += strip) {
        for (size_t i = 0; i < strip; i++) {
            const float *entering = heightmap_at(source, 0, (int32_t)(top + i) + reach);
            const float *leaving = heightmap_at(source, 0, (int32_t)(top + i) - reach - 1);
            for (size_t x = 0; x < source.side; x++) {
                sums[x] += entering[x] - leaving[x];
                means[i][x] = sums[x] * share;
            }
        }
        for (size_t x = 0; x < source.side; x++)
            for (size_t i = 0; i < strip; i++)
                transposed.values[x * source.side + top + i] = means[i][x];
    }
    return transposed;
}

heightmap_t heightmap_blur(arena_t *arena, heightmap_t source, uint32_t reach) {
    return blur_and_transpose(arena, blur_and_transpose(arena, source, (int32_t)reach), (int32_t)reach);
}
