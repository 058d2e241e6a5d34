// The exact area of each pixel that a face covers. Each edge adds its signed height to the pixels that it
// crosses, so that the running sum along a row is the cover.
#pragma once

#include "raster/solid/mesh.h"

// In pixels from the rectangle's top left.
typedef struct {
    int32_t first_row, end_row;
    int32_t first[SOLID_TILE_HEIGHT], end[SOLID_TILE_HEIGHT]; // the columns that a row touches
    float changes[SOLID_TILE_HEIGHT][SOLID_TILE_WIDTH + 1];
    float nearest, farthest;
} outline_t;

// Returns false if no part of the face can be seen in `rect`. The running sums may be negative.
bool outline_face(const solid_frame_t *frame, const face_t *face, pixel_rect_t rect, const frustum_t *frustum,
                  outline_t *outline);
