// How much of each pixel a face covers: exactly across a row, and at a number of lines down it.
#pragma once

#include "raster/solid_mesh.h"

// Each cut may add a corner: the near plane, the ground and the four sides of the rectangle.
enum { OUTLINE_LINES = 8, OUTLINE_MOST_CORNERS = SOLID_MOST_SIDES + 6 };

// Where a side of the polygon crosses y, in pixels from the rectangle's top left.
typedef struct {
    float top, bottom, x, slope;
} outline_side_t;

typedef struct {
    int32_t first_row, end_row;
    float nearest, farthest;
    size_t side_count;
    outline_side_t sides[OUTLINE_MOST_CORNERS];
} outline_t;

// Returns false if no part of the face can be seen in `rect`.
bool outline_face(const solid_frame_t *frame, const face_t *face, pixel_rect_t rect, outline_t *outline);

// Returns how many pixels of a row the face touches, from column `*first` on, and sets the cover of each.
int32_t outline_row(const outline_t *outline, int32_t row, int32_t *first, float *cover);
