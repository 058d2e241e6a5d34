#include "c64/model/charset.h"

#include "c64/model/grey.h"
#include "image/bayer.h"

#include <string.h>

// Made by void and cluster (Ulichney, 1993) on a torus, so that it tiles, with a sigma of 1.3.
static const uint8_t blue_noise[GLYPH_SIDE][GLYPH_SIDE] = {
    {56, 30, 51, 18, 6, 48, 1, 34},   {45, 21, 2, 32, 40, 55, 25, 16},  {11, 37, 58, 47, 9, 20, 36, 60},
    {53, 26, 7, 24, 62, 12, 43, 4},   {15, 41, 50, 17, 38, 29, 49, 31}, {63, 0, 33, 54, 3, 57, 8, 19},
    {27, 46, 23, 10, 44, 22, 35, 52}, {5, 13, 59, 39, 28, 61, 14, 42},
};

// Bayer's order makes stripes of wide pixels, upright or level. This one fills a checkerboard first, as
// multicolour artists do, and takes each pixel where it is furthest on the screen from those before it.
static const uint8_t wide_checks[GLYPH_SIDE][GLYPH_SIDE / 2] = {
    {0, 16, 2, 18}, {20, 4, 22, 6}, {8, 24, 10, 26}, {28, 12, 30, 14},
    {3, 19, 1, 17}, {23, 7, 21, 5}, {11, 27, 9, 25}, {31, 15, 29, 13},
};

// The square of the distance, in half pixels, to the middle of a quadrant.
static uint32_t distance_to_dot(uint32_t x, uint32_t y) {
    const int32_t across = 2 * (int32_t)(x % 4) - 3;
    const int32_t down = 2 * (int32_t)(y % 4) - 3;
    return (uint32_t)(across * across + down * down);
}

// Pixels with lower thresholds are set first. No two are equal.
static uint32_t threshold(dither_t dither, bool wide, uint32_t x, uint32_t y) {
    uint32_t coarse = 0;
    switch (dither) {
    case DITHER_BAYER: coarse = wide ? wide_checks[y][x / 2] : 0; break;
    case DITHER_BLUE_NOISE: coarse = blue_noise[y][x]; break;
    // A halftone screen at 45 degrees: dots grow in two quadrants, then holes shrink in the others.
    case DITHER_CLUSTERED_DOT:
        coarse = x / 4 == y / 4 ? distance_to_dot(x, y) : GLYPH_PIXELS - distance_to_dot(x, y);
        break;
    case DITHER_LINES: coarse = bayer_rank(0, y % 4, GLYPH_SIDE); break;
    }
    return coarse * GLYPH_PIXELS + bayer_rank(x, y, GLYPH_SIDE);
}

static status_t load_thresholds(preset_t *preset, const charset_settings_t *settings, double *greys,
                                diag_t *diag) {
    const place_t place = place_key(diag->arena, settings->origin.place, "image");
    image_t image;
    TRY(grey_load(preset, settings->image, place, &image, diag));
    if (image.width != GLYPH_SIDE || image.height != GLYPH_SIDE)
        return diag_error(diag, place, "%s is %ux%u; a threshold image must be 8x8", settings->image,
                          image.width, image.height);
    for (uint32_t i = 0; i < GLYPH_PIXELS; i++)
        greys[i] = grey_of_cell(&image, i % GLYPH_SIDE, i / GLYPH_SIDE, GLYPH_SIDE, GLYPH_SIDE);
    return STATUS_OK;
}

status_t charset_rank_pixels(preset_t *preset, const charset_settings_t *settings, bool wide,
                             uint8_t ranks[GLYPH_PIXELS], diag_t *diag) {
    double greys[GLYPH_PIXELS] = {0};
    if (settings->image)
        TRY(load_thresholds(preset, settings, greys, diag));
    uint32_t thresholds[GLYPH_PIXELS];
    for (uint32_t i = 0; i < GLYPH_PIXELS; i++)
        thresholds[i] = threshold(settings->dither, wide, i % GLYPH_SIDE, i / GLYPH_SIDE);

    for (uint32_t i = 0; i < GLYPH_PIXELS; i++) {
        ranks[i] = 0;
        for (uint32_t other = 0; other < GLYPH_PIXELS; other++)
            if (greys[other] < greys[i] || (greys[other] == greys[i] && thresholds[other] < thresholds[i]))
                ranks[i]++;
    }
    return STATUS_OK;
}

void charset_build_flat(const uint8_t ranks[GLYPH_PIXELS], uint8_t *charset) {
    memset(charset, 0, (size_t)ECM_GLYPHS * GLYPH_SIDE);
    for (uint32_t i = 0; i < GLYPH_PIXELS; i++)
        for (uint32_t glyph = MIN(ranks[i] + 1, GLYPH_SOLID); glyph < ECM_GLYPHS; glyph++)
            charset[glyph * GLYPH_SIDE + i / GLYPH_SIDE] |= 0x80 >> i % GLYPH_SIDE;
}
