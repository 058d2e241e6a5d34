#include "graphics/polygon.h"

#include <math.h>

screen_polygon_t polygon_clip(const screen_polygon_t *polygon, screen_line_t line) {
    screen_polygon_t kept = {0};
    for (uint32_t i = 0; i < polygon->count; i++) {
        const screen_point_t a = polygon->corners[i],
                             b = polygon->corners[i + 1 < polygon->count ? i + 1 : 0];
        const double from = screen_line_at(line, a.x, a.y), to = screen_line_at(line, b.x, b.y);
        if (from >= 0 && kept.count < POLYGON_MAX_CORNERS)
            kept.corners[kept.count++] = a;
        if ((from >= 0) != (to >= 0) && kept.count < POLYGON_MAX_CORNERS) {
            const double share = from / (from - to);
            kept.corners[kept.count++] =
                (screen_point_t){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
        }
    }
    return kept;
}

double polygon_area(const screen_polygon_t *polygon) {
    double twice = 0;
    for (uint32_t i = 0; i < polygon->count; i++) {
        const screen_point_t a = polygon->corners[i], b = polygon->corners[(i + 1) % polygon->count];
        twice += a.x * b.y - a.y * b.x;
    }
    return fabs(twice) / 2;
}
