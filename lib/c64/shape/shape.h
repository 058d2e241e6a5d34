// A shape is a small picture in cells, from which a heater is made.
#pragma once

#include "base/arena.h"

#include <stdint.h>

enum { SHAPE_FULL = 255 };

typedef struct {
    uint32_t width, height;
    uint8_t *levels; // row by row; 0 where a cell is not part of the shape
} level_grid_t;

level_grid_t shape_create(arena_t *arena, uint32_t width, uint32_t height);

static inline uint8_t *shape_cell(const level_grid_t *shape, uint32_t x, uint32_t y) {
    return &shape->levels[(size_t)y * shape->width + x];
}

// 0 outside the shape's rectangle.
uint8_t shape_level(const level_grid_t *shape, int32_t x, int32_t y);

// A full rectangle, without its corners if it is large enough to look round.
level_grid_t shape_ball(arena_t *arena, uint32_t width, uint32_t height);

// The cells of a shape that have a side on its edge.
level_grid_t shape_outline(arena_t *arena, const level_grid_t *shape);
