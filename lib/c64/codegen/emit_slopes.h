// The pages in which sloped cells look up their screen codes, and the table that picks a page for a sum.
#pragma once

#include "c64/codegen/codegen.h"

// Adds the pages of every ramp, and has `init` unpack them if they need it.
void emit_slope_pages(codegen_t *gen, routine_t *init);

// Has sloped cells use the pages of a scene's ramp. If the ramps' pages `vary`, that takes code.
void emit_slopes_of_scene(codegen_t *gen, routine_t *routine, size_t scene, bool vary);
