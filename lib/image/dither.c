// Pattern dithering: each colour is shown by a few of the palette's, each picked to make up for the error of
// those before it. They are sorted by brightness, and a Bayer matrix says which one a pixel takes.
#include "image/dither.h"

#include "image/bayer.h"
#include "image/quantize.h"

enum { MIX_COLORS = 8, MATRIX_SIDE = 4, CACHE_BITS = 18 };

// Beyond the palette's range the error would grow without end, and pick colours that show as specks.
enum { MAX_ERROR = 24 };

typedef struct {
    uint32_t key; // the packed colour plus 1, or 0 when empty
    uint8_t indices[MIX_COLORS];
} color_mix_t;

struct dither {
    uint32_t count;
    int16_t channels[3][PALETTE_MAX_COLORS];
    int32_t brightness[PALETTE_MAX_COLORS];
    color_mix_t cache[1 << CACHE_BITS];
};

dither_state_t *dither_create(arena_t *arena, const palette_t *palette) {
    dither_state_t *dither = ARENA_NEW(arena, dither_state_t, 1);
    dither->count = palette->count;
    for (uint32_t i = 0; i < palette->count; i++)
        for (size_t channel = 0; channel < 3; channel++) {
            dither->channels[channel][i] = palette->rgb[i][channel];
            dither->brightness[i] += CHANNEL_WEIGHTS[channel] * palette->rgb[i][channel];
        }
    return dither;
}

// The index rides in the low byte of the distance, which lets the compiler vectorise the search.
static uint8_t nearest(const dither_state_t *dither, const int16_t wanted[3]) {
    int32_t best = INT32_MAX;
    for (int32_t i = 0; i < (int32_t)dither->count; i++) {
        int32_t distance = 0;
        for (size_t channel = 0; channel < 3; channel++) {
            const int16_t difference = (int16_t)(dither->channels[channel][i] - wanted[channel]);
            distance += difference * (int16_t)(difference * CHANNEL_WEIGHTS[channel]);
        }
        best = MIN(best, distance << 8 | i);
    }
    return (uint8_t)best;
}

static void find_mix(const dither_state_t *dither, const uint8_t rgb[3], uint8_t indices[MIX_COLORS]) {
    int16_t wanted[3] = {rgb[0], rgb[1], rgb[2]};
    for (size_t found = 0; found < MIX_COLORS; found++) {
        const uint8_t index = nearest(dither, wanted);
        size_t at = found;
        for (; at > 0 && dither->brightness[indices[at - 1]] > dither->brightness[index]; at--)
            indices[at] = indices[at - 1];
        indices[at] = index;
        for (size_t channel = 0; channel < 3; channel++) {
            const int32_t error = wanted[channel] - dither->channels[channel][index];
            wanted[channel] = (int16_t)(rgb[channel] + CLAMP(error, -MAX_ERROR, MAX_ERROR));
        }
    }
}

void dither_row(dither_state_t *dither, const uint8_t *pixels, pixel_format_t format, uint32_t width,
                uint32_t y, uint8_t *indices) {
    uint32_t picks[MATRIX_SIDE];
    for (uint32_t x = 0; x < MATRIX_SIDE; x++)
        picks[x] = bayer_rank(x, y, MATRIX_SIDE) * MIX_COLORS / (MATRIX_SIDE * MATRIX_SIDE);
    for (uint32_t x = 0; x < width; x++) {
        const uint8_t *pixel = pixels + x * format;
        const uint32_t key = rgb_pack(pixel) + 1;
        color_mix_t *mix = &dither->cache[key * 0x9E3779B1U >> (32 - CACHE_BITS)];
        if (mix->key != key) {
            mix->key = key;
            find_mix(dither, pixel, mix->indices);
        }
        indices[x] = mix->indices[picks[x % MATRIX_SIDE]];
    }
}
