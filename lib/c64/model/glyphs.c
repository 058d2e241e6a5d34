#include "c64/model/glyphs.h"

#include <stdlib.h>
#include <string.h>

// Further rounds of k-means change the error by under 1%.
enum { TRAINING_ROUNDS = 12 };

enum { PROFILE_SHARES = PROFILE_PLANES * GLYPH_SIDE };

// The samples that are nearest to one glyph.
typedef struct {
    int64_t totals[PROFILE_SHARES], weight;
} cluster_t;

void profile_add(glyph_profile_t *profile, uint32_t line, uint32_t value, uint32_t share) {
    for (uint32_t plane = 0; plane < value; plane++)
        profile->shares[plane * GLYPH_SIDE + line] += (int16_t)share;
}

glyph_profile_t profile_solid(uint32_t value) {
    glyph_profile_t profile = {0};
    for (uint32_t line = 0; line < GLYPH_SIDE; line++)
        profile_add(&profile, line, value, PROFILE_FULL);
    return profile;
}

static inline int32_t distance(const glyph_profile_t *a, const glyph_profile_t *b) {
    int32_t total = 0;
    for (size_t i = 0; i < PROFILE_SHARES; i++) {
        const int16_t difference = (int16_t)(a->shares[i] - b->shares[i]);
        total += difference * difference;
    }
    return total;
}

uint32_t glyphs_nearest(const glyph_set_t *set, const glyph_profile_t *profile) {
    uint32_t nearest = 0;
    int32_t least = INT32_MAX;
    for (uint32_t glyph = 0; glyph < set->count; glyph++) {
        const int32_t error = distance(&set->profiles[glyph], profile);
        nearest = error < least ? glyph : nearest;
        least = MIN(least, error);
    }
    return nearest;
}

// After the solid glyphs, each is the sample that those before it serve worst.
static void seed_glyphs(arena_t *scratch, const glyph_samples_t *samples, glyph_set_t *set) {
    int64_t *errors = ARENA_NEW(scratch, int64_t, samples->count);
    size_t worst = 0;
    for (uint32_t glyph = 0; glyph < set->count; glyph++) {
        set->profiles[glyph] = glyph < set->values ? profile_solid(glyph) : samples->items[worst].profile;
        worst = 0;
        for (size_t i = 0; i < samples->count; i++) {
            const glyph_sample_t *sample = &samples->items[i];
            const int64_t error = (int64_t)sample->weight * distance(&set->profiles[glyph], &sample->profile);
            errors[i] = glyph == 0 ? error : MIN(errors[i], error);
            worst = errors[i] > errors[worst] ? i : worst;
        }
    }
}

static void move_glyphs(const glyph_samples_t *samples, cluster_t *clusters, glyph_set_t *set) {
    memset(clusters, 0, set->count * sizeof *clusters);
    for (const glyph_sample_t *sample = samples->items; sample < samples->items + samples->count; sample++) {
        cluster_t *cluster = &clusters[glyphs_nearest(set, &sample->profile)];
        cluster->weight += sample->weight;
        for (size_t i = 0; i < PROFILE_SHARES; i++)
            cluster->totals[i] += (int64_t)sample->weight * sample->profile.shares[i];
    }
    for (uint32_t glyph = set->values; glyph < set->count; glyph++) {
        const cluster_t *cluster = &clusters[glyph];
        for (size_t i = 0; cluster->weight > 0 && i < PROFILE_SHARES; i++)
            set->profiles[glyph].shares[i] =
                (int16_t)((cluster->totals[i] + cluster->weight / 2) / cluster->weight);
    }
}

static int compare_fullness(const void *left, const void *right) {
    const glyph_profile_t *a = left, *b = right;
    int32_t total = 0, first = 0;
    for (size_t i = 0; i < PROFILE_SHARES; i++) {
        total += a->shares[i] - b->shares[i];
        first = first ? first : a->shares[i] - b->shares[i];
    }
    return total ? total : first;
}

void glyphs_train(arena_t *scratch, const glyph_samples_t *samples, glyph_set_t *set) {
    seed_glyphs(scratch, samples, set);
    cluster_t *clusters = ARENA_NEW(scratch, cluster_t, set->count);
    for (uint32_t round = 0; round < TRAINING_ROUNDS; round++)
        move_glyphs(samples, clusters, set);
    qsort(set->profiles, set->count, sizeof *set->profiles, compare_fullness);
}

// A wide pixel is set as soon as either half would be, so that a dither keeps its shape on the screen.
static void rank_wide_pixels(const uint8_t ranks[GLYPH_PIXELS], uint8_t *wide) {
    for (size_t i = 0; i < GLYPH_PIXELS; i += 2) {
        wide[i / 2] = 0;
        for (size_t other = 0; other < GLYPH_PIXELS; other += 2)
            if (MIN(ranks[other], ranks[other + 1]) < MIN(ranks[i], ranks[i + 1]))
                wide[i / 2]++;
    }
}

// Raises the values of as many pixels as the plane's shares come to: those whose shares beat their thresholds
// by the best odds. So rounding puts no stray pixel in a line that is empty or full.
static void dither_plane(const int16_t shares[GLYPH_SIDE], const uint8_t *ranks, int32_t width,
                         uint8_t *values) {
    const int32_t pixels = width * GLYPH_SIDE;
    int32_t pros[GLYPH_PIXELS], cons[GLYPH_PIXELS], total = 0;
    for (int32_t i = 0; i < pixels; i++) {
        const int32_t share = shares[i / width], threshold = 2 * ranks[i] + 1;
        pros[i] = share * (2 * pixels - threshold);
        cons[i] = (PROFILE_FULL - share) * threshold;
        total += share;
    }
    for (int32_t i = 0; i < pixels; i++) {
        int32_t before = 0;
        for (int32_t other = 0; other < pixels; other++) {
            const int32_t lead = pros[other] * cons[i] - pros[i] * cons[other];
            before += lead > 0 || (lead == 0 && ranks[other] < ranks[i]);
        }
        if (before < (total + PROFILE_FULL / 2) / PROFILE_FULL)
            values[i]++;
    }
}

void glyphs_dither(const glyph_set_t *set, const uint8_t ranks[GLYPH_PIXELS], const uint8_t *bits,
                   uint8_t *charset) {
    const int32_t pixel_bits = set->values == MULTICOLOR_VALUES ? 2 : 1, width = GLYPH_SIDE / pixel_bits;
    uint8_t wide[GLYPH_PIXELS / 2];
    rank_wide_pixels(ranks, wide);
    for (uint32_t glyph = 0; glyph < set->count; glyph++, charset += GLYPH_SIDE) {
        uint8_t values[GLYPH_PIXELS] = {0};
        for (size_t plane = 0; plane + 1 < set->values; plane++)
            dither_plane(set->profiles[glyph].shares + plane * GLYPH_SIDE, pixel_bits == 2 ? wide : ranks,
                         width, values);
        for (int32_t i = 0; i < width * GLYPH_SIDE; i++)
            charset[i / width] = (uint8_t)(charset[i / width] << pixel_bits | bits[values[i]]);
    }
}
