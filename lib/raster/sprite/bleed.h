// Alpha bleeding: gives clear pixels a colour, so that filtering a straight-alpha image leaves no dark
// fringe.
#pragma once

#include "base/array.h"
#include "image/image.h"

// Working memory. Start with `bleed_t bleed = {.arena = arena};`.
typedef struct {
    arena_t *arena;
    ARRAY_OF(uint16_t) distances;
} bleed_t;

// Gives each clear pixel of an RGBA image the colour of the nearest that is not, counting steps along rows
// and columns. It reaches any distance, so every mip level that an engine makes is clean too.
void bleed_colors(bleed_t *bleed, const image_t *image);
