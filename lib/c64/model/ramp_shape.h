// Works out the glyph that a cell would like, to show a ramp from one sum at its top to another at its
// bottom.
#pragma once

#include "c64/model/glyphs.h"
#include "c64/model/ramp.h"

// A ramp with its colours numbered in the order of their first use. Ramps that differ only in their colours
// have equal shapes, and so share their screen codes. It is compared with memcmp.
typedef struct {
    struct {
        uint8_t lower, upper, pixels;      // as in ramp_shade_t
        uint8_t colors[MULTICOLOR_VALUES]; // that a flat cell with this sum has for each value of a pixel
        uint8_t background;                // the bits of its screen code that do not pick the glyph
    } sums[RAMP_SUMS];

    // How far along the ramp each sum is: the pixels that change on the way there from the sum 0.
    uint16_t places[RAMP_SUMS];
} ramp_shape_t;

// `ramp` is the solution for the stops. `bits` has what the VIC is given for each of the `values` of a pixel.
void ramp_shape_build(const stop_list_t *stops, const ramp_t *ramp, uint32_t values, const uint8_t *bits,
                      ramp_shape_t *shape);

// The sums at the top and the bottom of a cell are in these parts of 1.
enum { SUM_UNIT = 16 };

// The cell has the foreground of `color_sum`, and bit 7 of its screen code. Its lines keep to the part of the
// ramp that it can then show. Returns the bits of its screen code that do not pick the glyph.
uint8_t ramp_shape_profile(const ramp_shape_t *shape, uint32_t top, uint32_t bottom, uint8_t color_sum,
                           glyph_profile_t *profile);
