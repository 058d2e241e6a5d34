#include "raster/solid_pattern.h"

#include "raster/solid_surface.h"

#include <string.h>

// All that one sample needs: the 2x2 texels from here to the right and down, a byte each, and the next
// coarser level at the same four places.
typedef struct {
    uint32_t fine, coarse;
} quad_t;

// The level of side s fills the left of s rows, from row 2 * (PATTERN_SIDE - s) on.
struct solid_patterns {
    quad_t quads[PATTERN_COUNT][2 * PATTERN_SIDE * PATTERN_SIDE];
};

static relief_t halve(arena_t *arena, relief_t fine) {
    const relief_t coarse = relief_create(arena, fine.side / 2);
    for (int32_t y = 0; y < (int32_t)coarse.side; y++) {
        const float *upper = relief_at(fine, 0, 2 * y), *lower = relief_at(fine, 0, 2 * y + 1);
        float *restrict out = relief_at(coarse, 0, y);
        for (size_t x = 0; x < coarse.side; x++)
            out[x] = (upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1]) / 4;
    }
    return coarse;
}

// Row y of a level as bytes, with the first repeated at the end.
static void quantise_row(relief_t fine, relief_t coarse, int32_t y, quad_t *row) {
    const float *own = relief_at(fine, 0, y);
    const float *near = relief_at(coarse, 0, y / 2), *far = relief_at(coarse, 0, y / 2 + y % 2 * 2 - 1);
    for (uint32_t x = 0; x < fine.side; x++) {
        const uint32_t beside = (x / 2 + x % 2 * 2 - 1) & (coarse.side - 1);
        const float under =
            mix(mix(near[x / 2], near[beside], 0.25F), mix(far[x / 2], far[beside], 0.25F), 0.25F);
        row[x] = (quad_t){unit_byte(own[x]), unit_byte(under)};
    }
    row[fine.side] = row[0];
}

static void store_levels(arena_t *scratch, relief_t fine, quad_t *quads) {
    while (fine.side > 1) {
        const relief_t coarse = halve(scratch, fine);
        quad_t rows[2][PATTERN_SIDE + 1];
        quantise_row(fine, coarse, 0, rows[0]);
        for (int32_t y = 0; y < (int32_t)fine.side; y++, quads += PATTERN_SIDE) {
            const quad_t *upper = rows[y % 2];
            quad_t *lower = rows[1 - y % 2];
            quantise_row(fine, coarse, y + 1, lower);
            for (size_t x = 0; x < fine.side; x++) {
                quads[x].fine =
                    upper[x].fine | upper[x + 1].fine << 8 | lower[x].fine << 16 | lower[x + 1].fine << 24;
                quads[x].coarse = upper[x].coarse | upper[x + 1].coarse << 8 | lower[x].coarse << 16 |
                                  lower[x + 1].coarse << 24;
            }
        }
        fine = coarse;
    }
}

const solid_patterns_t *solid_patterns_create(arena_t *arena) {
    solid_patterns_t *patterns = ARENA_NEW(arena, solid_patterns_t, 1);
    arena_t *scratch = arena_child(arena);
    relief_t pictures[PATTERN_COUNT];
    surfaces_paint(scratch, pictures);
    for (size_t i = 0; i < PATTERN_COUNT; i++)
        store_levels(scratch, pictures[i], patterns->quads[i]);
    arena_reset(scratch);
    return patterns;
}

// 1 over the greatest power of two that is not above `value`, straight from its exponent.
static inline float inverse_power_of_two(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = (254U << 23) - (bits & 0xFFU << 23);
    memcpy(&value, &bits, sizeof bits);
    return value;
}

// The bound keeps the conversion defined; a float has lost its fraction long before it.
static inline int32_t split(float value, float *fraction) {
    const float bounded = MIN(MAX(value, -1e9F), 1e9F);
    const int32_t whole = (int32_t)bounded - ((float)(int32_t)bounded > bounded);
    *fraction = bounded - (float)whole;
    return whole;
}

static inline float corner(quad_t quad, uint32_t shift, float coarseness) {
    return mix((float)(int32_t)(quad.fine >> shift & 255), (float)(int32_t)(quad.coarse >> shift & 255),
               coarseness);
}

void pattern_sample(const solid_patterns_t *patterns, uint32_t pattern, const pattern_places_t *places,
                    uint32_t runs, float *restrict samples) {
    const size_t count = (size_t)runs * SOLID_RUN;
    int32_t index[SOLID_TILE_WIDTH];
    float across[SOLID_TILE_WIDTH], down[SOLID_TILE_WIDTH], coarseness[SOLID_TILE_WIDTH];
    for (size_t i = 0; i < count; i++) {
        const float magnified = MAX(places->footprint[i], 1);
        const float footprint = MIN(magnified, PATTERN_SIDE - 1);
        const float scale = inverse_power_of_two(footprint);
        const int32_t side = (int32_t)(scale * PATTERN_SIDE);
        const int32_t column = split(places->u[i] * scale - 0.5F, &across[i]) & (side - 1);
        const int32_t row = split(places->v[i] * scale - 0.5F, &down[i]) & (side - 1);
        index[i] = (2 * (PATTERN_SIDE - side) + row) * PATTERN_SIDE + column;
        coarseness[i] = footprint * scale - 1;
    }
    quad_t quads[SOLID_TILE_WIDTH];
    for (size_t i = 0; i < count; i++)
        quads[i] = patterns->quads[pattern][index[i]];
    for (size_t i = 0; i < count; i++) {
        const float upper =
            mix(corner(quads[i], 0, coarseness[i]), corner(quads[i], 8, coarseness[i]), across[i]);
        const float lower =
            mix(corner(quads[i], 16, coarseness[i]), corner(quads[i], 24, coarseness[i]), across[i]);
        samples[i] = mix(upper, lower, down[i]) * (1.0F / 255);
    }
}
