// Writes the code and tables that fly bobs. A bob's place is a byte: an index into one band of the tables of
// the cells' addresses, which thus suit any way that a row keeps its heat.
#pragma once

#include "c64/codegen/codegen.h"

// The cells that those tables list. Cold columns between the rows clip the bobs.
typedef struct {
    uint32_t margin, pitch;
    uint32_t first, end; // places, counted from the first that a bob could have
} bob_grid_t;

// What the loops over bobs take beyond a single turn each, which is all that their branches state.
typedef struct {
    uint32_t cycles, crossings;
} bob_turns_t;

// Adds the tables, if the fire has any bobs.
bob_grid_t emit_bob_grid(codegen_t *gen);

// Adds code that starts the heater's flight, and code that moves it on by a step.
void emit_flight_start(routine_t *routine, const char *name);
void emit_flight_advance(routine_t *routine, const char *name);

// Adds the flight's table, and code that stores the heat in X under each bob of this step.
bob_turns_t emit_bobs(codegen_t *gen, routine_t *routine, bob_grid_t grid, const heater_t *heater,
                      const char *name);
