// Draws a fire's charset and tables as pictures, for people to look at.
#pragma once

#include "c64/model/fire.h"
#include "image/image.h"

// The glyphs, sixteen to a row: white on black, or for multicolour in the first scene's colours.
image_t picture_of_charset(arena_t *arena, const fire_t *fire, const palette_t *palette);

// Each scene's ramp, over a scale with a tick every $10 and a long one every $40, then the cooling map
// from black (none) to white (the most).
image_t picture_of_tables(arena_t *arena, const fire_t *fire, const palette_t *palette);
