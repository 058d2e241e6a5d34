// Draws the ground, a level plane without end, in one tile.
#pragma once

#include "raster/solid/frame.h"

ground_rows_t ground_find(const solid_frame_t *frame, pixel_rect_t rect);

// Draws over the sky, and leaves the tile's depth alone.
void ground_draw(const solid_frame_t *frame, pixel_rect_t rect, const ground_rows_t *rows,
                 solid_tile_t *tile);
