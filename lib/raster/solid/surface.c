// Earth, rock and masonry. Each is sculpted as a height and then lit from above, once, so that a pixel
// needs only one sample to look rough.
#include "raster/solid/surface.h"

#include "base/macros.h"
#include "base/random.h"

#include <math.h>

enum { SIDE = PATTERN_SIDE, STONE = PATTERN_TEXELS_A_STONE };

// A surface broken into plates, in stones.
typedef struct {
    heightmap_t gap;  // grows from 0 in a crack
    heightmap_t tilt; // each plate is a plane of its own
} plates_t;

typedef struct {
    heightmap_t fine, rolling, lumpy;
    plates_t plates;
} materials_t;

typedef struct {
    float x, y, slope_x, slope_y;
} site_t;

static site_t site_of_cell(int32_t x, int32_t y) {
    const uint64_t key = random_mix(x & (PATTERN_STONES - 1), y & (PATTERN_STONES - 1));
    return (site_t){(float)(x + random_unit(key, 0)), (float)(y + random_unit(key, 1)),
                    (float)random_between(key, 2, -1, 1), (float)random_between(key, 3, -1, 1)};
}

// A place belongs to the nearest site, and is in a crack when the second nearest is as near.
static void break_cell(plates_t plates, heightmap_t wander, int32_t cell_x, int32_t cell_y) {
    site_t sites[9];
    for (int32_t i = 0; i < 9; i++)
        sites[i] = site_of_cell(cell_x + i % 3 - 1, cell_y + i / 3 - 1);
    for (int32_t y = cell_y * STONE; y < (cell_y + 1) * STONE; y++) {
        const int32_t left = cell_x * STONE;
        const float *off_x = heightmap_at(wander, left, y),
                    *off_y = heightmap_at(wander, left + SIDE / 2, y + SIDE / 3);
        float first[STONE], second[STONE], tilt[STONE] = {0};
        for (int32_t x = 0; x < STONE; x++)
            first[x] = second[x] = PATTERN_STONES;
        for (size_t i = 0; i < COUNT_OF(sites); i++)
            for (int32_t x = 0; x < STONE; x++) {
                const float dx = (float)(left + x) / STONE + 0.1F * off_x[x] - sites[i].x;
                const float dy = (float)y / STONE + 0.1F * off_y[x] - sites[i].y;
                const float distance = dx * dx + dy * dy, loser = MAX(distance, first[x]);
                const float plane = dx * sites[i].slope_x + dy * sites[i].slope_y;
                tilt[x] = distance < first[x] ? plane : tilt[x];
                second[x] = MIN(second[x], loser);
                first[x] = MIN(first[x], distance);
            }
        for (int32_t x = 0; x < STONE; x++) {
            *heightmap_at(plates.gap, left + x, y) = sqrtf(second[x]) - sqrtf(first[x]);
            *heightmap_at(plates.tilt, left + x, y) = tilt[x];
        }
    }
}

// Multiplies the tone by the light on the height's slopes, and brings its mean to 0.5.
static heightmap_t emboss(heightmap_t tone, heightmap_t height) {
    double sum = 0;
    for (int32_t y = 0; y < SIDE; y++)
        for (int32_t x = 0; x < SIDE; x++) {
            const float slope = *heightmap_at(height, x + 1, y - 1) - *heightmap_at(height, x, y + 1);
            *heightmap_at(tone, x, y) *= 1 + 0.7F * slope / (1 + fabsf(slope));
            sum += *heightmap_at(tone, x, y);
        }
    const float scale = (float)(0.5 * SIDE * SIDE / sum);
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++)
        tone.values[i] *= scale;
    return tone;
}

// Trodden soil with grit, which has dried and cracked here and there.
static heightmap_t paint_earth(arena_t *arena, const materials_t *from) {
    const heightmap_t tone = heightmap_create(arena, SIDE), height = heightmap_create(arena, SIDE);
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        const float fine = from->fine.values[i], rolling = from->rolling.values[i];
        const float crack =
            smoothstepf(0.07F, 0, from->plates.gap.values[i]) * smoothstepf(0.1F, 0.9F, rolling);
        const float grit = smoothstepf(1.0F, 1.5F, fine);
        tone.values[i] = (1 + 0.06F * fine + 0.1F * from->lumpy.values[i] + 0.2F * grit) * (1 - 0.3F * crack);
        height.values[i] = 0.45F * from->lumpy.values[i] + 0.08F * fine + 0.5F * grit - 0.2F * crack;
    }
    emboss(tone, height);
    // Strong broad shapes would give away the repeats, of which a ground shows hundreds.
    const heightmap_t broad = heightmap_blur(arena, tone, STONE / 4);
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++)
        tone.values[i] += 0.35F * (0.5F - broad.values[i]);
    return tone;
}

static heightmap_t paint_rock(arena_t *arena, const materials_t *from) {
    const heightmap_t tone = heightmap_create(arena, SIDE), height = heightmap_create(arena, SIDE);
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        const float gap = from->plates.gap.values[i], lumpy = from->lumpy.values[i];
        const float plate = smoothstepf(-0.08F, 0.16F, gap);
        tone.values[i] = (1 + 0.1F * from->rolling.values[i] + 0.06F * from->fine.values[i] + 0.1F * lumpy) *
                         (0.3F + 0.7F * plate);
        height.values[i] =
            plate * 5 * from->plates.tilt.values[i] + 4 * gap + 0.8F * lumpy + 0.1F * from->fine.values[i];
    }
    return emboss(tone, height);
}

// Courses half a stone high, each shifted along at random.
static heightmap_t paint_masonry(arena_t *arena, const materials_t *from) {
    enum { COURSE = STONE / 2 };
    const heightmap_t tone = heightmap_create(arena, SIDE), height = heightmap_create(arena, SIDE);
    for (int32_t y = 0; y < SIDE; y++) {
        const uint64_t course = random_mix(0, y / COURSE);
        const int32_t shift =
            y / COURSE % 2 * STONE / 2 + (int32_t)random_below(course, PATTERN_STONES, STONE / 3);
        const float bed = (float)MIN(y % COURSE, COURSE - 1 - y % COURSE);
        for (int32_t along = 0; along < SIDE; along++) {
            const int32_t x = along + shift;
            const float joint = (float)MIN(along % STONE, STONE - 1 - along % STONE),
                        fine = *heightmap_at(from->fine, x, y);
            const float face = smoothstepf(-0.8F, 2.2F, MIN(bed, joint) + 0.5F * fine);
            const float own = (float)random_between(course, along / STONE, 0.78, 1.2);
            *heightmap_at(tone, x, y) =
                (own + 0.1F * *heightmap_at(from->rolling, x, y) + 0.05F * fine) * (0.5F + 0.5F * face);
            *heightmap_at(height, x, y) = 0.8F * face + 0.4F * *heightmap_at(from->lumpy, x, y);
        }
    }
    return emboss(tone, height);
}

// How much of a hot inside shows: most in the cracks, which open wider in some places than in others.
static heightmap_t paint_veins(arena_t *arena, const materials_t *from) {
    const heightmap_t veins = heightmap_create(arena, SIDE);
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        const float open = smoothstepf(-0.9F, 1.1F, from->rolling.values[i]);
        const float width = from->plates.gap.values[i] / (0.025F + 0.085F * open);
        veins.values[i] = (0.1F + 0.9F * open) * (0.85F / (1 + width * width) + 0.15F / (1 + width));
    }
    return veins;
}

void surfaces_paint(arena_t *arena, heightmap_t maps[PATTERN_COUNT]) {
    const materials_t from = {
        .fine = heightmap_noise(arena, SIDE, (noise_desc_t){64, 256, 0.8F, 0}, 1),
        .rolling = heightmap_noise(arena, SIDE, (noise_desc_t){8, 32, 0.6F, 0}, 2),
        .lumpy = heightmap_noise(arena, SIDE, (noise_desc_t){16, 128, 0.6F, 0.7F}, 3),
        .plates = {heightmap_create(arena, SIDE), heightmap_create(arena, SIDE)},
    };
    const heightmap_t wander = heightmap_noise(arena, SIDE, (noise_desc_t){16, 64, 0.5F, 0}, 4);
    for (int32_t i = 0; i < PATTERN_STONES * PATTERN_STONES; i++)
        break_cell(from.plates, wander, i % PATTERN_STONES, i / PATTERN_STONES);

    maps[SURFACE_EARTH] = paint_earth(arena, &from);
    maps[SURFACE_ROCK] = paint_rock(arena, &from);
    maps[SURFACE_MASONRY] = paint_masonry(arena, &from);
    maps[PATTERN_VEINS] = paint_veins(arena, &from);
    maps[PATTERN_PATCHES] = heightmap_noise(arena, SIDE, (noise_desc_t){8, 256, 0.85F, 0}, 5);
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++)
        maps[PATTERN_PATCHES].values[i] = 0.5F + 0.15F * maps[PATTERN_PATCHES].values[i];
}
