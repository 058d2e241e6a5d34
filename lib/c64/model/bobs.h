// Turns a path's routes into the places of a heater's bobs on each step.
#pragma once

#include "c64/model/fire.h"
#include "c64/shape/shape.h"
#include "path/route.h"

enum { STEPS_PER_SECOND = 25, FLIGHT_MAX_STEPS = 1500 };

// Fills the heater's flight, for bobs of that shape.
status_t bobs_fly(arena_t *arena, const heater_settings_t *settings, route_list_t routes, area_t area,
                  const level_grid_t *shape, heater_t *heater, diag_t *diag);
