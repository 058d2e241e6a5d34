#pragma once

#include "raster/solid/pattern.h"
#include "raster/solid/relief.h"

// Makes the picture of each pattern, PATTERN_SIDE values a side. Their rows run up a wall.
void surfaces_paint(arena_t *arena, relief_t pictures[PATTERN_COUNT]);
