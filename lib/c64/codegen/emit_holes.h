// The code that jumps over holes, by writing a `jmp` over the first three bytes of one.
#pragma once

#include "c64/codegen/moves.h"

// Adds `move_hole` to the routine that reads the moves. It takes a move's code in Y and its size in A, and
// goes on at `moved`. Also adds `lift_hole`, which takes the hole from the row in Y, and `row_holes`.
void emit_hole_moves(codegen_t *gen, routine_t *routine);
