// States of a fire that no real one is hotter than, in any cell. More heat never gives a lower sum, so a step
// from such a state, with each cell taking the hotter lean, gives another.
#pragma once

#include "c64/model/fire.h"

enum { COLD_STEPS = 128 }; // a burn-out of this length leaves any fire cold

typedef struct {
    heat_grid_t heat;
    cell_grid_t sums;
} worst_case_t;

// Bounds every step of the show, by holding each column of the source and each heated cell at its hottest.
void worst_case_burning(const fire_t *fire, worst_case_t *worst);

// Takes that many steps with a cold source.
void worst_case_burn_out(const fire_t *fire, uint32_t steps, worst_case_t *worst);

// Both take a whole cell_grid_t, which C does not convert to const.
bool sums_are_cold(const uint8_t *sums);
void sums_raise(cell_grid_t highest, const uint8_t *sums);
