#include "c64/model/ramp_shape.h"

#include <string.h>

enum { NO_COLOR = UINT8_MAX, FOREGROUND = 1 };

static uint32_t pixels_of(ramp_shade_t shade, uint8_t color) {
    return (shade.lower == color ? GLYPH_PIXELS - shade.pixels : 0) +
           (shade.upper == color ? shade.pixels : 0);
}

static uint32_t pixels_changed(ramp_shade_t from, ramp_shade_t to) {
    uint32_t kept = 0;
    for (uint8_t color = 0; color < (uint8_t)VIC_COLORS; color++)
        kept += MIN(pixels_of(from, color), pixels_of(to, color));
    return GLYPH_PIXELS - kept;
}

void ramp_shape_build(const stop_list_t *stops, const ramp_t *ramp, uint32_t values, const uint8_t *bits,
                      ramp_shape_t *shape) {
    uint8_t numbers[VIC_COLORS], count = 0;
    memset(numbers, NO_COLOR, sizeof numbers);
    for (size_t i = 0; i < stops->count; i++)
        if (numbers[stops->items[i].color] == NO_COLOR)
            numbers[stops->items[i].color] = count++;

    ramp_shade_t shades[RAMP_SUMS];
    ramp_find_shades(stops, shades);
    memset(shape, 0, sizeof *shape);
    for (uint32_t sum = 0; sum < RAMP_SUMS; sum++) {
        const uint8_t code = ramp->charcodes[sum];
        shape->sums[sum].lower = numbers[shades[sum].lower];
        shape->sums[sum].upper = numbers[shades[sum].upper];
        shape->sums[sum].pixels = shades[sum].pixels;
        shape->sums[sum].background = values == MULTICOLOR_VALUES ? 0 : code & -ECM_GLYPHS;
        memset(shape->sums[sum].colors, NO_COLOR, MULTICOLOR_VALUES);
        for (uint32_t value = 0; value < values; value++)
            shape->sums[sum].colors[value] =
                numbers[values == MULTICOLOR_VALUES
                            ? multicolor_pixel(bits[value], ramp->colcodes[sum], ramp->backgrounds)
                        : value == FOREGROUND ? ramp->colcodes[sum]
                                              : ramp->backgrounds[code >> ECM_GLYPH_BITS]];
        if (sum > 0)
            shape->places[sum] =
                (uint16_t)(shape->places[sum - 1] + pixels_changed(shades[sum - 1], shades[sum]));
    }
}

// The lowest value of a pixel that has the colour, or MULTICOLOR_VALUES if none has.
static uint32_t value_of(const uint8_t colors[MULTICOLOR_VALUES], uint8_t color) {
    uint32_t value = 0;
    while (value < MULTICOLOR_VALUES && colors[value] != color)
        value++;
    return value;
}

static bool can_show(const ramp_shape_t *shape, const uint8_t *colors, uint32_t sum) {
    return value_of(colors, shape->sums[sum].lower) < MULTICOLOR_VALUES &&
           value_of(colors, shape->sums[sum].upper) < MULTICOLOR_VALUES;
}

static bool share_foreground(const ramp_shape_t *shape, uint32_t a, uint32_t b) {
    return shape->sums[a].colors[FOREGROUND] == shape->sums[b].colors[FOREGROUND] &&
           shape->sums[a].background >> 7 == shape->sums[b].background >> 7;
}

static uint32_t one_towards(uint32_t from, uint32_t to) {
    return from < to ? from + 1 : from - 1;
}

uint8_t ramp_shape_profile(const ramp_shape_t *shape, uint32_t top, uint32_t bottom, uint8_t color_sum,
                           glyph_profile_t *profile) {
    const uint32_t middle = (top + bottom + SUM_UNIT) / (2 * SUM_UNIT);
    uint32_t flat = color_sum;
    while (flat != middle && share_foreground(shape, color_sum, one_towards(flat, middle)))
        flat = one_towards(flat, middle);
    const uint8_t *colors = shape->sums[flat].colors;
    uint32_t low = flat, high = flat;
    while (low > MIN(top, bottom) / SUM_UNIT && can_show(shape, colors, low - 1))
        low--;
    while (high < DIVIDE_UP(MAX(top, bottom), SUM_UNIT) && can_show(shape, colors, high + 1))
        high++;

    *profile = (glyph_profile_t){0};
    for (uint32_t line = 0; line < GLYPH_SIDE; line++) {
        const uint32_t down = 2 * line + 1, whole = 2 * GLYPH_SIDE * SUM_UNIT;
        const uint32_t wanted = (top * (2 * GLYPH_SIDE - down) + bottom * down + whole / 2) / whole;
        const uint32_t sum = CLAMP(wanted, low, high);
        const uint32_t upper = shape->sums[sum].pixels * PROFILE_FULL / GLYPH_PIXELS;
        profile_add(profile, line, value_of(colors, shape->sums[sum].upper), upper);
        profile_add(profile, line, value_of(colors, shape->sums[sum].lower), PROFILE_FULL - upper);
    }
    return shape->sums[flat].background;
}
