#include "raster/solid/pattern.h"

#include "base/clones.h"

#include <math.h>
#include <string.h>

// The low byte is the level's own, and the high byte the next coarser level's at the same place, so that
// two small loads are all that a trilinear sample needs.
typedef uint16_t texel_t;

// The level of side s starts at row 3 * (PATTERN_SIDE - s). It repeats its first column and row at the end.
enum { ROW_TEXELS = PATTERN_SIDE + 32 };
struct solid_patterns {
    texel_t texels[PATTERN_COUNT][3 * PATTERN_SIDE * ROW_TEXELS];
};

static heightmap_t halve(arena_t *arena, heightmap_t fine) {
    const heightmap_t coarse = heightmap_create(arena, fine.side / 2);
    for (int32_t y = 0; y < (int32_t)coarse.side; y++) {
        const float *upper = heightmap_at(fine, 0, 2 * y), *lower = heightmap_at(fine, 0, 2 * y + 1);
        float *restrict out = heightmap_at(coarse, 0, y);
        for (size_t x = 0; x < coarse.side; x++)
            out[x] = (upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1]) / 4;
    }
    return coarse;
}

static void store_row(heightmap_t fine, heightmap_t coarse, int32_t y, texel_t *restrict texels) {
    const float *own = heightmap_at(fine, 0, y);
    const float *near = heightmap_at(coarse, 0, y / 2), *far = heightmap_at(coarse, 0, y / 2 + y % 2 * 2 - 1);
    float between[PATTERN_SIDE / 2 + 2] = {0};
    for (size_t x = 0; x < coarse.side; x++)
        between[x + 1] = mix(near[x], far[x], 0.25F);
    between[0] = between[coarse.side];
    between[coarse.side + 1] = between[1];
    for (size_t x = 0; x < coarse.side; x++) {
        texels[2 * x] =
            (texel_t)(unit_byte(own[2 * x]) | unit_byte(mix(between[x + 1], between[x], 0.25F)) << 8);
        texels[2 * x + 1] =
            (texel_t)(unit_byte(own[2 * x + 1]) | unit_byte(mix(between[x + 1], between[x + 2], 0.25F)) << 8);
    }
    texels[fine.side] = texels[0];
}

static void store_levels(arena_t *scratch, heightmap_t fine, texel_t *texels) {
    while (fine.side > 1) {
        const heightmap_t coarse = halve(scratch, fine);
        for (uint32_t y = 0; y <= fine.side; y++)
            store_row(fine, coarse, (int32_t)y, texels + (3 * (PATTERN_SIDE - fine.side) + y) * ROW_TEXELS);
        fine = coarse;
    }
}

const solid_patterns_t *solid_patterns_create(arena_t *arena) {
    solid_patterns_t *patterns = ARENA_NEW(arena, solid_patterns_t, 1);
    arena_t *scratch = arena_child(arena);
    heightmap_t maps[PATTERN_COUNT];
    surfaces_paint(scratch, maps);
    for (size_t i = 0; i < PATTERN_COUNT; i++)
        store_levels(scratch, maps[i], patterns->texels[i]);
    arena_reset(scratch);
    return patterns;
}

// The top left texel of each sample, and its shares in 256ths.
typedef struct {
    uint32_t texel[MAX_PATTERN_SAMPLES];
    uint16_t across[MAX_PATTERN_SAMPLES], down[MAX_PATTERN_SAMPLES], coarseness[MAX_PATTERN_SAMPLES];
} pattern_taps_t;

// Mixes two bytes into 256ths.
static inline uint16_t mix_bytes(uint16_t from, uint16_t to, uint16_t share) {
    return (uint16_t)((from << 8) + (to - from) * share);
}

static inline uint16_t mix_pair(const texel_t pair[2], uint16_t across, uint16_t coarseness) {
    const uint16_t left = mix_bytes(pair[0] & 255, pair[0] >> 8, coarseness);
    const uint16_t right = mix_bytes(pair[1] & 255, pair[1] >> 8, coarseness);
    return mix_bytes(left >> 8, right >> 8, across) >> 8;
}

static inline __attribute__((always_inline)) void
read_taps(const texel_t *pattern, const pattern_taps_t *taps, size_t count, uint16_t *restrict samples) {
    texel_t upper[MAX_PATTERN_SAMPLES][2], lower[MAX_PATTERN_SAMPLES][2];
    for (size_t i = 0; i < count; i++) {
        memcpy(upper[i], pattern + taps->texel[i], sizeof upper[i]);
        memcpy(lower[i], pattern + taps->texel[i] + ROW_TEXELS, sizeof lower[i]);
    }
    for (size_t i = 0; i < count; i++)
        samples[i] = mix_bytes(mix_pair(upper[i], taps->across[i], taps->coarseness[i]),
                               mix_pair(lower[i], taps->across[i], taps->coarseness[i]), taps->down[i]);
}

typedef struct {
    float scale; // its texels to one of the finest level
    int32_t side, first_row, coarseness;
} pattern_level_t;

// A float's exponent is the level, and its fraction the share of the next.
static inline pattern_level_t choose_level(float footprint) {
    const float bounded = fminf(fmaxf(footprint, 1), PATTERN_SIDE - 1);
    uint32_t bits;
    memcpy(&bits, &bounded, sizeof bits);
    float scale;
    memcpy(&scale, &(uint32_t){(254U << 23) - (bits & 0xFFU << 23)}, sizeof scale);
    const int32_t side = (int32_t)(scale * PATTERN_SIDE);
    return (pattern_level_t){scale, side, 3 * (PATTERN_SIDE - side), (int32_t)(bits >> 15 & 255)};
}

// u and v are in 256ths of the level's texels.
static inline void set_tap(pattern_taps_t *taps, size_t i, pattern_level_t level, uint32_t u, uint32_t v) {
    const uint32_t mask = level.side - 1;
    taps->texel[i] = (level.first_row + (v >> 8 & mask)) * ROW_TEXELS + (u >> 8 & mask);
    taps->across[i] = u & 255;
    taps->down[i] = v & 255;
    taps->coarseness[i] = (uint16_t)level.coarseness;
}

// In 256ths of a texel from the centre of the first. A float has lost its fraction before the bound.
static inline uint32_t to_fixed(float texels) {
    return (uint32_t)(int32_t)fminf(fmaxf(texels * 256, -2e9F), 2e9F) - 128;
}

static void read_floats(const texel_t *pattern, const pattern_taps_t *taps, size_t count,
                        float *restrict samples) {
    uint16_t fixed[SOLID_TILE_WIDTH];
    read_taps(pattern, taps, count, fixed);
    for (size_t i = 0; i < count; i++)
        samples[i] = (float)fixed[i] * (1.0F / PATTERN_WHITE);
}

CLONED void pattern_sample(const solid_patterns_t *patterns, uint32_t pattern, const pattern_places_t *places,
                           uint32_t runs, float *restrict samples, float *restrict veins) {
    if (runs == 0)
        return;
    const size_t count = (size_t)runs * SOLID_RUN;
    pattern_taps_t taps;
    for (size_t i = 0; i < count; i++) {
        const pattern_level_t level = choose_level(places->footprint[i]);
        set_tap(&taps, i, level, to_fixed(places->u[i] * level.scale), to_fixed(places->v[i] * level.scale));
    }
    read_floats(patterns->texels[pattern], &taps, count, samples);
    if (veins)
        read_floats(patterns->texels[PATTERN_VEINS], &taps, count, veins);
}

// In 65536ths of a texel. It wraps as the pattern does.
static uint32_t to_wrapped(double texels) {
    return (uint32_t)(int64_t)CLAMP(texels * 65536, -1e18, 1e18);
}

CLONED void pattern_sample_lines(const solid_patterns_t *patterns, uint32_t pattern,
                                 const pattern_line_t *lines, size_t count,
                                 uint16_t samples[restrict MAX_PATTERN_SAMPLES]) {
    // Each line's taps run on into the next one's, or into spare ones, so that no loop has a remainder.
    enum { VECTOR = 16, TAPS = DIVIDE_UP(LINE_SAMPLES, VECTOR) * VECTOR };
    pattern_taps_t taps;
    for (size_t line = 0; line < count; line++) {
        const pattern_level_t level = choose_level(lines[line].footprint);
        const uint32_t step_u = to_wrapped(lines[line].step_u * level.scale),
                       step_v = to_wrapped(lines[line].step_v * level.scale);
        const uint32_t u = to_wrapped(lines[line].u * level.scale - 0.5),
                       v = to_wrapped(lines[line].v * level.scale - 0.5);
        for (uint32_t i = 0; i < TAPS; i++)
            set_tap(&taps, line * LINE_SAMPLES + i, level, (u + i * step_u) >> 8, (v + i * step_v) >> 8);
    }
    read_taps(patterns->texels[pattern], &taps, DIVIDE_UP(count * LINE_SAMPLES, VECTOR) * VECTOR, samples);
}
