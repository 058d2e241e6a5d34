// Draws one box, cylinder or rock in one tile.
#pragma once

#include "raster/solid/frame.h"

void body_draw(const solid_frame_t *frame, const body_t *body, pixel_rect_t rect, solid_tile_t *tile);
