// Draws the ground, a level plane without end, in one tile.
#pragma once

#include "raster/solid/frame.h"

// For the frame's `ground_rows`.
const ground_rows_t *ground_sight(arena_t *arena, const solid_frame_t *frame);

// Draws over the sky, and leaves the tile's depth alone.
void ground_draw(const solid_frame_t *frame, pixel_rect_t rect, solid_tile_t *tile);
