// Writes the code for external heaters: `heat`, by which the host names cells, and what a step does with
// them. They wait in a list, so that they are only stored while the heater is on, as the bounds assume.
#pragma once

#include "c64/codegen/codegen.h"

// If the fire has an external heater, adds `heat`, and code that empties its list.
void emit_heat_entry(codegen_t *gen, routine_t *step);

// Adds code that stores the heat in A in the cells of the list.
void emit_named_cells(codegen_t *gen, routine_t *routine, const heater_t *heater, const char *name);
