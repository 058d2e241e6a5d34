#include "c64/shape/shape.h"

#include "base/macros.h"

#include <stdbool.h>

enum { ROUND_SIDE = 4 };

level_grid_t shape_create(arena_t *arena, uint32_t width, uint32_t height) {
    return (level_grid_t){width, height, ARENA_NEW(arena, uint8_t, (size_t)width * height)};
}

uint8_t shape_level(const level_grid_t *shape, int32_t x, int32_t y) {
    return (uint32_t)x < shape->width && (uint32_t)y < shape->height ? *shape_cell(shape, x, y) : 0;
}

level_grid_t shape_ball(arena_t *arena, uint32_t width, uint32_t height) {
    const level_grid_t ball = shape_create(arena, width, height);
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            const bool corner = (x == 0 || x == width - 1) && (y == 0 || y == height - 1);
            *shape_cell(&ball, x, y) = corner && MIN(width, height) >= ROUND_SIDE ? 0 : SHAPE_FULL;
        }
    }
    return ball;
}

// A cell on the edge is only partly covered, so it takes the level of its brightest neighbour.
static uint8_t edge_level(const level_grid_t *shape, int32_t x, int32_t y) {
    if (!shape_level(shape, x, y) || (shape_level(shape, x - 1, y) && shape_level(shape, x + 1, y) &&
                                      shape_level(shape, x, y - 1) && shape_level(shape, x, y + 1)))
        return 0;
    uint8_t brightest = 0;
    for (int32_t v = y - 1; v <= y + 1; v++)
        for (int32_t u = x - 1; u <= x + 1; u++)
            brightest = MAX(brightest, shape_level(shape, u, v));
    return brightest;
}

level_grid_t shape_outline(arena_t *arena, const level_grid_t *shape) {
    const level_grid_t outline = shape_create(arena, shape->width, shape->height);
    for (uint32_t y = 0; y < shape->height; y++)
        for (uint32_t x = 0; x < shape->width; x++)
            *shape_cell(&outline, x, y) = edge_level(shape, (int32_t)x, (int32_t)y);
    return outline;
}
