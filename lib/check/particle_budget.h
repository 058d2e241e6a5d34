// Holds a particle effect's load to its preset's "budget". A miss adds an error and returns STATUS_MISSED.
#pragma once

#include "particles/view/load.h"

// The step between the frames to measure. It is 1 when there is a budget, which must hold in every frame.
uint32_t particle_budget_step(const scene_t *scene);

status_t particle_budget_hold_count(arena_t *arena, const load_budget_t *budget, peak_t peak, diag_t *diag);
status_t particle_budget_hold_overdraw(arena_t *arena, const load_budget_t *budget, peak_t peak,
                                       const char *camera, diag_t *diag);
