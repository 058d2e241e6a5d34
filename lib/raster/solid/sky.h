// Draws what is too far away to have a depth: the sky, and ridges of hills along the horizon.
#pragma once

#include "raster/solid/frame.h"

const sky_t *sky_create(arena_t *arena, const solid_frame_t *frame);

// The colour that far solids turn to.
rgba_t sky_haze(const sky_t *sky);

// Draws the rows that the ground, which may be NULL, does not fill.
void sky_draw(const sky_t *sky, pixel_rect_t rect, const ground_rows_t *ground, solid_tile_t *tile);
