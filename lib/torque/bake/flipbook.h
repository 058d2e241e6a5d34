// Draws a shaded look's life as the cells of a plain one.
#pragma once

#include "torque/bake/firelight.h"

// More rolls than this would jump from cell to cell.
#define FLIPBOOK_MAX_CHURN 1.0

// Adds the cells, and returns the plain look that plays them. `life` is in seconds, and
// `firelight` is NULL unless the look is lit.
look_t flipbook_bake(arena_t *arena, const scene_t *scene, const look_t *look, double life,
                     const firelight_t *firelight, cell_list_t *cells);
