// Lines and convex polygons in an image, in pixels from its top left corner.
#pragma once

#include <stdint.h>

typedef struct {
    double x, y;
} screen_point_t;

// A quantity that changes evenly over the image. As a line, it is where that is 0.
typedef struct {
    float at, across, down;
} screen_line_t;

static inline double screen_line_at(screen_line_t line, double x, double y) {
    return line.at + line.across * x + line.down * y;
}

enum { POLYGON_MAX_CORNERS = 10 };

typedef struct {
    screen_point_t corners[POLYGON_MAX_CORNERS];
    uint32_t count;
} screen_polygon_t;

// Keeps the part where the line's value is not negative.
screen_polygon_t polygon_clip(const screen_polygon_t *polygon, screen_line_t line);

double polygon_area(const screen_polygon_t *polygon);
