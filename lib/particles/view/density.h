// How thick smoke is at each place, and how much of it lies between there and the sun. The grid is finest
// round the smoke's middle, and its outer cells reach without end. It follows means of the puffs, which
// move smoothly, so that shadows do not jump.
#pragma once

#include "base/arena.h"
#include "base/vec3.h"

// A ball of smoke.
typedef struct {
    vec3_t centre;
    double radius;
    double opacity; // its optical depth, averaged over its disc
} puff_t;

typedef struct density_grid density_grid_t;

// Every puff is measured, and then every puff is added, and then the grid is finished.
density_grid_t *density_create(arena_t *arena, vec3_t sun, vec3_t other_axis);
void density_measure(density_grid_t *grid, const puff_t *puff);
void density_add(density_grid_t *grid, const puff_t *puff);
void density_finish(density_grid_t *grid);

typedef struct {
    float density; // optical depth a metre
    float shade;   // optical depth towards the sun
} density_t;

density_t density_at(const density_grid_t *grid, vec3_t point);
