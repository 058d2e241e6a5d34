// Holds a C64 module to its preset's "budget".
#pragma once

#include "c64/link/module.h"

// Adds an error for each limit that is passed, and then returns STATUS_MISSED.
status_t c64_budget_hold(arena_t *arena, const module_t *module, diag_t *diag);
