// Generates the patterns on solids: earth, rock and masonry, glowing veins, and broad patches for the ground.
#pragma once

#include "graphics/heightmap.h"
#include "graphics/shape.h"

enum { PATTERN_SIDE = 256, PATTERN_STONES = 8, PATTERN_TEXELS_A_STONE = PATTERN_SIDE / PATTERN_STONES };

// Patterns are numbered by solid_surface_t, and then these follow. All but the veins average 0.5.
typedef enum { PATTERN_VEINS = SURFACE_COUNT, PATTERN_PATCHES, PATTERN_COUNT } pattern_id_t;

// Makes each pattern, PATTERN_SIDE values a side. Their rows run up a wall.
void surfaces_paint(arena_t *arena, heightmap_t maps[PATTERN_COUNT]);
