// Trains a charset: finds the glyphs that come nearest to the cells that a fire wants, and dithers them.
#pragma once

#include "base/array.h"
#include "c64/model/vic.h"

enum { PROFILE_FULL = 256, PROFILE_PLANES = MULTICOLOR_VALUES - 1 };

// A glyph before it is dithered. A pixel has one of two or four values, and each line of plane n holds the
// share of that line's pixels whose value is above n.
typedef struct {
    int16_t shares[PROFILE_PLANES * GLYPH_SIDE];
} glyph_profile_t;

typedef struct {
    glyph_profile_t profile;
    uint32_t weight; // how often it is wanted
} glyph_sample_t;

typedef ARRAY_OF(glyph_sample_t) glyph_samples_t;

typedef struct {
    uint32_t count, values; // of glyphs, and that a pixel can have
    glyph_profile_t profiles[MULTICOLOR_GLYPHS];
} glyph_set_t;

// Adds `share` of a line's pixels, with that value.
void profile_add(glyph_profile_t *profile, uint32_t line, uint32_t value, uint32_t share);

glyph_profile_t profile_solid(uint32_t value);

// Fills in the set's profiles, from the emptiest to the fullest. Each value gets a solid one. The arithmetic
// is in integers, so that every computer finds the same.
void glyphs_train(arena_t *scratch, const glyph_samples_t *samples, glyph_set_t *set);

uint32_t glyphs_nearest(const glyph_set_t *set, const glyph_profile_t *profile);

// `ranks` is the order in which the dither sets pixels, and `bits` has what the VIC is given for each value.
// With four values, pixels are twice as wide.
void glyphs_dither(const glyph_set_t *set, const uint8_t ranks[GLYPH_PIXELS], const uint8_t *bits,
                   uint8_t *charset);
