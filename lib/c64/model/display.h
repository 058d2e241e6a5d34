// How a fire's sums and heats appear on the text screen, in each of the preset's `display` modes.
#pragma once

#include "c64/model/fire.h"

// Masked cells, cells outside the area and the border get the ramp's first colour.
void display_draw(const fire_t *fire, const ramp_t *ramp, const cell_grid_t sums, const heat_grid_t heat,
                  vic_screen_t *screen);

// Finds the highest sum at which each cell still looks unlit, in every scene.
void display_dark_sums(const fire_t *fire, cell_grid_t dark);
