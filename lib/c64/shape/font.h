// A bold font of capitals, drawn with a rectangular pen so that it is crisp at any height.
#pragma once

#include "c64/shape/shape.h"

enum { FONT_MIN_SIZE = 5 };

// What it has besides letters, digits and the space.
#define FONT_SIGNS "!\"#'()*+,-./:<=>?_"

// The first character that the font lacks, or NULL. Small letters are drawn as capitals.
const char *font_find_missing(const char *text);

// Draws lines of text, each centred, with letters `size` cells high. The font must have every character.
level_grid_t font_draw(arena_t *arena, const char *text, uint32_t size);
